"""What the action's symmetries say of a correlator's ensemble mean.

Conjugation:      S[U]* = B S[U*] B^-1 with B = C g5. It reverses momenta and boosts; q -> gk g5 q turns them back.
Time reflection:  q(t) -> gt g5 q(-t).

Where the operators are eigenvectors of such a map, the product of the eigenvalues gives C* or C(T - t).
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from typing import Any, Literal

import numpy as np

from core_architecture.plan.brackets import bracket_momenta
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.fields import Boost, path_steps
from core_architecture.plan.gamma import CHARGE_CONJUGATION, G5, G_MU, GT, ONE, Matrix
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.operators import Baryon, Bilinear, Singlet

Part = Literal["re", "im"]
Members = dict[str, list[Any]]
"""For each axis, the labels that make up one channel: one, or all those that were summed over."""
Mirrors = tuple[int, ...]
TIME: Mirrors = (3,)
"""Time is mirrored alone. A set of spatial mirrors, the empty one too, always goes with conjugation."""


def parts(measurement: Correlator, members: Members) -> tuple[Part, ...]:
    """The parts of the mean that need not vanish: one, both, or none."""
    vectors = [*members["p"], *members.get("q", []), *boosts(measurement), *bracket_momenta(measurement.operators)]
    moving = {k for vector in vectors for k in range(3) if vector[k]}
    apart = {k for vector in getattr(measurement, "separations", None) or () for k in range(3) if vector[k]}
    free = set(range(3)) - _extended(members) - apart
    signs = {
        _common(_signs(measurement, members, mirrors))
        for count in range(4)
        for mirrors in itertools.combinations(sorted(free), count)
        if moving <= set(mirrors)
    }
    allowed: dict[Part, bool] = {"re": -1 not in signs, "im": 1 not in signs}
    return tuple(part for part in allowed if allowed[part])


def boosts(measurement: Correlator) -> list[Boost]:
    """Those of the smearings, with the twists and the momenta of the walls' fields, which break the same symmetries."""
    vectors = list(measurement.twists.values())
    for smearing in filter(None, (measurement.source.smearing, measurement.sink.smearing)):
        vectors += [smearing.boost, *smearing.boosts.values()]
    for moving in measurement.wall_momenta.values():
        vectors += moving.values()
    return list(filter(any, vectors))


def mirror_image(measurement: Correlator, members: Members, boundary_sign: int) -> tuple[int, str | None]:
    """(s, P') for which C_P(t) = s C_P'(T - t). P' is None if it is P itself, and s is 0 if there is no such image."""
    if 3 in _extended(members) or measurement.static or not boundary_sign:
        return 0, None
    factor = boundary_sign if measurement.fermionic else 1
    if sign := _common(_signs(measurement, members, TIME)):
        return sign * factor, None
    if measurement.fermionic and "projector" not in measurement.reduce:
        for partner in measurement.spin_projectors:
            if sign := _common(_signs(measurement, members, TIME, partner)):
                return sign * factor, partner
    return 0, None


def parity_of(operator: str) -> int:
    """Of three quarks. It is 0 for a mixture, and for any other operator."""
    return round(np.nan_to_num(_under(operator, GT).real))


def has_spin_half(operator: str) -> bool:
    """Whether these are three quarks that turn as one spinor."""
    quarter_turns = [(ONE + G_MU[k] @ G_MU[k + 1]) / np.sqrt(2) for k in range(2)]
    return not has_index(operator) and np.allclose([_under(operator, turn) for turn in quarter_turns], 1)


def _under(operator: str, m: Matrix) -> complex:
    """The c in O -> c M O under q -> M q, or NaN."""
    tensors: dict[tuple[str, ...], Matrix] = {}
    for term in parse_operator(operator).terms:
        baryon, *others = term.factors
        if others or not isinstance(baryon, Baryon):
            return complex(np.nan)
        tensor = term.coefficient * np.einsum("ab,oc->oabc", baryon.inner, baryon.outer)
        tensors[baryon.fields] = tensors.get(baryon.fields, 0) + tensor
    whole = np.array(list(tensors.values()))
    return multiple(np.einsum("Oo,foabc,aA,bB,cC->fOABC", m.conj().T, whole, m, m, m, optimize=True), whole)


