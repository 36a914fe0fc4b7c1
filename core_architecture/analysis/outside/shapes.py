"""What the numbers alone say of a table's columns. Where they allow two readings, the table is refused."""

from __future__ import annotations

import re

import numpy as np

from core_architecture.analysis.outside.layout import settle
from core_architecture.analysis.outside.table import Table
from core_architecture.analysis.streams import Array
from core_architecture.errors import Refusal

_TIME_LABEL = re.compile(r"(?:t|tau|time)[=_]?\d+", re.I)


def are_configurations(names: list[str]) -> bool:
    """Whether most lines have a name of their own, with a number in it."""
    distinct = set(names)
    return len(distinct) > max(2, len(names) / 2) and all(re.search(r"\d", name) for name in distinct)


def infer_roles(table: Table) -> list[str]:
    roles: list[str] = []
    last_text = max((column for column in table.text if column < table.width - 1), default=-1)
    while (column := len(roles)) < table.width - 1:
        if column in table.text:
            names = table.text[column]
            if all(map(_TIME_LABEL.fullmatch, names)) and len(set(names)) > 2:
                roles.append("t")
            else:
                roles.append("cfg" if "cfg" not in roles and are_configurations(names) else "name")
        elif "t" not in roles and (rest := _long_form(table, column, roles)):
            return roles + rest
        elif "cfg" not in roles and (_counts_rows(table, column) or (column < last_text and table.is_whole(column))):
            roles.append("cfg")
        else:
            _refuse_labels(table, column, roles)
            break
    if "t" in roles:
        return (
            [*roles, *["re", "im"][: table.width - len(roles)]] if table.width - len(roles) < 3 else [*roles, "samples"]
        )
    return [*roles, "slices"]


def _long_form(table: Table, column: int, roles: list[str]) -> list[str]:
    """`cfg t re im` and `t re im`, whose `im` may lack."""

    def repeats(n: int) -> bool:
        return table.is_whole(n) and 1 < len(np.unique(table.numbers[:, n])) <= (len(table.lines) + 1) // 2

    left = table.width - column
    if left in (3, 4) and repeats(column) and repeats(column + 1) and not table.is_whole(column + 2):
        sizes = np.log(np.abs(table.numbers[:, column + 2]) + 1e-300)
        first, second = (_explained(sizes, table.numbers[:, n]) for n in (column, column + 1))
        if first > 10 * second:
            return ["t", "cfg", "re", "im"][:left]
        return ["cfg", "t", "re", "im"][:left]
    if left in (2, 3) and repeats(column) and len(np.unique(table.numbers[:, column])) > 2:
        return ["t", "re", "im"][:left]
    return []


def _explained(values: Array, labels: Array) -> float:
    """The variance of the means under each label. A correlator changes far more with time than between samples."""
    _, index, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return float(np.var(np.bincount(index, values) / counts))


def _counts_rows(table: Table, column: int) -> bool:
    """Whole numbers, in any order; but for a large correlator that was written without decimals."""
    first, second = table.numbers[:, column].real, table.numbers[:, column + 1]
    distinct = np.unique(first)
    if not table.is_whole(column) or 2 * len(distinct) < len(first) or len(distinct) < 2 or first.min() < 0:
        return False
    if 2 * len(distinct) == len(first) and table.is_whole(column + 1):  # two sources on each
        return False
    if (np.diff(first) > 0).all() or (np.diff(first) < 0).all():
        return True
    if all(table.is_whole(n) for n in range(column, table.width)):
        return False
    steps = np.diff(distinct)
    on_a_grid = 2 * np.count_nonzero(steps == np.median(steps)) > len(steps)
    return bool(on_a_grid) or not 0.03 < np.median(first) / max(np.median(np.abs(second)), 1e-300) < 30


