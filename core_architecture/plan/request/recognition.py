"""Which texts are in the language. The others are prose."""

from core_architecture.errors import Refusal
from core_architecture.plan.request.grammar import FORMS, HEAD, match, parse
from core_architecture.plan.request.text import Line, lines_of, plain


def is_request(text: str) -> bool:
    """Whether it parses, or has a `name:` or a head with a `;` on any line, and so must never be read as prose."""
    lines = [line for line in lines_of(text) if not line.feedback]
    if any(line.name or line.shared for line in lines):
        return True
    if any(line.parted and line.pieces and _has_head(line) for line in lines):
        return True
    return bool(lines) and all(map(_is_bare_head, lines))


def is_clauses(text: str) -> bool:
    """Whether it is nothing but clauses, of any kinds."""
    texts = [plain(piece.text) for line in lines_of(text) for piece in line.pieces]
    return all(any(match(text, start) for start in FORMS if start != HEAD) for text in texts)


def _has_head(line: Line) -> bool:
    return match(plain(line.pieces[0].text), HEAD) is not None


def _is_bare_head(line: Line) -> bool:
    text = plain(line.pieces[0].text)
    try:
        found = None if line.parted else parse(text, HEAD)
    except Refusal:
        return False
    return found is not None and "unread" not in found[1]  # `two-point of a pion at rest` is prose
