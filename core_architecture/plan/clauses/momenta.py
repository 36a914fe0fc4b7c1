"""Momenta, in units of 2 pi / L."""

import itertools
import math

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Keys
from core_architecture.plan.clauses.values import counted, vectors
from core_architecture.plan.clauses.wording import Clause, setting

_MAX_SQUARE = 60  # of 2048 momenta


def momenta_up_to(square: int) -> list[tuple[int, ...]]:
    """By their squares."""
    if not 0 <= square <= _MAX_SQUARE:
        raise Refusal(f"The square of a momentum must lie in 0..{_MAX_SQUARE}.", "List the momenta.")
    reach = math.isqrt(square)
    box = itertools.product(range(-reach, reach + 1), repeat=3)
    return [p for size, p in sorted((sum(n * n for n in p), p) for p in box) if size <= square]


def momenta_form(word: str, letter: str) -> str:
    bounded = f"[[all] {word} [with]] {letter}^2 <= square:WHOLE"
    along = f"[{word}] axis:({letter}_x|{letter}_y|{letter}_z) components:WHOLES"
    return f"(({word}|{letter}|{word} {letter}) listed:MOMENTA | {bounded} | {along})"


def read_momenta(values: Keys) -> list[tuple[int, ...]]:
    if "axis" in values:
        return [tuple(n * (axis == values["axis"][-1]) for axis in "xyz") for n in values["components"]]
    return values.get("listed") or momenta_up_to(values["square"])


def write_momenta(singular: str, plural: str, letter: str, momenta: list[tuple[int, ...]]) -> str:
    square = sum(n * n for n in momenta[-1])
    if 0 < square <= _MAX_SQUARE and momenta == momenta_up_to(square):
        return f"{plural} with {letter}^2 <= {square}"
    return f"{counted(singular, plural, momenta)} {vectors(momenta)}"


MOMENTA = [
    Clause(
        momenta_form("[sink] momentum", "p"),
        "momenta (0,0,0), (0,0,1) | momenta with p^2 <= 2 | p_z = 0..3",
        lambda m: write_momenta("momentum", "momenta", "p", m.momenta),
        lambda values: {"momenta": read_momenta(values)},
    ),
    Clause("[sink] at rest", "at rest", sets=setting({"momenta": [(0, 0, 0)]})),
]