def _refuse_labels(table: Table, column: int, roles: list[str]) -> None:
    """The first of the time slices must not look like one more label."""
    first, rows = table.numbers[:, column].real, len(table.lines)
    distinct, where = len(np.unique(first)), f"{table.origin}: column {column + 1}"
    if all(table.is_whole(n) for n in range(column, table.width)) or distinct == 1:
        return
    in_runs = np.count_nonzero(np.diff(first)) < distinct
    in_turn = (first[distinct:] == first[:-distinct]).all()
    whole = table.is_whole(column)
    keep = ([*roles, "slices"], "if it is t = 0")
    if (whole and distinct < rows and np.abs(first).max() < 1e5) or (5 * distinct <= rows and (in_runs or in_turn)):
        sources = [*roles, "src", "slices"] if "cfg" in roles else [*roles, "cfg", "src", "slices"]
        raise Refusal(
            f"{where} repeats {'whole numbers' if whole else 'a few numbers'}, as a label of times or samples does.",
            settle(
                ([*roles, "name", "slices"], "if it tells correlators apart"),
                (sources, "for sources on each configuration"),
                keep,
            ),
        )
    if whole and rows > 4 and (_counts_rows(table, column) or (np.diff(first) > 0).all()):
        skipped = ["skip" if role == "cfg" else role for role in roles]
        raise Refusal(
            f"{where} holds whole numbers, as a label does.",
            settle(([*skipped, "cfg", "slices"], "if it numbers the configurations"), keep),
        )
    steps = np.diff(np.floor(np.sort(first) if "cfg" not in roles and _few_fractions(first) else first))
    if rows >= 15 and not whole and (steps >= 0).all() and 3 <= np.count_nonzero(steps) <= len(steps) / 2:
        raise Refusal(
            f"{where} rises like names of the form configuration.source, and not like a correlator.",
            "Write `500_src8` for a source, or `a_500` for a stream.",
        )


def _few_fractions(values: Array) -> bool:
    return len(np.unique(values)) == len(values) and 4 * len(np.unique((values % 1).round(6))) <= len(values)


def falls_down_the_rows(values: Array) -> bool:
    """Whether [row, column] changes smoothly and greatly from row to row, and hardly along a row."""
    if len(values) < 4:
        return False
    sizes = np.log(np.abs(values) + 1e-300)
    by_row, by_column = np.median(sizes, axis=1), np.median(sizes, axis=0)
    smooth = np.median(np.abs(np.diff(by_row))) < 0.6 * by_row.std() or bool((np.diff(by_row[:6]) < 0).all())
    at_an_end = min(by_row.argmax(), len(by_row) - 1 - by_row.argmax()) < 2
    return bool(smooth and (at_an_end or by_row.std() > 1) and by_row.std() > max(0.03, 1.5 * by_column.std()))


def ends_in_nothing(values: Array) -> bool:
    """Whether a cosh fills the first half of the columns, as real parts before the imaginary ones would."""
    size, half = np.abs(values.mean(axis=0)), values.shape[1] // 2
    if values.shape[1] % 2 or half < 8:
        return False
    returns = 0.7 * size[1] < size[half - 1] < 1.4 * size[1] and size[half - 1] > 1.2 * size[half // 2]
    return bool(returns and size[half:].max() < 0.5 * size[half - 1])


def alternates(values: Array) -> bool:
    """Whether every second column is next to nothing beside its neighbours, or a fixed share of the one before."""
    if values.shape[1] % 2 or values.shape[1] < 8 or np.iscomplexobj(values):
        return False
    mean, error = values.mean(axis=0), values.std(axis=0) / np.sqrt(len(values))
    for strong, weak in ((0, 1), (1, 0)):
        signal, other = mean[strong::2], mean[weak::2]
        clear = np.abs(signal) > 5 * error[strong::2]
        inner = np.flatnonzero(clear[:-1] & clear[1:])
        if len(inner) < 3:
            continue
        between = np.abs(other[inner + strong]) - 3 * error[weak::2][inner + strong]
        if np.mean(between < 0.1 * np.minimum(np.abs(signal[inner]), np.abs(signal[inner + 1]))) > 0.8:
            return True
        shares, steps = other[inner] / signal[inner], signal[inner + 1] / signal[inner]
        if not strong and np.ptp(shares) < 0.1 * np.abs(shares).mean() and np.ptp(np.log(np.abs(steps))) > 0.3:
            return True
    return False
