"""What a table's heading says of its columns."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from core_architecture.analysis.outside.layout import role_of, settle
from core_architecture.analysis.outside.table import Table
from core_architecture.analysis.outside.text import is_number
from core_architecture.errors import Refusal

_NUMBERED = re.compile(r"(.*?)(-?\d{1,9})(?:\.0*)?(\D*)")
_REAL, _IMAGINARY = (re.compile(rf"(?<![a-z])(?:{word})c?(?![a-z])", re.I) for word in ("re|real", "im|imag"))
_DOTS = re.compile(r"\.\.|…")
_STATED = re.compile(r"\b(?:t|tau|times?|slices)[=: ]*\d+(?:(?:[ (]|\.{2,}|…)+(?:(?:t|tau|time)=?)?\d+)+[ .…]*", re.I)
_ERROR = re.compile(r"err|sigma|std|sdev", re.I)
_TIMED = re.compile(r"(?:^|[^a-z]|c)(?:t|tau|time|slice|timeslice|τ)[^a-z]*$|^[^a-z]*$|[(\[]$", re.I)


@dataclass(frozen=True)
class Columns:
    roles: list[str]
    """Of the first columns, and perhaps one for all the rest. A `value` is a correlator under its own heading."""
    headings: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    """The times or configurations that the heading gives the rest."""


def aligned(words: list[str], table: Table) -> list[str] | None:
    """A heading for each column. pandas and R give none to the rows' names."""
    if len(words) == table.width - 1 and (0 in table.text or table.is_whole(0)):
        return ["", *words]
    return words if len(words) == table.width else None


def labels_first(words: list[str]) -> list[int]:
    """The order of the columns that puts a run such as `t=0, t=2` at the end."""
    forms = [match and (match[1], match[3]) for match in map(_NUMBERED.fullmatch, words)]
    usual = [form for form, count in Counter(filter(None, forms)).items() if count > 2]
    return sorted(range(len(words)), key=lambda column: forms[column] in usual)


def stated_times(words: list[str]) -> tuple[range, bool] | None:
    """Of a line such as `t = 0, 2, ..., 30`; and whether it gives the last."""
    found = _STATED.search(" ".join(words))
    numbers = [int(number) for number in re.findall(r"\d{1,6}", found[0])] if found else []
    if not found or len(numbers) < 2 + (not _DOTS.search(found[0])) or numbers[1] <= numbers[0]:
        return None
    times = range(numbers[0], numbers[-1] + 1, numbers[1] - numbers[0])
    return (times, found[0].rstrip()[-1].isdigit()) if all(number in times for number in numbers) else None


def numbered(words: list[str]) -> tuple[int, str, list[int]]:
    """Where a closing run such as `t=0, t=2` or `re0, im0, re1, im1` starts, its kind, and its numbers."""
    matches = [_NUMBERED.fullmatch(word) for word in words]
    forms = [(match[1], match[3]) if match else None for match in matches]
    for stride in (1, 2):
        start = len(words) - stride
        while start >= stride and forms[start - stride : start] == forms[-stride:]:
            start -= stride
        if len(words) - start < 2 * stride or not all(forms[-stride:]):
            continue
        numbers = [int(match[2]) for match in matches[start::stride] if match]
        if stride == 2 and _REAL.search(words[-2]) and _IMAGINARY.search(words[-1]):
            return start, "pairs", numbers
        if stride == 2 and _ERROR.search(words[-1]):
            return start, "errors", numbers
        if stride == 1:
            prefix = (forms[-1] or ("", ""))[0]
            kind = "samples" if role_of(prefix.strip("=_.- ")) == "cfg" else "slices" if _TIMED.search(prefix) else ""
            return start, kind, numbers
    return len(words), "", []


def columns_under(words: list[str], table: Table) -> Columns | None:
    """None if the heading leaves it to the numbers."""
    start, kind, numbers = numbered(words)
    roles = [role_of(word) for word in words[:start]]
    if roles[-4:] == ["re", "im"] * 2 and "t" not in roles:
        start = roles.index("re")
        return Columns([*_labels(roles[:start], words, table), "pairs"], words)
    if kind == "errors" or ("error" in roles and "cfg" not in roles):
        raise Refusal(
            f"{table.origin} holds means and errors, from which no correlated fit can be made.",
            "Give the correlator on each configuration.",
        )
    timed = "t" in roles and len(set(table.labels(roles.index("t")))) > 1
    if timed and numbers and "cfg" not in roles:
        return Columns([*_labels(roles, words, table), "samples"], words, numbers if kind else [])
    if timed:
        return _long(words, table)
    if kind == "samples":
        return Columns([*_labels(roles, words, table), "samples"], words, numbers) if set(roles) <= {"name"} else None
    if not numbers or not any(role and word for role, word in zip(roles, words, strict=False)):
        counts_columns = numbers == list(range(numbers[0], numbers[0] + len(numbers))) if numbers else True
        if kind != "pairs" and (not kind or (counts_columns and not start and is_number(words[0]))):
            return None
    if kind != "pairs" and any(map(_REAL.search, words[:start])) and _IMAGINARY.search(words[-1]):
        raise Refusal(f"{table.origin}: all real parts stand before the imaginary ones.", "Leave out the latter.")
    if not kind and len(set(np.diff(numbers))) == 1 and numbers[1] == numbers[0] + 1:
        numbers = []
    return Columns([*_labels(roles, words, table), kind or "slices"], words, numbers)


def _labels(roles: list[str], words: list[str], table: Table) -> list[str]:
    """Of the columns before a run of numbered ones."""
    found: list[str] = []
    for column, role in enumerate(roles):
        distinct = len(set(table.labels(column)))
        if not role and distinct == 1 < len(table.lines):
            role = "skip"
        elif role in ("", "skip", "name", "re"):
            counts = table.is_whole(column) or (column in table.text and re.search(r"\d", table.text[column][0]))
            unnamed = "cfg" not in roles + found and "t" not in roles
            if unnamed and counts and 2 * distinct > len(table.lines) and role != "name":
                role = "cfg"
            elif role != "skip" and (column in table.text or 2 * distinct <= len(table.lines) or role == "name"):
                role = "name"
            elif role != "skip":
                others = [*found, "skip", *(other or "name" for other in roles[column + 1 :]), "slices"]
                raise Refusal(
                    f"{table.origin}: the column `{words[column]}` is neither a label nor a time slice.",
                    settle((others, "to leave it out")),
                )
        found.append("skip" if role in ("error", "im") else role)
    return found


def _long(words: list[str], table: Table) -> Columns:
    """One time a row. A column of unknown meaning is a label if its entries repeat, and else a correlator."""
    roles = [role_of(word) for word in words]
    parts = roles.count("re") == 1 and roles.count("im") <= 1
    for column, role in enumerate(roles):
        distinct = len(set(table.labels(column)))
        repeats = 3 * distinct <= len(table.lines)
        if role == "error" or (not role and distinct == 1) or (role == "im" and not parts):
            roles[column] = "skip"
        elif role in ("", "re") and column in table.text:
            roles[column] = "name"
        elif not role or (role == "re" and not parts):
            roles[column] = "name" if repeats else "value"
    if "cfg" not in roles and roles.count("value") > 4:
        return Columns([*roles[: roles.index("value")], "samples"], words)
    return Columns(roles, words)
