"""Outside files: gvar's dataset format (`tag v0 v1 ...`), or a plain table. Either has one sample a line."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.names import may_be_one_configuration, without_sources
from core_architecture.analysis.statistics import Array
from core_architecture.errors import Refusal
from core_architecture.plan.documents import read_text
from core_architecture.text import counted, listing

MAX_BYTES = 1_000_000_000
_FORM = "Give one sample a line: a number for each time slice, perhaps after the correlator's name."
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A).*")  # a spreadsheet's #DIV/0! is none, and must not hide a sample
_LOOSE = str.maketrans({"\u2212": "-", '"': None, "[": " ", "]": " ", "=": " ", "|": " "})


@dataclass(frozen=True)
class _Row:
    line: int
    tag: str
    values: Array


def read_outside(path: Path) -> tuple[dict[str, Data], list[str]]:
    """The correlators by name, and a note on each thing that was inferred."""
    if path.suffix == ".h5":
        raise Refusal(f"{path} is an HDF5 file, not a table.", "For a run's results, give the folder of the run.")
    rows, notes = _rows(path)
    if not rows:
        raise Refusal(f"{path} holds no samples.", _FORM)
    if odd := next((row for row in rows if bool(row.tag) != bool(rows[0].tag)), None):
        cause = f"`{odd.tag}` is not a number" if odd.tag else f"it has no name, as line {rows[0].line} has"
        raise Refusal(f"{path}, line {odd.line}: {cause}.", _FORM)
    tags = [row.tag for row in rows]
    if len(set(tags)) == len(tags) > 2 and all(re.search(r"\d", tag) for tag in tags):
        data, note = _by_configuration(path, _table(path, rows), tags)
        return {path.stem: data}, [*notes, note]
    groups: dict[str, list[_Row]] = {}
    for row in rows:
        groups.setdefault(row.tag or path.stem, []).append(row)
    found = {}
    for name, group in groups.items():
        values = _table(path, group)
        numbers, first = np.arange(1, len(values) + 1), values[:, 0]
        if min(values.shape) > 1 and (first == first.round()).all() and (np.diff(first) > 0).all() and first[0] >= 0:
            notes.append("The first column holds rising whole numbers, taken as those of the configurations.")
            numbers, values = first, values[:, 1:]
        found[name] = _data(path, values, [f"{number:.0f}" for number in numbers])
    return found, list(dict.fromkeys(notes))


def _by_configuration(path: Path, values: Array, tags: list[str]) -> tuple[Data, str]:
    """Of lines that each have a name of their own. Sources on one configuration are averaged."""
    if may_be_one_configuration(tags):
        raise Refusal(
            f"{path}: the names {listing(tags, 2)} are ambiguous: they may all be sources on one configuration.",
            "Write `500_src1` for a source, or `a_1` for a configuration of a stream.",
        )
    rows: dict[str, list[int]] = {}
    for row, config in enumerate(without_sources(tags)):
        rows.setdefault(config or path.stem, []).append(row)
    means = np.array([values[sources].mean(axis=0) for sources in rows.values()])
    note = "Every line has a name of its own, taken as that of its configuration."
    if len(rows) < len(tags):
        example = [tags[row] for row in max(rows.values(), key=len)[:2]]
        note = (
            f"Lines such as {' and '.join(example)} are taken as sources on one configuration, and averaged: "
            f"{len(tags):,} lines give {counted(len(rows), 'configuration')}."
        )
    return _data(path, means, list(rows)), note


def _data(path: Path, values: Array, configs: list[str]) -> Data:
    return Data(values, {"config": configs, "t": list(range(values.shape[1]))}, path.stem)


def _table(path: Path, rows: list[_Row]) -> Array:
    lengths = [len(row.values) for row in rows]
    usual = max(dict.fromkeys(lengths), key=lengths.count)
    if odd := next((row for row in rows if len(row.values) != usual), None):
        raise Refusal(
            f"{path}, line {odd.line}: {len(odd.values)} numbers, where line {rows[lengths.index(usual)].line} "
            f"has {usual}.",
            "Every sample of a correlator needs the same time slices. Mend or remove that line.",
        )
    values = np.array([row.values for row in rows])
    whole = (values == values.round()).all(axis=0)
    for column in np.flatnonzero(whole[:2] & ~whole.all()):
        if 1 < len(np.unique(values[:, column])) < len(rows):
            raise Refusal(
                f"{path}: column {column + 1} repeats whole numbers, as a label of times or samples does.", _FORM
            )
    steps = np.diff(np.floor(values[:, 0]))
    if len(rows) >= 15 and not whole[0] and (steps >= 0).all() and 3 <= np.count_nonzero(steps) <= len(steps) / 2:
        raise Refusal(
            f"{path}: column 1 rises like names of the form configuration.source, and not like a correlator.",
            "Write `500_src8` for a source, or `a_500` for a stream.",
        )
    return values


def _rows(path: Path) -> tuple[list[_Row], list[str]]:
    rows: list[_Row] = []
    headings: list[str] = []
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        where = f"{path}, line {number}"
        fields = _fields(line, where)
        if not fields:
            continue
        tag = "" if _is_number(fields[0]) else fields.pop(0)
        if not rows and _is_heading(fields):
            headings.append(str(number))
        else:
            rows.append(_Row(number, tag, _numbers(fields, where)))
    return rows, [f"Skipped as a heading: line {listing(headings, 5)}."] * bool(headings)


def _fields(line: str, where: str) -> list[str]:
    text = _COMMENT.sub("", line)
    if text.count("[") > 1:
        raise Refusal(
            f"{where}: a sample with more than one axis.", "Give each correlator a name and lines of its own."
        )
    text = text.translate(_LOOSE).rstrip(",; \t\r")
    if ";" in text:
        text = text.replace(",", ".").replace(";", ",")
    if "," in text:
        if re.search(r"\d,\d\S*\s+[-+\d]", text) and not re.search(r",\s|\s,", text):
            raise Refusal(f"{where}: commas stand inside numbers.", "Use a decimal point, or semicolons between them.")
        if re.search(r"\d\s*,\s*,", text):
            raise Refusal(f"{where}: a value is missing between two separators.", "Fill it in, or remove that line.")
    return text.replace(",", " ").split()


def _float(field: str) -> float:
    return float(re.sub(r"(?<=[\d.])[dD](?=[-+]?\d)", "e", field).replace("_", "?"))  # Fortran writes 1.0D-3


def _is_number(field: str) -> bool:
    try:
        _float(field)
    except ValueError:
        return False
    return True


def _is_heading(fields: list[str]) -> bool:
    """Words, a title with a number in it, or the time slices 0, 1, 2, ..."""
    numbers = [field for field in fields if _is_number(field)]
    counts = len(numbers) > 2 and numbers == [str(n) for n in range(len(numbers))]
    return counts or 2 * len(numbers) <= len(fields) or (len(fields) == 1 and fields[0].isdigit())


def _numbers(fields: list[str], where: str) -> Array:
    try:
        values = np.array(fields, dtype=float)
    except ValueError:
        if bad := next((field for field in fields if not _is_number(field)), None):
            raise Refusal(f"{where}: `{bad[:40]}` is not a number.", _FORM) from None
        values = np.array([_float(field) for field in fields])
    if not len(values):
        raise Refusal(f"{where}: a name with no numbers after it.", _FORM)
    if not (finite := np.isfinite(values)).all():
        raise Refusal(f"{where}: `{fields[finite.argmin()]}` is not a finite number.", "Mend or remove that sample.")
    return values
