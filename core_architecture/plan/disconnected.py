"""Disconnected diagrams are products of what is stored, which the analysis forms:

two-point      < L_O(t) L_O'^dag(0) >          three-point      < C2(t_seq) L_J(tau) > - < C2(t_seq) > < L_J >
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np

from core_architecture.plan.gamma import GAMMA_NAMES, GT
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.loops import check_loop, has_loop, is_bilinear
from core_architecture.plan.operators import MASS_OF

if TYPE_CHECKING:
    from core_architecture.plan.correlator import Correlator
    from core_architecture.plan.kinds.three_point import ThreePoint

_NOT_INHERITED = {"name", "kind", "notes", "auxiliary", "fit", "quantities", "reduce", "line", "times", "disconnected"}


def closes(text: str) -> bool:
    """Whether a line can start and end on this operator, and is not cancelled by another."""
    return has_loop(text) if is_bilinear(text) else _may_annihilate(text)


def has_diagrams(sources: list[str], sinks: list[str], currents: list[str]) -> bool:
    if currents:
        return any(map(closes, sources + sinks + currents))
    several = [text for text in sources + sinks if not is_bilinear(text)]
    return any(map(closes, several)) or (any(map(closes, sources)) and any(map(closes, sinks)))


def loop_weights(text: str, i: int = 0, conjugate: bool = False) -> dict[str, complex]:
    """The loop of a sum of local bilinears, or of its conjugate, as a sum of those of single gamma matrices."""
    weights: dict[str, complex] = defaultdict(complex)
    operator = parse_operator(text, i)
    for term, bilinear in zip(operator.terms, operator.bilinears, strict=True):
        spin = term.coefficient * bilinear.spin
        spin = GT @ spin.conj().T @ GT if conjugate else spin
        flavour = next(name for name, mass in MASS_OF.items() if mass == MASS_OF[bilinear.quark])
        for name in GAMMA_NAMES if bilinear.antiquark == bilinear.quark else ():
            matrix = "" if name == "1" else f"{name} "
            weights[f"{flavour}bar {matrix}{flavour}"] += complex(np.vdot(parse_spin(name), spin)) / 4
    largest = max(abs(term.coefficient) for term in operator.terms)
    return {loop: weight for loop, weight in weights.items() if abs(weight) > 1e-12 * largest}


def singlet_loops(m: Correlator) -> list[dict[str, Any]]:
    """What a two-point function needs."""
    assert m.disconnected
    _check(
        m,
        (not all(map(is_bilinear, m.operators)), "are built for bilinears only; those of others need distillation"),
        (any(parse_operator(text).bracketed for text in m.operators), "of brackets with momenta need distillation"),
        (m.disconnected.hits < 2, "multiply two loops, which need different hits: ask for `2 loop hits` or more"),
        (
            m.smearings or m.line or m.has_derivative,
            "are built for local operators, with no smearing, line or derivative",
        ),
        (not (m.sink.local and (m.source.local or m.source.noise)), "need a point sink, and a point source or noise"),
    )
    currents = [loop for text in m.operators for i in range(3) for loop in loop_weights(text, i)]
    transfers = [(sign * x, sign * y, sign * z) for x, y, z in m.momenta for sign in (1, -1)]
    return [_loop(m, list(dict.fromkeys(currents)), list(dict.fromkeys(transfers)))]


def inserted_loops(m: ThreePoint, shared: set[str]) -> list[dict[str, Any]]:
    """What a three-point function needs: the loops, and its two-point function, which has the `shared` keys."""
    currents = [text for text in m.insertions if closes(text)]
    _check(
        m,
        (any(map(closes, m.operators)), "are not built for a hadron whose own quarks can annihilate"),
        (not all(map(is_bilinear, m.insertions)), "are built for currents of two quark fields only"),
        (any(map(has_index, currents)), "need gx, gy or gz in the current, in place of gi"),
        (m.source.noise, "need the source's position, which a noise wall averages over; take point sources"),
    )
    for text in currents:
        check_loop(text, m.line is not None)
    loop = _loop(m, currents, m.transfers) | {"line": m.line, "flow": m.flow, "derivative_links": _links(m, currents)}
    two_point = {key: getattr(m, key) for key in shared - _NOT_INHERITED} | {"derivative_links": _links(m, m.operators)}
    return [loop, two_point | {"kind": "two_point", "name": f"{m.name[:50]}_2pt"}]


def _may_annihilate(text: str) -> bool:
    return any(f"{field}bar" in term.fields for term in parse_operator(text).terms for field in term.fields)


def _links(m: Correlator, operators: list[str]) -> Any:
    return m.derivative_links if any(parse_operator(text).has_derivative for text in operators) else None


def _loop(m: Correlator, currents: list[str], transfers: list[Any]) -> dict[str, Any]:
    assert m.disconnected
    fixing = m.gauge_fixing if m.line and m.line.unit else None  # any other loop is the same in every gauge
    keys = {"currents": currents, "transfers": transfers, "noise": m.disconnected, "gauge_fixing": fixing}
    mean = {"probe": "mean"} if m.disconnected.probes else {}
    return {"kind": "quark_loop", "name": f"{m.name[:50]}_loops", "reduce": mean, **keys}


def _check(m: Correlator, *rules: tuple[object, str]) -> None:
    if not has_diagrams(m.source.operators, m.sink.operators, m.insertions):
        raise ValueError("it has no disconnected diagram: its operators change a flavour, or u and d cancel")
    twisted = any(any(m.twist(flavour)) for flavour in m.twists)
    for broken, cause in (*rules, (twisted or m.static, "are not built beside twisted or static quarks")):
        if broken:
            raise ValueError(f"disconnected diagrams {cause}")
