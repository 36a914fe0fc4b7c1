"""A saved field's record is all that decides it. Its file is named after the part that is known before the job runs."""

import hashlib
import json
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path
from typing import Any

from .gauge import lime
from .gauge.storage import Fault

Record = dict[str, Any]
RECORD_VERSION = 1
_READ_BY_THE_JOB = ("gauge_checksum", "gauge_copy")
_NEIGHBOURS = 200  # files that are opened to explain a missing one


def on_lattice(record: Record, job: dict[str, Any], fixing: Record | None) -> Record:
    """What main.py says of a field, with what holds for all fields in its gauge."""
    lattice = {"version": RECORD_VERSION, "dims": job["dims"]}
    if record["field"] != "fixed_gauge":  # other links may carry its sign
        lattice["t_boundary"] = job["t_boundary"]
    if fixing:
        lattice["gauge_fixing"] = {"gauge": fixing["gauge"], "tolerance": fixing["tolerance"]}
    return json.loads(json.dumps(record | lattice))


def quark_record(job: dict[str, Any], name: str) -> Record:
    return {key: value for key, value in job["quarks"][name].items() if key != "multigrid"}


def subfolder(folder: Path, ensemble: str, cfg: str) -> Path:
    return folder / f"{ensemble}.{cfg}"


def file_of(folder: Path, job: dict[str, Any], cfg: str, record: Record) -> Path:
    known = json.dumps(_known_before(record), sort_keys=True)
    words = [record["field"], *("_".join(map(str, site)) for site in _positions(record))]
    name = ".".join([*dict.fromkeys(words), hashlib.sha256(known.encode()).hexdigest()[:16], "lime"])
    return subfolder(folder, job["ensemble"], cfg) / name


def as_info(record: Record) -> dict[str, str]:
    return {"record": escape(json.dumps(record, sort_keys=True), quote=False)}


def record_in(path: Path) -> Record:
    if not path.is_file():  # opening a pipe would wait for ever
        raise Fault("it is not a plain file", "Move it away.")
    with path.open("rb") as file:
        info = lime.text_of(file, lime.records_of(file), "scidac-record-xml")
    try:
        return dict(json.loads(unescape(lime.tag_of(info, "record") or "")))
    except (ValueError, TypeError):
        raise Fault("it has no record of what it holds", "Save the field again.") from None


def mismatch(found: Record, wanted: Record) -> str:
    """In words, or nothing."""
    return "; ".join(list(_differences(found, wanted))[:3])


def why_missing(path: Path, wanted: Record) -> str:
    """Names the most similar file beside it."""
    others = {}
    namesakes = sorted(path.parent.glob(f"{path.name.rsplit('.', 2)[0]}.*.lime"))
    for other in (namesakes or sorted(path.parent.glob(f"{wanted['field']}.*.lime")))[:_NEIGHBOURS]:
        try:
            others[other] = _known_before(record_in(other))
        except (Fault, OSError):
            continue
    wanted = _known_before(wanted)
    nearest = min(others, key=lambda other: len("".join(_differences(others[other], wanted))), default=None)
    if nearest is None:
        return f"{path} is missing, and no field of its kind lies beside it."
    return f"{path} is missing. Beside it, {nearest.name} does not match: {mismatch(others[nearest], wanted)}."


def _known_before(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _READ_BY_THE_JOB}


def _positions(record: Record) -> Iterator[list[int]]:
    for key, value in sorted(record.items()):
        if key == "position":
            yield value
        elif isinstance(value, dict):
            yield from _positions(value)


def _differences(found: Any, wanted: Any, keys: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(found, dict) and isinstance(wanted, dict) and found.get("kind") == wanted.get("kind"):
        for key in {**wanted, **found}:
            yield from _differences(found.get(key), wanted.get(key), (*keys, key))
    elif found != wanted:
        yield f"its {'.'.join(keys)} is {json.dumps(found):.200}, not {json.dumps(wanted):.200}"
