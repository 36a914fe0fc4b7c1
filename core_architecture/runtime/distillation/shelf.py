"""One configuration's arrays under results/distillation. Each is a .npy file that ends in a line of JSON.

That line has the array's checksum, its `record` of all that decides it, and the label of the code that made it.
NumPy reads such a file like any other.
"""

import json
import math
import os
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np

from ..pieces import replacing
from ..provenance import is_trusted
from ..results import ResultFileError
from ..stamp import result_path

T = TypeVar("T")
Notes = dict[str, Any]
Slabs = Iterable[tuple[tuple[int, ...], np.ndarray]]
"""Parts of an array, each with its first indices. All ranks take part in making them, and the first rank's count."""
VERSION = 1
_BYTES_AT_ONCE = 2**24


class DistillationError(ResultFileError):
    """All ranks raise it together, and it fails its configuration only."""


class Shelf:
    def __init__(
        self,
        job: dict[str, Any],
        cfg: str,
        results: Path,
        gauge_checksum: str,
        code: str,
        verdicts: Mapping[str, bool],
        comm: Any,
    ) -> None:
        self.job, self.cfg, self.folder = job, cfg, results / "distillation"
        self._partial = results / "partial" / result_path(job, cfg, results).stem
        self._common = {"version": VERSION, "gauge_checksum": gauge_checksum}
        self._code, self._verdicts, self._comm = code, verdicts, comm
        self._checked: dict[Path, Notes] = {}

    def find(self, path: Path, record: Notes) -> Notes | None:
        """The file's last line, if the file is whole, has this record, and was made by code that can be trusted."""
        if path not in self._checked and (notes := self.on_root(lambda: _notes_if_whole(path))):
            self._checked[path] = notes
        notes = self._checked.get(path)
        if not notes or notes["record"] != json.loads(json.dumps(record | self._common)):
            return None
        return notes if notes["code"] == self._code or is_trusted(notes["code"], self._verdicts) else None

    def put(self, path: Path, record: Notes, shape: tuple[int, ...], slabs: Slabs, **notes: Any) -> Notes:
        """The file takes its name only once it is whole."""
        notes |= {"record": record | self._common, "code": self._code}
        slabs = iter(slabs)

        def write() -> Notes:
            try:
                return _written(path, self._partial, shape, slabs, notes)
            finally:
                _exhaust(slabs)  # after a failure too, since the other ranks wait

        if self._comm.Get_rank():
            _exhaust(slabs)
        self._checked[path] = self.on_root(write)
        return self._checked[path]

    def on_root(self, task: Callable[[], T]) -> T:
        outcome: Any = None
        if self._comm.Get_rank() == 0:
            try:
                outcome = task()
            except DistillationError as error:
                outcome = error
            except OSError as error:
                outcome = DistillationError(f"a file of distillation can't be used ({error}). Check the disk's space.")
        outcome = self._comm.bcast(outcome)
        if isinstance(outcome, DistillationError):
            raise outcome
        return outcome


def mapped(path: Path) -> np.ndarray:
    """Only the parts that are used are read."""
    return np.load(path, mmap_mode="r")


def _exhaust(slabs: Slabs) -> None:
    for _ in slabs:
        pass


def _written(path: Path, partial: Path, shape: tuple[int, ...], slabs: Slabs, notes: Notes) -> Notes:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, partial) as scratch, scratch.open("w+b") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<c16", "fortran_order": False, "shape": shape})
        start = file.tell()
        for index, slab in slabs:
            file.seek(start + 16 * sum(i * math.prod(shape[axis + 1 :]) for axis, i in enumerate(index)))
            file.write(np.ascontiguousarray(slab, "<c16").data)
        line = json.dumps(notes | {"crc32": _checksum(file, start + 16 * math.prod(shape))})
        file.write(f"{line}\n".encode())
        file.flush()
        os.fsync(file.fileno())
    return json.loads(line)


def _checksum(file: BinaryIO, length: int) -> int:
    file.seek(0)
    crc = 0
    for start in range(0, length, _BYTES_AT_ONCE):
        crc = zlib.crc32(file.read(min(_BYTES_AT_ONCE, length - start)), crc)
    return crc


def _notes_if_whole(path: Path) -> Notes | None:
    if not path.is_file():
        return None
    try:
        array = np.lib.format.open_memmap(path, "r")
        with path.open("rb") as file:
            crc = _checksum(file, array.offset + array.nbytes)
            notes = json.loads(file.read())
        if notes["crc32"] == crc and notes.keys() >= {"record", "code"}:
            return notes
    except Exception:  # NumPy has several kinds for a damaged header
        pass
    print(f"lqcd: warning: {path} is damaged, and must be made again", flush=True)
    return None
