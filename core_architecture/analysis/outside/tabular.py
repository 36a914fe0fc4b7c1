"""The correlators in a table: by what the user says of its columns, else by its heading, else by its numbers."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from core_architecture.analysis.outside.headings import (
    Columns,
    aligned,
    columns_under,
    labels_first,
    numbered,
    stated_times,
)
from core_architecture.analysis.outside.layout import RESTS, role_of, settle
from core_architecture.analysis.outside.samples import Found, correlators_in
from core_architecture.analysis.outside.shapes import (
    alternates,
    are_configurations,
    ends_in_nothing,
    falls_down_the_rows,
    infer_roles,
)
from core_architecture.analysis.outside.table import Table, table_of
from core_architecture.analysis.outside.text import FORM, Block, Row, is_number, read_blocks
from core_architecture.errors import Refusal
from core_architecture.text import listing

_PART = re.compile(
    r"(?:stream|replica|rep|chain|run|job|part|batch|block|restart|cfg|conf|config|configuration|traj|sample)s?[\d_=:.-]*"
    r"|first|second|last|before|after|continued",
    re.I,
)
_MEANINGS = {"slices": "the time slices", "pairs": "Re and Im of each slice", "samples": "the configurations"}


def read_text_file(path: Path, roles: list[str]) -> tuple[list[Found], list[str]]:
    blocks, notes = read_blocks(path), list[str]()
    if not blocks:
        raise Refusal(f"{path} holds no samples.", FORM)
    if headings := [str(line) for block in blocks for line in block.headings]:
        notes.append(f"Taken as a heading: line {listing(headings, 5)}.")

    def read(rows: list[Row], above: list[Row]) -> list[Found]:
        found = []
        for group in _by_tag(rows, bool(roles)):
            table = table_of(str(path), group)
            headings = _headings(above, table)
            if headings and not roles:
                order = labels_first(headings)
                table, headings = table.reordered(order), [headings[column] for column in order]
            correlators, note = read_table(table, headings, roles)
            found += correlators if headings else [_timed(one, above, path) for one in correlators]
            notes.append(note)
        return found

    if _are_separate(path, blocks):
        titles = _titles(blocks)
        if len(set(titles)) < len(blocks) or not all(titles):
            raise Refusal(
                f"{path}, line {blocks[1].rows[0].line}: another table starts, with other numbers or columns.",
                "Give each correlator a title of its own, such as `# pion`; or remove the lines between the tables.",
            )
        notes.append("Each title starts a correlator of its own.")
        found = []
        for title, block in zip(titles, blocks, strict=True):
            above = [*blocks[0].above, *block.above]
            found += [replace(one, name=f"{title} {one.name}".strip()) for one in read(block.rows, above)]
        return found, notes
    return read([row for block in blocks for row in block.rows], blocks[0].above), notes


def read_table(table: Table, headings: list[str] | None, roles: list[str]) -> tuple[list[Found], str]:
    """And how its columns were read."""
    if roles:
        start, kind, numbers = numbered(headings or [])
        labelled = kind and roles[-1] in RESTS and start == len(roles) - 1 and (kind == "pairs") == ("pairs" in roles)
        columns = Columns(roles, headings or [], numbers if labelled else [])
    else:
        columns = (headings and columns_under(headings, table)) or Columns(infer_roles(table))
    found = correlators_in(table, columns)
    found = found if roles else _gathered(found)
    *first, last = columns.roles
    if last == "slices" and not roles:
        named = headings and any(role_of(word) == "cfg" for word in headings)
        for one in found:
            if not (named or (one.rows and not one.rows[0].isdigit())):
                refuse_if_transposed(
                    one, table.origin, [*("t" if role == "cfg" else role for role in first), "samples"], columns.roles
                )
            if alternates(one.values) and not (named and columns.numbers and "=" in "".join(headings or [])):
                raise Refusal(
                    f"{table.origin}: every second column looks like an imaginary part.",
                    settle(([*first, "pairs"], "for real and imaginary parts in turn"), (columns.roles, "if not")),
                )
    if last == "slices" and not roles and any(ends_in_nothing(one.values) for one in found):
        raise Refusal(
            f"{table.origin}: the first half of the columns is a whole periodic correlator, and the rest next to zero.",
            f"Leave out those imaginary parts; or pass --columns {','.join(columns.roles)} if they are time slices.",
        )
    words = [*first, f"then {_MEANINGS[last]}" if first else _MEANINGS[last]] if last in RESTS else columns.roles
    return found, f"The columns are read as: {', '.join(words)}."


def _gathered(found: list[Found]) -> list[Found]:
    """Many correlators of one sample each, such as `pion a_20` and `pion a_40`, are the configurations of fewer."""
    ends = [one.name.rpartition(" ") for one in found]
    single = all(len(one.values) == 1 and not one.rows and one.times == found[0].times for one in found)
    if not (single and are_configurations(sorted({end for _, _, end in ends}))):
        return found
    groups: dict[str, dict[str, Found]] = {}
    for one, (name, _, config) in zip(found, ends, strict=True):
        groups.setdefault(name, {})[config] = one
    gathered = []
    for name, rows in groups.items():
        values, places = np.vstack([one.values for one in rows.values()]), [one.places[0] for one in rows.values()]
        factors = [factor for one in rows.values() for factor in one.factors or ()]
        gathered.append(Found(name, values, found[0].times, list(rows), places, factors or None))
    return gathered


def _timed(found: Found, above: list[Row], path: Path) -> Found:
    """By a line that lists the times, and is no heading of the columns."""
    for row in reversed(above):
        times, complete = stated_times(row.cells) or (range(0), False)
        if times.step == 1 or found.times != list(range(len(found.times))):
            continue
        if complete and len(times) != len(found.times):
            raise Refusal(
                f"{path}, line {row.line}: {len(times)} times stand above {len(found.times)} time slices.",
                "Give each column one heading.",
            )
        return replace(found, times=[times.start + times.step * n for n in found.times])
    return found


def refuse_if_transposed(found: Found, origin: str, turned: list[str], kept: list[str]) -> None:
    if falls_down_the_rows(found.values):
        raise Refusal(
            f"{origin}: the numbers change down the rows as a correlator does with time, and hardly along them.",
            settle((turned, "if time runs down the rows"), (kept, "if each row is a configuration")),
        )


def _by_tag(rows: list[Row], given: bool) -> list[list[Row]]:
    """In gvar's format, each correlator may have a length of its own."""
    tags = [row.cells[0] for row in rows]
    if (
        given
        or len({len(row.cells) for row in rows}) == 1
        or any(map(is_number, set(tags)))
        or are_configurations(tags)
    ):
        return [rows]
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.cells[0], []).append(row)
    return list(groups.values())