def is_odd_baryon(members: Members) -> bool:
    """Whether the state that runs forwards has negative parity, and so a lighter partner that runs backwards."""
    return any(
        np.allclose(parse_spin(projector) @ (ONE + sign * GT), 0)
        for projector in members.get("projector", [])
        for operator in members["sink_operator"]
        if (sign := parity_of(operator))
    )


def _extended(members: Members) -> set[int]:
    """The directions in which a Wilson line or a conserved current has links."""
    bilinears = [bilinear for text in members.get("current", []) for bilinear in parse_operator(text).bilinears]
    directions = {bilinear.conserved for bilinear in bilinears if bilinear.conserved is not None}
    return directions | {step % 4 for path in members.get("displacement", []) for step in path_steps(path)}


def _signs(measurement: Correlator, members: Members, mirrors: Mirrors, image: str | None = None) -> Iterator[complex]:
    """The eigenvalue of each term of the channel."""
    ends: Iterable[tuple[str, str]] = itertools.product(members["sink_operator"], members["source_operator"])
    if measurement.pairs == "diagonal":
        ends = zip(members["sink_operator"], members["source_operator"], strict=True)
    for (sink, source), projector, current in itertools.product(
        ends, members.get("projector", ["1"]), members.get("current", [""])
    ):
        indexed = any(map(has_index, filter(None, (sink, source, projector, current))))
        for i in range(3 if indexed else 1):
            for j in range(3) if measurement.spin else [i]:
                yield (
                    _of_operator(sink, j, mirrors)
                    * np.conj(_of_operator(source, i, mirrors))
                    * _of_projector(projector, image or projector, i, j, mirrors)
                    * (_of_operator(current, i, mirrors) if current else 1)
                )


def _common(eigenvalues: Iterable[complex]) -> int:
    """1 or -1 if all are that, and otherwise 0."""
    values = list(eigenvalues)
    return next((sign for sign in (1, -1) if all(abs(value - sign) < 1e-9 for value in values)), 0)


@cache
def _of_projector(text: str, image: str, i: int, j: int, mirrors: Mirrors) -> complex:
    spin = G_MU[i] @ G_MU[j]  # the part of a spin projector that joins two directions
    return multiple(_mapped(parse_spin(text, i) @ spin, mirrors), parse_spin(image, i) @ spin)


@cache
def _of_operator(text: str, i: int, mirrors: Mirrors) -> complex:
    """NaN unless all terms have one eigenvalue."""
    values = [
        np.prod([_of_singlet(factor, mirrors) for factor in term.factors])
        * (1 if mirrors == TIME else np.conj(term.coefficient) / term.coefficient)
        for term in parse_operator(text, i).terms
        if term.coefficient
    ]
    return complex(values[0]) if values and np.allclose(values, values[0]) else complex(np.nan)


def _of_singlet(factor: Singlet, mirrors: Mirrors) -> complex:
    def eigenvalue(matrix: Matrix, diquark: bool = False) -> complex:
        return multiple(_mapped(matrix, mirrors, diquark), matrix)

    if isinstance(factor, Bilinear):
        turned = sum(mu in mirrors for mu in factor.derivatives)
        return (-1) ** turned * eigenvalue(factor.spin if factor.conserved is None else G_MU[factor.conserved])
    if isinstance(factor, Baryon) and factor.component is not None:  # the maps mix the components
        return complex(np.nan)
    if isinstance(factor, Baryon):
        return eigenvalue(factor.inner, diquark=True) * eigenvalue(factor.outer)
    return (
        eigenvalue(factor.spin, diquark=True) * _of_singlet(factor.left, mirrors) * _of_singlet(factor.right, mirrors)
    )


def _mapped(matrix: Matrix, mirrors: Mirrors, diquark: bool = False) -> Matrix:
    """Under q -> M q: M^-1 G M between qbar and q, or M^T G M between two quarks."""
    m = reduce(np.matmul, [G_MU[k] @ G5 for k in mirrors], ONE if mirrors == TIME else CHARGE_CONJUGATION @ G5)
    return (m.T if diquark else m.conj().T) @ (matrix if mirrors == TIME else matrix.conj()) @ m


def multiple(matrix: Matrix, other: Matrix) -> complex:
    """The c in matrix = c other, or NaN."""
    factor = np.vdot(other, matrix) / (np.vdot(other, other) or 1)
    return complex(factor if np.allclose(matrix, factor * other) else np.nan)
