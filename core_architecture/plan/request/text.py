"""A request cut into lines, and each line into its name, head and clauses."""

import re
from dataclasses import dataclass

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Piece
from core_architecture.plan.clauses.values import QUOTED
from core_architecture.plan.notation import plain_text

MAX_CHARACTERS = 300_000
MAX_CLAUSES = 100
RESERVED = ("all", "feedback")
"""A measurement of such a name has it in quotes."""
_QUOTED = f"{QUOTED}|\u201c[^\u201c\u201d]*\u201d"
_PIECE = re.compile(rf"(?:\\.|{_QUOTED}|[^;\uff1b#])*")
_NAME = re.compile(r'[\s\ufeff]*("[A-Za-z]\w*"|[A-Za-z]\w*)\s*[:\uff1a]', re.ASCII)


@dataclass(frozen=True)
class Line:
    number: int
    name: str | None
    shared: bool
    """Whether it starts with `all:`."""
    pieces: list[Piece]
    parted: bool
    """Whether it has a `;`."""
    feedback: bool
    """Whether it starts with `Feedback:`, and so changes what the lines above ask for."""


def lines_of(text: str) -> list[Line]:
    """Those that hold more than a comment."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(
            f"The request has {len(text):,} characters.", f"Keep it within {MAX_CHARACTERS:,}, or use --plan."
        )
    lines = [_line(row, number) for number, row in enumerate(rows_of(text), 1) if row]
    return [line for line in lines if line.pieces or line.name or line.shared or line.feedback]


def rows_of(text: str) -> list[str]:
    """Without the colours of a terminal's log, from which a read-back may be copied."""
    return re.split("\r\n|[\r\n]", re.sub(r"^\ufeff|\x1b\[[\d;]*m", "", text))


def _line(row: str, number: int) -> Line:
    named = _NAME.match(row)
    start, pieces, count = named.end() if named else 0, [], 0
    feedback = bool(named and named[1].lower() == "feedback")
    if feedback:
        named = _NAME.match(row, start)
        start = named.end() if named else start
    shared = bool(named and named[1].lower() == "all")
    while True:
        text = _PIECE.match(row, start)[0]  # type: ignore[index]
        if text.strip(" \t\xa0\ufeff\u200b"):
            pieces.append(Piece(text.strip(), number, start + len(text) - len(text.lstrip()) + 1))
        start, count = start + len(text) + 1, count + 1
        if row[start - 1 : start] in ("", "#"):
            name = named[1].strip('"') if named and not shared else None
            return Line(number, name, shared, pieces, count > 1, feedback)


def plain(text: str) -> str:
    """Without Unicode and LaTeX, but for what is quoted."""
    parts = re.split(f"({_QUOTED})", text)
    words = [f'"{part[1:-1]}"' if at % 2 else plain_text(part) for at, part in enumerate(parts)]
    return " ".join(filter(None, words))
