"""The clauses of `analyze --fit`."""

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Piece, Said
from core_architecture.plan.clauses.steering import steering
from core_architecture.plan.request.grammar import parse
from core_architecture.plan.request.statements import validated
from core_architecture.plan.request.text import lines_of, plain
from core_architecture.plan.steering import Steering

_MEND = "Its clauses are `t = 6..14`, `2 states`, `uncorrelated fit` and `without configurations 120, 340`."


def read_steering(text: str) -> Steering:
    said = [_said(piece) for line in lines_of(text) for piece in line.pieces]
    draft = Draft([said], 0, lambda: None)
    if any(line.name for line in lines_of(text)):
        raise Refusal("--fit holds for every measurement, and takes no name.", "Put the clause on the request's line.")
    return validated(Steering, steering(draft).get("fit", {}), draft)


def _said(piece: Piece) -> Said:
    for text in (piece.text, f"fit {piece.text}"):
        found = parse(plain(text), "two_point")
        if found and all(key.startswith("fit.") for key in found[1]):
            return piece, found[1]
    raise Refusal(f"--fit does not know {piece.quoted}.", f"{_MEND} Put `;` between them.")
