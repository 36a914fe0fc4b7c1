"""A text file as blocks of rows, each with the titles above it. Nothing here knows what a column means."""

from __future__ import annotations

import csv
import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from core_architecture.errors import Refusal
from core_architecture.plan.documents import read_text

MAX_BYTES = 1_000_000_000
FORM = "Give one sample a line: a number for each time slice, perhaps after the correlator's name."
_COMMENT = re.compile(r"^\s*(?:%|//)|#(?![A-Z/0]+[!?]|N/A)")  # a spreadsheet's #DIV/0! must not hide a sample
_COMPLEX = re.compile(r"\(\s*([-+.\deE]+)\s*,\s*([-+.\deE]+)\s*\)")  # as C++ and Fortran write it
_LIST = re.compile(r"(?:^|(?<=[\s=,]))\[|\]\s*$|(?<!\S)=(?!\S)|=\s*(?=\[)|\|")
_TIME = re.compile(r"\b(t|tau|time)(?:\s*=\s*|\s)(?=\d+(?![.\d]))", re.I)
_SETTING = re.compile(r"\s*\w{1,40}\s*=\s*[-+.\w]+\s*")  # a title such as `m = 0.01`
_PLAIN = str.maketrans({"\u2212": "-", "\u2013": "-", "\u00a0": " ", "\u202f": " "})


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Block:
    above: list[Row] = field(default_factory=list)
    """Comments and headings."""
    headings: list[int] = field(default_factory=list)
    """The lines of those that are no comments."""
    rows: list[Row] = field(default_factory=list)


def first_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"{path} is larger than {MAX_BYTES:,} bytes.", "Check that it is the right file.")
        if not path.is_file():
            raise Refusal(f"{path} is not a plain file.", "Save the samples in one.")
        with path.open("rb") as stream:
            return stream.read(512)
    except OSError as error:
        raise Refusal(f"Can't read {path}: {error.strerror}.", "Check the path.") from None


def read_blocks(path: Path, factors: bool = False) -> list[Block]:
    """A comment, a heading or an empty line starts a new one. A row of `factors` may be as short as a title."""
    blocks = [Block()]
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        text, *comment = _COMMENT.split(line, maxsplit=1) if "#" in line or line[:1] in "%/" else [line]
        cells = _cells(text, f"{path}, line {number}")
        block = blocks[-1]
        if factors:
            is_row = bool(cells and (is_number(cells[-1]) or blocks[0].rows))
        else:
            is_row = bool(cells) and not _is_heading(cells, block.rows, first=len(blocks) == 1)
        if is_row:
            block.rows.append(Row(number, cells))
            continue
        if block.rows:
            blocks.append(block := Block())
        if cells:
            block.headings.append(number)
        if words := cells or [word for word in re.split(r"[\s,;]+", _labelled("".join(comment))) if word.strip("#=-*")]:
            block.above.append(Row(number, words))
    if blocks[-1].headings and len(blocks) > 1 and any(map(is_number, blocks[-1].above[0].cells[1:])):
        blocks[-2].rows.append(blocks[-1].above[0])  # a last line that was cut short
    return [block for block in blocks if block.rows]


def number(cell: str) -> complex:
    """Raises ValueError. Fortran writes 1.0D-3, and NumPy (1+2j)."""
    if not re.search(r"\d|nan|inf", cell, re.I) or re.fullmatch(r"\d+[ijJ]", cell):
        raise ValueError(cell)
    return complex(re.sub(r"(?<=[\d.])[dD](?=[-+]?\d)", "e", cell).replace("_", "?"))


def is_number(cell: str) -> bool:
    try:
        float(cell.replace("_", "?"))
    except ValueError:
        try:
            number(cell)
        except ValueError:
            return False
    return True


def _labelled(text: str) -> str:
    """`t = 2` and `t 2` are one word in a row of them."""
    return _TIME.sub(r"\1=", text) if len(_TIME.findall(text)) > 1 else text


def _cells(text: str, where: str) -> list[str]:
    text = text if text.isascii() else text.translate(_PLAIN)
    if "[" in text and re.search(r"\[\s*\[|\]\s*,?\s*\[", text):
        raise Refusal(
            f"{where}: a sample with more than one axis.", "Give each correlator a name and lines of its own."
        )
    if _SETTING.fullmatch(text):
        return ["".join(text.split())]
    if "=" in text or "[" in text or "|" in text or "t " in text:
        text = _LIST.sub(" ", _labelled(text))
    if "(" in text:
        text = _COMPLEX.sub(lambda pair: f"{pair[1]}+{pair[2]}j".replace("+-", "-").replace("++", "+"), text)
    text = text.rstrip(",; \t\r").lstrip(" ")
    if ";" in text:
        delimiter = ";"
    elif "\t" in text and not re.search(r",\s|\s,", text):
        delimiter = "\t"
    elif "," in text:
        delimiter = ","
        if re.search(r"\d,\d[-+.,\deEdD]*\s+[-+\d]", text) and not re.search(r",\s|\s,", text):
            raise Refusal(f"{where}: commas stand inside numbers.", "Use a decimal point, or semicolons between them.")
    else:
        delimiter = " "
    if delimiter in ";\t":
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise Refusal(f"{where}: {error}.", FORM) from None
    if delimiter != " " and (" " in text or "\t" in text):
        cells = [word for n, cell in enumerate(cells) for word in _words(cell.strip(), first=n == 0)]
    while cells and not cells[-1]:
        cells.pop()
    start = next((n for n, cell in enumerate(cells) if cell), 0)
    cells = cells[start:]
    if delimiter == "\t":  # tabs also align columns
        return [cell for cell in cells if cell]
    if "" in cells and any(is_number(cell) and not cell.isdigit() for cell in cells):
        raise Refusal(f"{where}: a value is missing between two separators.", "Fill it in, or remove that line.")
    return cells


def _words(cell: str, first: bool) -> list[str]:
    """`pion 0.5, 0.2` has two kinds of separator."""
    words = cell.split()
    several = len(words) > 1 and all(map(is_number, words[first:])) and not words[-1].isdigit()
    return words if several else [cell]


def _is_heading(cells: list[str], rows: list[Row], first: bool) -> bool:
    """Words, a title with a number in it, or the time slices 0, 1, 2, ..."""
    if len(cells) > 2 and all(is_number(cell) and not cell.isdigit() for cell in cells[-2:]):
        return False
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) > 2 and all(map(str.isdecimal, numbers)) and cells[-len(numbers) :] == numbers:
        steps = [int(b) - int(a) for a, b in itertools.pairwise(numbers)]
        if min(steps) > 0 and (len(numbers) > 4 or (first and not rows and len(set(steps)) == 1)):
            return True
    if rows and len(cells) == len(rows[-1].cells) and numbers:
        return False
    if len(cells) == 1:
        return not numbers or (not rows and cells[0].isdigit())
    if len(cells) == 2 and len(numbers) == 2:
        return False
    if is_number(cells[-1]) and not cells[-1].isdigit() and len(cells) > 2 and 2 * len(numbers) >= len(cells):
        return False
    return 2 * len(numbers) <= len(cells) - (not is_number(cells[0]))
