"""What a sample's name says: `b_1200_t8` is the source at t = 8 on configuration 1200 of the stream `b`."""

from __future__ import annotations

import re

Reading = list[tuple[str, int]]
"""The stream of each row, and its number there. Rows that share both are sources on one configuration."""

_NUMBER = re.compile(r"\d{1,15}")
_START = r"(?:[-_.:/]+|(?<![a-z]))"
_SOURCE_WORD = r"(?:t_?)?(?:src|source)(?:_?(?:t|pos|id))?|hit|noise"
_COORDINATES = re.compile(rf"{_START}(?:(?:{_SOURCE_WORD})_?)?(?:[-_.]?[xyzt]_?\d+){{3,4}}", re.I)
_SOURCE_AFTER = re.compile(rf"(?<=\d)[-_.:/]*(?:{_SOURCE_WORD})[-_.]?\d+(?:[-_.]\d+){{3}}$", re.I)
_SOURCE = re.compile(rf"{_START}(?:{_SOURCE_WORD})[-_.]?\d+", re.I)
_SLICE = re.compile(rf"{_START}(?:ts?|time|tslice)_?\d+", re.I)
_CONFIG_LABEL = re.compile(r"(?:cfg|cnfg|conf|config|configuration|traj|trajectory|(?<![a-z])n)[-_.]?$", re.I)
_STREAM_LABEL = re.compile(r"(?<![a-z])(?:stream|str|replica|rep|r|run|chain)[-_.]?$", re.I)
_STREAM = re.compile(r"(?<![a-z])(?:stream|str|replica|rep|run|chain|r(?=\d))[-_.]?(?:\d+|[a-z]\b)", re.I)
_ONE_AND_INDEX = re.compile(r"((?:cfg|conf|config|traj)[-_.]?\d+|\d{2,})[-_.:/]s?(\d{1,15})", re.I)
_FIELDS = (-1, -2, -3, -4, 0, 1)
"""Which of a name's numbers may count the configurations."""


def without_sources(names: list[str]) -> list[str]:
    """The configuration of each row: `500` for `500_t8`, `500.src3` and `500_x0y0z0t8`."""
    configs = names
    for pattern in (_COORDINATES, _SOURCE_AFTER, _SOURCE, _SLICE):
        shorter = [pattern.sub("", name).strip("-_.:/") if pattern.search(name) else name for name in configs]
        if pattern is _SLICE and not all(map(_NUMBER.search, shorter)):
            break  # a name's only number counts its configurations, as in the stream `t_100`
        if len({tuple(pattern.findall(name)) for name in configs}) > 1:  # `l32t64` in every name is no source
            configs = shorter
    return configs


def may_be_one_configuration(names: list[str]) -> bool:
    """`500_0`, `500_1`, ... with no other number than 500."""
    matches = [_ONE_AND_INDEX.fullmatch(name) for name in names]
    parts = [(match[1], int(match[2])) for match in matches if match]
    return len(parts) == len(names) and len(dict(parts)) == 1 and min(index for _, index in parts) <= 1


def readings(names: list[str], with_sources: bool) -> list[Reading]:
    """Each way to place the rows in Markov chains. `with_sources` allows rows to share a configuration."""
    found: list[Reading] = []
    for rows in _countings(names):
        found.append([(before + after, number) for before, number, after in rows])
        if with_sources:
            for ends in (_after_is_source, _both_are_sources):
                found.append([(ends(before, after), number) for before, number, after in rows])
    return found


def _after_is_source(before: str, after: str) -> str:
    return before + "".join(_STREAM.findall(after))


def _both_are_sources(before: str, after: str) -> str:
    return _NUMBER.sub("", before) + "".join(_STREAM.findall(f"{before} {after}"))


def _countings(names: list[str]) -> list[list[tuple[str, int, str]]]:
    """The names, cut at each number that may count the configurations."""
    numbers = [list(_NUMBER.finditer(name)) for name in names]
    countings = []
    for field in _FIELDS:
        rows = [_cut(name, found, field) for name, found in zip(names, numbers, strict=True)]
        present = all(-len(found) <= field < len(found) for found in numbers if found)
        if present and len({number for _, number, _ in rows}) > 1 and rows not in countings:
            countings.append(rows)
    labelled = [rows for rows in countings if all(_CONFIG_LABEL.search(before) for before, _, _ in rows)]
    possible = [rows for rows in countings if not all(_STREAM_LABEL.search(before) for before, _, _ in rows)]
    return labelled or possible or countings


def _cut(name: str, numbers: list[re.Match[str]], field: int) -> tuple[str, int, str]:
    if not -len(numbers) <= field < len(numbers):
        return name, 0, ""
    number = numbers[field]
    return name[: number.start()], int(number[0]), name[number.end() :]
