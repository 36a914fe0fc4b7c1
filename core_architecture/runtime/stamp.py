"""The stamp in a result file's HDF5 user block, which tells without h5py whether a configuration is done."""

import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .provenance import is_trusted

STAMP_BYTES = 512
ABSENT = "not started"
UNSTAMPED = "its result file has no stamp"
MOVED = "its gauge file has changed or moved since it was measured"
EARLIER = "measured for an earlier plan or an earlier custom.py"
UNTRUSTED = "measured by code that has not passed the rehearsal"
_KEYS = {"digest", "bytes", "gauge", "files", "code"}  # version 2 adds name and crc32


def result_path(job: dict[str, Any], cfg: str, results: str | Path) -> Path:
    return Path(results, f"{job['ensemble']}.{cfg}.h5")


def gauge_path(job: dict[str, Any], cfg: str) -> str:
    return job["gauge_file"].replace("{cfg}", cfg)


def gauge_state(job: dict[str, Any], cfg: str) -> list[int] | None:
    try:
        state = os.stat(gauge_path(job, cfg))
    except OSError:
        return None
    return [state.st_size, int(state.st_mtime)]


def _files(job: dict[str, Any]) -> int:
    """Another stream's files can have the same sizes and times."""
    return zlib.crc32(os.fsencode(job["gauge_file"]))


def body_crc(path: Path) -> int:
    """Of all that follows the stamp."""
    crc = 0
    with path.open("rb") as file:
        file.seek(STAMP_BYTES)
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def write_stamp(path: Path, job: dict[str, Any], gauge: list[int] | None, code: str = "", name: str = "") -> None:
    """`code` completed the file, and kept only its own work and that of trusted code. `name` is the file's to be."""
    stamp = {
        "digest": job["digest"],
        "bytes": path.stat().st_size,
        "gauge": gauge,
        "files": _files(job),
        "code": code,
        "name": name or path.name,
        "crc32": body_crc(path),
    }
    with path.open("r+b") as file:
        file.write(json.dumps(stamp).encode().ljust(STAMP_BYTES))
        file.flush()
        os.fsync(file.fileno())


def read_stamp(path: Path) -> dict[str, Any]:
    """Empty if it is lost, as after h5repack."""
    with path.open("rb") as file:
        block = file.read(STAMP_BYTES)
    try:
        stamp = dict(json.loads(block))
    except (ValueError, TypeError):
        return {}
    return stamp if stamp.keys() >= _KEYS else {}


def why_not_done(job: dict[str, Any], cfg: str, results: str | Path, verdicts: Mapping[str, bool]) -> str | None:
    """By the stamp alone. A gauge file that is gone leaves its result done; one touched or moved must be read again."""
    try:
        stamp = read_stamp(result_path(job, cfg, results))
    except FileNotFoundError:
        return ABSENT
    except OSError:
        return UNSTAMPED
    if not stamp:
        return UNSTAMPED
    state = gauge_state(job, cfg)
    if state and (stamp["gauge"], stamp["files"]) != (state, _files(job)):
        return MOVED
    if stamp["digest"] != job["digest"]:
        return EARLIER
    return None if is_trusted(stamp["code"], verdicts) else UNTRUSTED
