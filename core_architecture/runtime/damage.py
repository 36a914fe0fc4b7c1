"""Whether a result file still holds what was written to it, and where it goes if not."""

import itertools
import re
from pathlib import Path

import h5py
import numpy as np

from .assembly import pieces_in
from .results import BrokenResultFile, read_results
from .stamp import body_crc, read_stamp

SECTOR = 512  # a disk loses no less at once
_HEAP = re.compile(b"GCOL\x01\0\0\0")


def damage(path: Path) -> str | None:
    """Reads the whole file. HDF5 sees none that fails its checksum, since it can hang on a damaged one."""
    try:
        stamp = read_stamp(path)
        if stamp and stamp["bytes"] != path.stat().st_size:
            return "its result file is not whole"
        if "crc32" not in stamp:
            return _without_checksum(path)
        if stamp["crc32"] != body_crc(path):
            return "its result file fails its checksum"
        return _misnamed(path, stamp.get("name", ""))
    except (FileNotFoundError, PermissionError):
        raise
    except (OSError, BrokenResultFile, KeyError, ValueError, TypeError, RuntimeError):
        return "its result file can't be read"


def set_aside(path: Path) -> Path:
    """Into damaged/, as it may hold numbers that can't be measured again."""
    folder = path.with_name("damaged")
    folder.mkdir(exist_ok=True)
    places = (folder / f"{path.name}.{n}" for n in itertools.count(1))
    return path.rename(next(place for place in places if not place.exists()))


def _misnamed(path: Path, name: str) -> str | None:
    return None if name == path.name else f"its result file was written as {name}"


def _without_checksum(path: Path) -> str | None:
    """A file of version 1, or one that has lost its stamp."""
    content = path.read_bytes()
    if not all(_heap_is_whole(content, found.start()) for found in _HEAP.finditer(content)):
        return "its result file has a block of zeros"
    results = read_results(path)
    for stored in results.measurements.values():
        pieces_in(stored)  # raises if an attribute is lost
    if results.attrs["format_version"] == 1 and results.attrs["plaquette"] < 0.999:  # unit links give exact zeros
        with h5py.File(path, "r", locking=False) as file:
            # The compiler refuses a correlator that vanishes. A custom step, never verified, may give any zeros.
            groups = [group for group in file.values() if group.attrs["verified"]]
            datasets = [group[key] for group in groups for key in ("corr", "by_source") if key in group]
            if any(_was_zeroed(dataset, content) for dataset in datasets):
                return "its result file has a block of zeros"
    return _misnamed(path, f"{results.attrs['ensemble']}.{results.attrs['config']}.h5")


def _heap_is_whole(content: bytes, start: int) -> bool:
    """HDF5 keeps texts in heaps, and loops for ever on a record there of length zero."""

    def number(offset: int, length: int) -> int:
        return int.from_bytes(content[offset : offset + length], "little")

    end, record = start + number(start + 8, 8), start + 16
    while record + 16 <= min(end, len(content)):
        index, size = number(record, 2), number(record + 8, 8)
        length = 16 + -(-size // 8) * 8 if index else size  # record 0 is the free space
        if not length:
            return False
        record += length
    return True


def _was_zeroed(dataset: h5py.Dataset, content: bytes) -> bool:
    """Whether a sector of zeros covers all of the dataset, or cuts one of its rows."""
    zero = np.atleast_1d(dataset[()] == 0)
    cut = zero & ~zero.all(axis=-1, keepdims=True)
    suspects = np.flatnonzero(zero if zero.all() else cut)
    sectors = np.unique((dataset.id.get_offset() + 16 * suspects) // SECTOR)
    return any(not any(content[SECTOR * n : SECTOR * (n + 1)]) for n in sectors.tolist())
