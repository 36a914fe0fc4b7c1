"""A bilinear abar G b between two fields, as a sum of left^dag matrix right on each site."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core_architecture.codegen.notation import signed_sum
from core_architecture.errors import Refusal
from core_architecture.graph.bilinears import Close, Products
from core_architecture.graph.contractions import Output
from core_architecture.graph.links import smeared
from core_architecture.graph.node import Loop, Node
from core_architecture.graph.quarks import Source
from core_architecture.physics import wording
from core_architecture.physics.derivatives import differentiated, flowed
from core_architecture.physics.lines import Propagation
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import ONE, Matrix
from core_architecture.plan.kinds.quark_loop import QuarkLoop
from core_architecture.plan.kinds.vertex import Vertex
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Bilinear
from core_architecture.plan.quark_flow import QuarkFlow
from core_architecture.wick.spin import NEGLIGIBLE, factored, snapped

Sides = tuple[Node, Node]
"""The fields to the left and to the right."""
Rows = dict[int, Matrix]


def between(
    m: QuarkLoop | Vertex, ensemble: Ensemble, sides_of: Callable[[Bilinear], Sides], flow: QuarkFlow | None = None
) -> list[tuple[Sides, Rows]]:
    """Each pair of fields that the currents join, with the matrix that each row puts between them."""
    quarks = Propagation(m, ensemble)
    found: dict[Sides, Rows] = defaultdict(dict)
    for row, current in enumerate(m.currents):
        operator = parse_operator(current)
        sums: dict[Sides, Matrix] = defaultdict(lambda: 0 * ONE)
        for term, bilinear in zip(operator.terms, operator.bilinears, strict=True):
            for left, matrix, right in _hops(m, quarks, bilinear, sides_of(bilinear), flow):
                sums[left, right] = sums[left, right] + term.coefficient * matrix
        floor = NEGLIGIBLE * max(abs(term.coefficient) for term in operator.terms)
        kept = {sides: matrix for sides, matrix in sums.items() if np.abs(matrix).max() > floor}
        if not kept:
            raise Refusal(f"`{current}` is exactly zero.", "Check its gamma matrices and its signs.")
        for sides, matrix in kept.items():
            found[sides][row] = matrix
    return list(found.items())


def closed(m: QuarkLoop | Vertex, passes: Sequence[tuple[Products, Rows]], turn: Loop, method: str) -> list[Output]:
    outputs: list[Output] = []
    for products, rows in passes:
        matrices = tuple((row, _code(matrix)) for row, matrix in rows.items())
        outputs.append(Close(m.name, products, turn, method, matrices, is_first=not outputs))
    return outputs


def facts(m: QuarkLoop | Vertex) -> Iterator[wording.Fact]:
    if m.line:
        links = "none (W = 1)" if m.line.unit else wording.links(m.line.links)
        yield "Wilson line W", f"{wording.some(m.line.paths)}; links: {links}"
    if m.has_derivative:
        yield "Derivatives", f"symmetric differences; links: {wording.links(m.derivative_links)}"


def _hops(
    m: QuarkLoop | Vertex, quarks: Propagation, bilinear: Bilinear, sides: Sides, flow: QuarkFlow | None
) -> list[tuple[Node, Matrix, Node]]:
    (left, right), mu = sides, bilinear.conserved
    if mu is not None:
        return quarks.conserved(m.quark(bilinear.quark), mu, left, right)
    left_twist, right_twist = m.twist(bilinear.antiquark), m.twist(bilinear.quark)
    links = smeared(quarks.gauge, m.derivative_links)
    if flow:
        links, chi = flowed(m, flow, quarks.gauge, {left: left_twist, right: right_twist})
        left, right = chi[left], chi[right]
    # Each quark has its own derivatives of the noise, so that none is held while another quark is solved for.
    left = differentiated(
        left, bilinear.backward, links, left_twist, within=right if isinstance(left, Source) else None
    )
    right = differentiated(right, bilinear.forward, links, right_twist)
    if bilinear.displaced:
        (right,) = quarks.displaced(m, [right], links if flow else None)
    return [(left, bilinear.spin, right)]


def _code(matrix: Matrix) -> str:
    scale, spin = factored(matrix)
    return " ".join(signed_sum([(snapped(scale * c), f"gamma({n})") for n, c in spin.parts]))
