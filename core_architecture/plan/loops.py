"""Which operators close a quark line on themselves: <qbar G q> = - Tr [G S]."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core_architecture.plan.gamma import ONE
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.operators import MASS_OF


def is_bilinear(text: str) -> bool:
    return all(len(term.fields) == 2 for term in parse_operator(text).terms)


def has_loop(text: str, quark: Callable[[str], str] = MASS_OF.__getitem__) -> bool:
    """Of a sum of bilinears. Those of flavours with the same `quark` are equal, and may cancel."""
    spins: dict[str, np.ndarray] = defaultdict(lambda: 0 * ONE)
    operator = parse_operator(text)
    for term, bilinear in zip(operator.terms, operator.bilinears, strict=True):
        if bilinear.antiquark == bilinear.quark:
            mass = quark(bilinear.quark)
            alike = repr(replace(bilinear, antiquark=mass, quark=mass, spin=ONE))
            spins[alike] = spins[alike] + term.coefficient * bilinear.spin
    largest = max(abs(term.coefficient) for term in operator.terms)
    return any(abs(spin).max() > 1e-12 * largest for spin in spins.values())


def leaves_slice(text: str) -> bool:
    """Whether its antiquark stands on another time slice than the operator does."""
    return any(3 in (bilinear.conserved, *bilinear.backward) for bilinear in parse_operator(text).bilinears)


def check_loop(text: str, has_line: bool, quark: Callable[[str], str] = MASS_OF.__getitem__) -> None:
    if not is_bilinear(text):
        raise ValueError(f"`{text}` is not a sum of bilinears")
    bilinears = parse_operator(text).bilinears
    if any(bilinear.antiquark != bilinear.quark for bilinear in bilinears):
        raise ValueError(f"`{text}` changes a flavour, and such a term has no loop")
    if has_index(text):
        raise ValueError("`gi` has no partner in a loop; list gx, gy and gz")
    if not has_loop(text, quark):
        raise ValueError(f"the loops of `{text}` cancel exactly, as u and d have one mass")
    if any(bilinear.displaced != has_line for bilinear in bilinears):
        raise ValueError(
            f"with `line`, each term of `{text}` needs a W" if has_line else "W needs `line` for its paths"
        )
