"""The mean of two-point functions that the lattice's rotations and mirrors make equal."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core_architecture.analysis.data import Data, members
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.symmetry import Members, boosts, has_spin_half
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import G_MU, ONE, Matrix
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.shape import Site

_GENERATORS = [G_MU[0] @ G_MU[1], G_MU[1] @ G_MU[2]]


def merged_momenta(finding: Finding, data: Data, m: Correlator, ensemble: Ensemble) -> Data:
    """With the mean of each set of equivalent momenta, under the label of its first."""
    if not is_isotropic(m, members(data)):
        finding.say("No momenta are averaged before the fit: the operators, boosts or twists single out a direction.")
        return data
    classes: dict[object, list[int]] = {}
    for n, p in enumerate(data.axes["p"]):
        classes.setdefault(orbit(p, ensemble.dims), []).append(n)
    axis = list(data.axes).index("p")
    means = [data.values.take(rows, axis).mean(axis) for rows in classes.values()]
    labels = [data.axes["p"][rows[0]] for rows in classes.values()]
    if merged := [f"{len(rows)} like {data.axes['p'][rows[0]]}" for rows in classes.values() if len(rows) > 1]:
        finding.say(f"Equivalent momenta are averaged before the fit: {', '.join(merged)}.")
    return replace(data, values=np.stack(means, axis), axes=data.axes | {"p": labels})


def orbit(p: tuple[int, ...], dims: Site) -> tuple[tuple[int, int], ...]:
    """The same for momenta that differ in signs, and in the order of sides of one length."""
    return tuple(sorted((side, min(n % side, -n % side)) for n, side in zip(p, dims, strict=False)))


def is_isotropic(m: Correlator, made_of: Members) -> bool:
    """Whether nothing but its momentum has a direction."""
    operators = made_of["sink_operator"] + made_of["source_operator"]
    projectors = all(_is_scalar(parse_spin(text)) for text in made_of.get("projector", []))
    return not (boosts(m) or m.line) and projectors and all(map(_has_no_direction, operators))


def is_spinless(text: str) -> bool:
    """Whether it is a meson's operator at one point, which no rotation changes."""
    return not has_index(text) and not parse_operator(text).fermionic and _has_no_direction(text)


def _has_no_direction(text: str) -> bool:
    """A scalar, a spinor, or a vector whose three components are averaged."""
    operator = parse_operator(text)
    if operator.has_derivative or operator.displaced or any(term.brackets for term in operator.terms):
        return False
    if operator.fermionic:
        return has_spin_half(text)
    if any(len(term.fields) != 2 for term in operator.terms):
        return False
    return all(
        _is_scalar((G_MU[i] if has_index(text) else ONE) @ bilinear.spin)
        for i in range(3)
        for bilinear in parse_operator(text, i).bilinears
    )


def _is_scalar(matrix: Matrix) -> bool:
    return all(np.allclose(matrix @ generator, generator @ matrix) for generator in _GENERATORS)
