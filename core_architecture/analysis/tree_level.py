"""What a three-point ratio is for a free particle of charge 1. Dividing by it gives a charge its usual sign and phase.

For a baryon of momentum p, with L = (E gt - i p.g + m) / 2E, the projector P and the current qbar G q,

    R = g Tr[P L G L] / Tr[P+ L].

A meson takes P = P+. The state that P- picks has the spinor g5 u, so there g5 P g5 stands for P.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from core_architecture.analysis.symmetry import Members, has_spin_half, multiple, parity_of
from core_architecture.analysis.valence import twist_momentum
from core_architecture.plan.gamma import G5, G_MU, GAMMAS, GT, ONE, P_MINUS, P_PLUS, Matrix
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import parse_operator, parse_spin

_RANKS = ("scalar", "vector", "tensor", "axial", "pseudoscalar")
_SMALL = 1e-9


@dataclass(frozen=True)
class TreeLevel:
    factor: complex
    structure: str
    weights: dict[str, float]
    """Of each flavour in the current."""

    def __str__(self) -> str:
        terms = [f"{'+-'[w < 0]} {f'{abs(w):.4g} ' * (abs(w) != 1)}{flavour}" for flavour, w in self.weights.items()]
        real, imaginary = (round(part, 9) for part in (self.factor.real, self.factor.imag))
        number = f"{real:g}" * bool(real) + {0.0: "", 1.0: "+i", -1.0: "-i"}.get(imaginary, f"{imaginary:+g}i")
        return (
            f"The ratio is divided by {number.removeprefix('+')}, its tree-level factor "
            f"for the {self.structure} charge of {' '.join(terms).removeprefix('+ ')}."
        )


def tree_level(m: ThreePoint, made_of: Members) -> TreeLevel | None:
    """For one state at both ends. None if the value is zero, or depends on the state's energy or its spin.

    A derivative brings a power of the energy, and flowed fields have a normalisation of their own: neither is a charge.
    """
    if m.flow or any(parse_operator(text).has_derivative for text in made_of["current"]):
        return None
    values = [_component(m, made_of, i) for i in range(3)]
    if len({value and (value.structure, *value.weights.items()) for value in values}) > 1 or not values[0]:
        return None
    factor = complex(np.mean([value.factor for value in values if value]))
    return TreeLevel(factor, values[0].structure, values[0].weights) if abs(factor) > _SMALL else None


def projector_of(m: ThreePoint, made_of: Members, i: int = 0) -> Matrix:
    matrices = np.array([parse_spin(text, i) for text in made_of.get("projector", ["1"])])
    return matrices.mean(axis=0) if m.reduce.get("projector") == "mean" else matrices.sum(axis=0)


def _component(m: ThreePoint, made_of: Members, i: int) -> TreeLevel | None:
    (operator,), (whole,) = made_of["sink_operator"], made_of["p"]
    p = whole + twist_momentum(m, operator)
    if not (current := _current(made_of["current"], i, m.reduce.get("current") == "mean")):
        return None
    gamma, structure, weights = current
    projector, parity = P_PLUS, 1
    if m.fermionic:
        projector = projector_of(m, made_of, i)
        if np.allclose(P_MINUS @ projector @ P_MINUS, projector):
            projector, parity = G5 @ projector @ G5, -1
        if not np.allclose(P_PLUS @ projector @ P_PLUS, projector):
            return None
        polarised = np.isnan(multiple(projector, P_PLUS))
        # In motion the lighter parity leaks through the other's projector, which only the vector charge can't tell.
        leaks = p.any() and parity_of(operator) != parity
        if (polarised and not has_spin_half(operator)) or (leaks and (polarised or np.isnan(multiple(gamma, GT)))):
            return None
    resting, moving = (_ratio(projector, gamma, momentum) for momentum in (np.zeros(3), p))
    return TreeLevel(resting, structure, weights) if abs(moving - resting) < _SMALL else None


def _ratio(projector: Matrix, gamma: Matrix, p: np.ndarray) -> complex:
    """For a mass of 1: a value that does not depend on p does not depend on the mass either."""
    energy = np.sqrt(1 + np.dot(p, p))
    spinors = (energy * GT - 1j * np.tensordot(p, G_MU[:3], 1) + ONE) / (2 * energy)
    return complex(np.trace(projector @ spinors @ gamma @ spinors) / np.trace(P_PLUS @ spinors))


def _current(texts: list[str], i: int, averaged: bool) -> tuple[Matrix, str, dict[str, float]] | None:
    """As one Dirac matrix, of one rank, times real weights of flavours. The first term gives the matrix."""
    terms = [
        (term.coefficient / (len(texts) if averaged else 1), b, b.spin if b.conserved is None else G_MU[b.conserved])
        for current in (parse_operator(text, i) for text in texts)
        for term, b in zip(current.terms, current.bilinears, strict=True)
        if term.coefficient
    ]
    if not terms:
        return None
    first, leader, gamma = terms[0]
    gamma = gamma * (first / abs(first) if abs(np.imag(first)) > _SMALL else 1)
    weights: dict[str, float] = defaultdict(float)
    for coefficient, bilinear, spin in terms:
        weight = multiple(coefficient * spin, gamma)
        alike = bilinear.quark == bilinear.antiquark and bilinear.conserved == leader.conserved
        if np.isnan(weight) or abs(weight.imag) > _SMALL or not alike:
            return None
        weights[bilinear.quark] += round(weight.real, 12)
    ranks = {n.bit_count() for n, basis in enumerate(GAMMAS) if abs(np.vdot(basis, gamma)) > _SMALL}
    return (gamma, _RANKS[ranks.pop()], dict(weights)) if len(ranks) == 1 else None
