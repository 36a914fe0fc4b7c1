"""How the values in a phrase are read. phrases.yaml names these functions of a phrase's tokens."""

import itertools
import math
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.plan.clauses.momenta import momenta_up_to
from core_architecture.plan.gamma import GAMMA_NAMES
from core_architecture.planner.builtin.values import Token

Values = list[Any]
_VALUED = ("NUM", "VEC3", "VEC4", "SIZE", "DIMS", "PAIR", "PATH", "PLANE", "OP", "SPIN")
_FLAVOURS = ("u", "d", "s", "c", "b_quark", "light", "quark", "antiquark")
_MASSES = {"u": "light", "d": "light", "l": "light", "s": "strange", "c": "charm", "b": "bottom"}


def _refusal(tokens: list[Token], cause: str, mend: str) -> Refusal:
    return Refusal(f"`{' '.join(token.text for token in tokens)}` {cause}.", mend)


def _has(tokens: list[Token], *symbols: str) -> bool:
    return any(token.symbol in symbols for token in tokens)


def values(tokens: list[Token]) -> Values:
    return [value for token in tokens if token.symbol in _VALUED for value in token.value]


def first(tokens: list[Token]) -> Values:
    return tokens[0].value or [1]


def last(tokens: list[Token]) -> Values:
    return [token.value for token in tokens if token.symbol in _VALUED][-1]


def counted(tokens: list[Token]) -> Values:
    """`3 values of t_seq: 6, 8, 10`. The count must be right."""
    given = values(tokens[1:] if tokens[0].symbol == "NUM" else tokens)
    if tokens[0].symbol == "NUM" and first(tokens) != [len(given)]:
        raise _refusal(tokens, f"comes to {len(given)} values", "Mend the count or the list.")
    return given


def text(tokens: list[Token]) -> Values:
    return [token.value for token in tokens if token.symbol in ("HADRON", "NAME", "CONFIGS")]


def symbol(tokens: list[Token]) -> Values:
    return [token.symbol for token in tokens if token.symbol in ("ape", "hyp", "stout", "coulomb", "landau")]


def together(tokens: list[Token]) -> Values:
    """`K+ K+`, at one point."""
    if not catalogue.find(name := "&".join(text(tokens))):
        raise _refusal(tokens, "has no operator that we know", "Write one, such as `(p C g5 n)`.")
    return [name]


def definition(tokens: list[Token]) -> Values:
    return [f"{tokens[0].symbol} = {tokens[1].value[0]}"]


def sixteen(_: list[Token]) -> Values:
    return list(GAMMA_NAMES)


def flavour(tokens: list[Token]) -> Values:
    """`u`, `ubar`, `light`, `quark` or `antiquark`, for each that the phrase names."""
    found = []
    for token in tokens:
        if token.symbol == "antiflavour":
            name = token.text.lower().removeprefix("anti").lstrip(" -")
            found.append("lightbar" if name.startswith("light") else f"{name[0]}bar")
        elif token.symbol in _FLAVOURS:
            found.append(token.symbol.removesuffix("_quark"))
    return found


def by_flavour(tokens: list[Token]) -> Values:
    return list(itertools.product(flavour(tokens), values(tokens)))


def flavoured(tokens: list[Token]) -> Values:
    """(light, strange, charm, bottom or nothing; a number), for a parameter of the quarks."""
    names = flavour(tokens)
    for token in (token for token in tokens if token.symbol.startswith("flavour_")):  # m_s, kappa_c
        names.append(token.text.lower().removeprefix("kappa").removeprefix("a").lstrip("m_ "))
    return list(itertools.product(dict.fromkeys(_MASSES[name[0]] for name in names) or [""], values(tokens)))


def signed(tokens: list[Token]) -> Values:
    """Directions such as `+z`."""
    ways = [way for token in tokens if token.symbol == "DIR" for way in token.value]
    ways = ["+x", "+y", "+z"] if _has(tokens, "xyz") else ways
    return ["-" + way[1] for way in ways] if _has(tokens, "negative") else ways


def three_axes(tokens: list[Token]) -> Values:
    """Checks that a mean is over all of x, y and z, and states nothing."""
    if "".join(sorted(text[-1] for text in values(tokens) or signed(tokens))) not in ("xyz", "i"):
        raise _refusal(tokens, "is no mean that we can take", "A mean is over all of x, y and z.")
    return []


def polarisation(tokens: list[Token]) -> Values:
    """(difference, up or down; a direction or None)."""
    spins = [token.symbol.removeprefix("spin_") for token in tokens if token.symbol in ("spin_up", "spin_down")]
    return list(itertools.product(spins or ["difference"], signed(tokens) or [None]))


def origin(tokens: list[Token]) -> Values:
    return [(0, 0, 0) if _has(tokens, "spatial") else (0, 0, 0, 0)]


def vectors(tokens: list[Token]) -> Values:
    """Three-vectors: `(0,0,1)`, `0`, `0 0 1`, `p_z = 1, 2` or `2 along z`."""
    if _has(tokens, "VEC3"):
        return counted(tokens)
    ways = signed(tokens) or [f"+{t.symbol[-1]}" for t in tokens if t.symbol.endswith(("_x", "_y", "_z"))]
    numbers = values(tokens) or [1]
    if ways:
        numbers = list(range(min(int(numbers[0]), 64) + 1)) if _has(tokens, "upto") else numbers
        steps = itertools.product(ways, numbers)
        return [tuple(n * int(f"{way[0]}1") * (way[1] == axis) for axis in "xyz") for way, n in steps]
    if not any(numbers):
        return [(0, 0, 0)]
    if len(numbers) == 3 and len(set(numbers)) < 3:
        return [tuple(numbers)]
    raise _refusal(tokens, "has no direction", "Give three components, such as (0,0,1), or `p_z = 1`.")


def shell(tokens: list[Token]) -> Values:
    """`p^2 <= 2`, `p^2 < 3` or `p^2 = 1, 2`."""
    squares, bounded = last(tokens), _has(tokens, "upto", "below") or "max" in tokens[0].text.lower()
    largest = math.ceil(max(squares) - 1) if _has(tokens, "below") else int(max(squares))
    sizes = {p: sum(n * n for n in p) for p in momenta_up_to(largest)}
    found = [p for p, size in sizes.items() if (bounded or size in squares) and (size or not _has(tokens, "nonzero"))]
    if not found:
        raise _refusal(tokens, "fits no momentum", "Give it in units of (2 pi / L)^2.")
    return found


def rest(_: list[Token]) -> Values:
    return [(0, 0, 0)]