def _is_header(words: list[str]) -> bool:
    ordered = [words[column] for column in labels_first(words)]
    return bool(numbered(ordered)[2]) or 2 * sum(bool(role_of(word)) for word in words) >= max(len(words), 3)


def _headings(above: list[Row], table: Table) -> list[str] | None:
    """The last line above the table that has a word for each column."""
    for row in reversed(above):
        cells = row.cells[1:] if row.cells[0].endswith(":") else row.cells
        words = aligned(cells, table)
        if words and len(words) > 5 and role_of(cells[0]) == "t" and cells[1] == "0" and stated_times(cells):
            lists_times = not (table.is_whole(0) and (table.numbers[0, 0] == 0)) and cells[2] != "1"
            words = None if lists_times else words
        if words and (_is_header(cells) or {"t", "cfg"} & set(map(role_of, cells))):
            return words
        start, kind, numbers = numbered(cells)
        if kind == "slices" and len(numbers) > 2 and set(np.diff(numbers)) != {1} and not stated_times(cells):
            raise Refusal(
                f"{table.origin}, line {row.line}: {len(cells)} headings, the last {len(cells) - start} of them times, "
                f"stand above {table.width} columns.",
                "Give each column one heading.",
            )
    return None


def _titles(blocks: list[Block]) -> list[str]:
    """The last line above each block that not all of them have."""
    lines = [[" ".join(row.cells) for row in block.above if not _is_header(row.cells)] for block in blocks]
    common = set(lines[0]).intersection(*lines)
    return [next((line for line in reversed(own) if line not in common), "").strip(":#[] ")[:80] for own in lines]


def _name_parts(titles: list[str]) -> bool:
    """Whether they first differ as `run 1` and `run 2` do, or are bare counts."""
    before = ""
    for words in zip(*map(str.split, titles), strict=False):
        if len(set(words)) > 1:
            return any(map(_PART.fullmatch, [before, *words])) or all(map(str.isdigit, titles))
        before = words[0]
    return False


def _are_separate(path: Path, blocks: list[Block]) -> bool:
    """Whether the blocks are correlators of their own. A comment may as well stand in the middle of one."""
    if len(blocks) == 1 or min(len(block.rows) for block in blocks) < 2:
        return False
    tags = [{row.cells[0] for row in block.rows} for block in blocks]
    titles = _titles(blocks)
    titled = all(titles) and len(set(titles)) == len(titles)
    named = not any(map(is_number, tags[0]))
    if named and not are_configurations([row.cells[0] for row in blocks[0].rows]):
        repeated = bool(tags[0] & tags[1]) and len({tuple(row.cells[:2]) for row in blocks[0].rows}) > 1
        if not repeated:
            return False
    elif titled and not _name_parts(titles):
        numbered_rows = named or all(tag.isdigit() for tag in tags[0])
        alike = len({len(block.rows) for block in blocks}) == 1
        if tags[0] & tags[1] if numbered_rows else alike:
            return True
    if len({tuple(numbered(block.above[-1].cells)[2]) for block in blocks if block.above} - {()}) > 1:
        return True
    if len({len(block.rows[0].cells) for block in blocks}) > 1:
        return titled
    if min(len(block.rows) for block in blocks) < 5 or len(blocks[0].rows[0].cells) < 6:
        return False
    return _differ([table_of(str(path), block.rows).numbers[:, 2:] for block in blocks])


def _differ(parts: list[np.ndarray]) -> bool:
    """By more than configurations do among themselves."""
    means = np.array([part.mean(axis=0) for part in parts])
    width = np.sqrt(np.mean([part.var(axis=0, ddof=1) for part in parts], axis=0))
    allowed = width * max(2.0, 12 / np.sqrt(min(map(len, parts))))
    return bool(np.mean(np.abs(means - means[0]).max(axis=0) > allowed + 1e-9 * np.abs(means[0])) > 0.25)
