"""Z_q and the constants of the local bilinears at each p^2, from vertices that are amputated with the mean legs."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from core_architecture.analysis.amputation import MATRICES, field_constant, projected, spin_matrix
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding, Plot, Quantity, Series, Unsupported
from core_architecture.analysis.statistics import MIN_FOR_ERRORS, Array, Estimate, Samples
from core_architecture.analysis.study import Study
from core_architecture.plan.gamma import Matrix
from core_architecture.plan.kinds.vertex import Vertex
from core_architecture.plan.language import parse_operator
from core_architecture.plan.plane_waves import FourMomentum, PlaneWaves

ASYMMETRY = 0.05
"""How far p^2, p'^2 and q^2 may differ in RI/SMOM. An antiperiodic boundary rarely lets them be equal."""
Pair = tuple[FourMomentum, FourMomentum]


def analyze(finding: Finding, data: Data, m: Vertex, study: Study) -> None:
    if m.reduce or m.line or m.twists or study.ensemble.anisotropy:
        raise Unsupported("They need local vertices that are neither summed nor twisted, on an isotropic lattice.")
    flavours = {parse_operator(text).terms[0].fields for text in m.currents}
    if len(flavours) > 1:
        raise Unsupported("Its bilinears differ in flavour. Write a line for each pair of quarks.")
    currents = {key: [_current(m, matrix) for matrix in matrices] for key, matrices in MATRICES.items()}
    complete = {key: found for key, found in currents.items() if all(found)}
    for key in sorted(currents.keys() - complete.keys()):
        finding.lacks(key, "It needs the local vertex of each of its gamma matrices.")

    results: dict[str, list[Quantity]] = defaultdict(list)
    for pairs in _classes(finding, m, study):
        each = [_constants(data, m, study, pair, complete) for pair in pairs]
        p, _, q = _momenta(pairs[0], study)
        scheme = "RI/SMOM" if q.any() else "RI'/MOM"
        labels = {"p_squared": float(p @ p), "scheme": scheme, "p": list(pairs[0][0]), "p_out": list(pairs[0][1])}
        channel = f"{scheme}, p^2 = {p @ p:.4g}, p {pairs[0][0]}" + f" to {pairs[0][1]}" * bool(q.any())
        if len(pairs) > 1:
            finding.say("Momenta that the lattice's symmetries make equal are averaged.", channel)
        for key in each[0]:
            estimate = Estimate.of(np.mean([one[key] for one in each], axis=0), finding.chain)
            results[key].append(Quantity(key, channel, estimate, labels=dict(labels)))
    for key, listed in results.items():
        finding.answer(key, listed, _plot(key, listed))
    finding.say(
        "They hold at these quark masses and at the scale p^2: not in the chiral limit, and not in MS-bar. They are "
        "those of non-singlet bilinears. Lattice artefacts, and in RI'/MOM the pion's pole in Z_P, are not removed."
    )
    if finding.chain.size < MIN_FOR_ERRORS:
        finding.say(f"No errors are given: they need {MIN_FOR_ERRORS} configurations.")


def _current(m: Vertex, matrix: Matrix) -> tuple[str, complex] | None:
    """The local bilinear that is a multiple of this matrix, and that multiple."""
    for text in m.currents:
        operator = parse_operator(text)
        if len(operator.terms) == 1 and not (operator.has_derivative or operator.conserved):
            spin = operator.terms[0].coefficient * operator.bilinears[0].spin
            factor = complex(np.vdot(matrix, spin)) / 4
            if factor and np.allclose(spin, factor * matrix):
                return text, factor
    return None


def _momenta(pair: Pair, study: Study) -> Array:
    """p, p' and q, in the first Brillouin zone."""
    turns = np.array([*pair, np.subtract(pair[1], pair[0])]) / study.ensemble.dims
    return np.asarray(2 * np.pi * (turns - turns.round()))


def _classes(finding: Finding, m: Vertex, study: Study) -> list[list[Pair]]:
    """The pairs that define a scheme, by rising p^2, with the equivalent ones together."""
    classes: dict[Any, list[Pair]] = defaultdict(list)
    misfits = set(m.misfits(study.ensemble))
    for pair in m.momentum_pairs:
        momenta = _momenta(pair, study)
        squares, where = (momenta**2).sum(axis=1), f"p {pair[0]}"
        if misfits & set(pair):
            finding.say(Unsupported("A four-momentum that breaks the time boundary's condition gives none."), where)
        elif np.abs(np.sin(momenta[:2])).max(axis=1).min() < 1e-9:
            finding.say(Unsupported("Z_q is not defined where sin p vanishes."), where)
        elif squares[2] and np.ptp(squares) > ASYMMETRY * squares.max():
            finding.say(Unsupported(f"RI/SMOM needs p^2 = p'^2 = (p' - p)^2, to {ASYMMETRY:.0%}."), where)
        else:
            *space, time = zip(study.ensemble.dims, *np.abs(momenta).round(9).tolist(), strict=True)
            classes[round(squares[0], 9), tuple(sorted(space)), time].append(pair)
    if not classes:
        raise Unsupported(finding.reason)
    return [classes[key] for key in sorted(classes)]


def _constants(data: Data, m: Vertex, study: Study, pair: Pair, currents: dict[str, list[Any]]) -> dict[str, Samples]:
    antiquark, quark = parse_operator(m.currents[0]).terms[0].fields
    incoming = np.linalg.inv(_leg(data, m, study, quark, pair[0]))
    outgoing = np.linalg.inv(_leg(data, m, study, antiquark.removesuffix("bar"), pair[1]))
    p, p_out, q = _momenta(pair, study)
    constants = {"Z_q": np.sqrt(field_constant(incoming, p) * field_constant(outgoing, p_out))}
    here = data.select(p=pair[0] + pair[1] if m.has_transfer else pair[0])
    for key, found in currents.items():
        vertices = [spin_matrix(here.select(current=text).values) / factor for text, factor in found]
        constants[key] = constants["Z_q"] / projected(key, [outgoing @ vertex @ incoming for vertex in vertices], q)
    return constants


def _leg(data: Data, m: Vertex, study: Study, flavour: str, p: FourMomentum) -> Samples:
    for other, own in study.measured:
        if not isinstance(other, PlaneWaves) or "current" in own.axes or other.reduce:
            continue
        alike = other.quarks == [m.quark(flavour)] and other.gauge_fixing == m.gauge_fixing
        if alike and p in own.axes["p"] and own.axes["config"] == data.axes["config"]:
            return spin_matrix(own.select(p=p).values)
    raise Unsupported(f"The run has no momentum propagator of {flavour} at {p} on the same configurations.")


def _plot(key: str, listed: list[Quantity]) -> Plot:
    series = []
    for scheme in dict.fromkeys(one.labels["scheme"] for one in listed):
        own = [one for one in listed if one.labels["scheme"] == scheme]
        rows = [(one.labels["p_squared"], one.estimate.value, one.estimate.error) for one in own]
        series.append(Series(scheme, *np.array(rows).T))
    return Plot("", "p^2", key, series)
