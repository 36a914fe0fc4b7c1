"""A field as one SciDAC file in double precision. Each rank writes and reads its own sites, a time slice at a time."""

import math
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .gauge import lime
from .gauge.checksums import scidac_part
from .gauge.storage import Fault, Storage, runs_of

T = TypeVar("T")
_DTYPE = np.dtype(">c16")
SAVE_AGAIN = "Delete it, and save the field again."


class FieldFileError(Exception):
    """A field can't be saved or loaded. All ranks raise it together."""


def together(latt_info: Any, path: Path, task: Callable[[], T], first_only: bool = False) -> list[T]:
    """What each rank's task returns, once all have ended. One rank's failure is that of all."""
    outcome: Any = None
    try:
        outcome = None if first_only and latt_info.mpi_rank else task()
    except FieldFileError as error:
        outcome = error
    except Fault as fault:
        outcome = FieldFileError(f"Saved field {path}: {fault.cause}. {SAVE_AGAIN}")
    except OSError as error:
        mend = "Check the folder's permissions and the disk's space, on the compute nodes too."
        outcome = FieldFileError(f"Saved field {path}: {error.strerror}. {mend}")
    outcomes = latt_info.mpi_comm.allgather(outcome)
    for outcome in outcomes:
        if isinstance(outcome, FieldFileError):
            raise outcome
    return outcomes


def write_field(path: Path, latt_info: Any, values: np.ndarray, info: dict[str, str]) -> None:
    """`values` is this rank's [t, z, y, x, ...]. The file takes its name only once it has been read back."""
    site = values.shape[4:]
    head = lime.preamble(latt_info.global_size, site, info)
    site_bytes = _DTYPE.itemsize * math.prod(site)
    scratch = path.with_name(f".{path.name}.{latt_info.mpi_comm.bcast(uuid.uuid4().hex)}.partial")

    def begin() -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in path.parent.glob(f".{path.name}.*.partial"):  # of a job that was killed
            stale.unlink(missing_ok=True)
        scratch.touch()
        _write_at(scratch, 0, head)

    def write_block() -> np.ndarray:
        sums = np.zeros(2, np.uint32)
        with scratch.open("r+b") as file:
            for t, sites in enumerate(_slices(latt_info)):
                data = np.ascontiguousarray(values[t], _DTYPE).reshape(len(sites), -1)
                sums ^= scidac_part(data, sites)
                for start, stop in runs_of(sites):
                    file.seek(len(head) + int(sites[start]) * site_bytes)
                    file.write(data[start:stop].tobytes())
            file.flush()
            os.fsync(file.fileno())
        return sums

    try:
        together(latt_info, path, begin, first_only=True)
        sums = np.bitwise_xor.reduce(together(latt_info, path, write_block))
        end = len(head) + latt_info.global_volume * site_bytes
        together(latt_info, path, lambda: _write_at(scratch, end, lime.closing(sums)), first_only=True)
        read_field(scratch, latt_info, site, keep=False)
        together(latt_info, path, lambda: scratch.replace(path), first_only=True)
    finally:
        with suppress(OSError):
            scratch.unlink()


def read_field(path: Path, latt_info: Any, site: tuple[int, ...], keep: bool = True) -> tuple[np.ndarray, str]:
    """This rank's [t, z, y, x, ...], and the whole field's checksum, which is verified."""
    values = np.empty((*latt_info.size[::-1], *site) if keep else 0, complex)

    def read_block() -> tuple[np.ndarray, tuple[int, ...]]:
        sums = np.zeros(2, np.uint32)
        with path.open("rb") as file:
            records = lime.records_of(file)
            data = next((record for record in records if record.name == lime.DATA_RECORDS[site]), None)
            checksum = lime.checksum_of(lime.text_of(file, records, "scidac-checksum"))
            if not (data and checksum and data.length == _DTYPE.itemsize * math.prod(site) * latt_info.global_volume):
                raise Fault("it is cut short or damaged")
            storage = Storage("SciDAC", tuple(latt_info.global_size), data.offset, _DTYPE)
            for t, sites in enumerate(_slices(latt_info)):
                stored = storage.read_records(file, sites, site)
                sums ^= scidac_part(stored, sites)
                if keep:
                    values[t] = stored.reshape(values.shape[1:])
        return sums, checksum.stored

    parts, stated = zip(*together(latt_info, path, read_block), strict=True)
    sums = tuple(np.bitwise_xor.reduce(parts).tolist())
    if set(stated) != {sums}:
        raise FieldFileError(f"Saved field {path}: it is damaged, and fails its checksum. {SAVE_AGAIN}")
    return values, f"{sums[0]:08x}{sums[1]:08x}"


def _slices(latt_info: Any) -> Iterator[np.ndarray]:
    """For each of this rank's time slices, the places of its sites in the file."""
    x, y, z, times = (c * L + np.arange(L) for c, L in zip(latt_info.grid_coord, latt_info.size, strict=True))
    Lx, Ly, Lz, _ = latt_info.global_size
    space = ((z[:, None, None] * Ly + y[:, None]) * Lx + x).ravel()
    for t in times:
        yield space + t * Lx * Ly * Lz


def _write_at(path: Path, offset: int, data: bytes) -> None:
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
