"""C(t): the two-point function, with each line in turn replaced by F = D^-1 M S, for the summed current abar M b.

An antiquark's line runs against its propagator, so it takes the conjugate of D^-1 (g5 M^dag g5) S. Each M is scaled
to a standard size, so that those which are multiples of each other, as the parts of u - d, share a solve.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.graph.contractions import Contraction, Output, combined
from core_architecture.graph.insertions import Along, CurrentWave, EachPath, Inserted, Sum, Transfers
from core_architecture.graph.links import twisted
from core_architecture.graph.node import Node, Number
from core_architecture.graph.quarks import Shift
from core_architecture.physics import cautions as warn
from core_architecture.physics import wording
from core_architecture.physics.derivatives import adjoint
from core_architecture.physics.lines import Quarks, channels_of, sink_phases
from core_architecture.physics.three_point import under_the_symmetries
from core_architecture.physics.zeros import check_lines_pass_through, zero_refusal
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import G5, G_MU, ONE, Matrix
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.kinds.feynman_hellmann import FeynmanHellmann
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.operators import Operator
from core_architecture.plan.shape import Site
from core_architecture.wick.expansion import Channel, Ends
from core_architecture.wick.insertion import through_current
from core_architecture.wick.probes import vanishes
from core_architecture.wick.spin import NEGLIGIBLE, factored, snapped
from core_architecture.wick.terms import Term, merged
from core_architecture.wick.vertex import is_antiquark


class Hop(NamedTuple):
    """What is done to one field of the current: derivatives, the conserved current's step, or the Wilson line."""

    derivatives: tuple[int, ...] = ()
    steps: tuple[int, ...] = ()
    line: bool = False


Kernel = dict[tuple[Hop, Hop], Matrix]
"""M = sum of left^dag wave G right, as G for each (left, right)."""


def lower(m: FeynmanHellmann, ensemble: Ensemble) -> list[Output]:
    if m.source.noise and len(m.transfers) > 1:
        cause = "From a noise wall, the Feynman-Hellmann method takes one transfer."
        raise Refusal(cause, "Write a line for each, or take a three-point function.")
    currents = _Currents(m, ensemble)
    passes: dict[Node, dict[int, list[Term]]] = defaultdict(lambda: defaultdict(list))
    rows = [(channel, current) for channel in currents.channels for current in m.currents]
    for row, (channel, current) in enumerate(rows):
        check_lines_pass_through(channel, current)
        terms = merged(currents.terms(channel, current))
        if vanishes(tuple(terms)):
            raise zero_refusal(channel, current)
        for term in terms:
            (F,) = (field for field in term.propagators if currents.transfers in field.scope)
            passes[F][row].append(term)

    phases = sink_phases(m, currents.quarks)
    factor = kind_file(__package__, m.sink.shape).SINK_FACTOR
    outputs: list[Output] = []
    for by_row in passes.values():
        parts = tuple((row, tuple(expression)) for row, expression in by_row.items())
        outputs += combined([Contraction(m.name, parts, factor=factor)], phases)
    return outputs


def facts(m: FeynmanHellmann, dims: Site) -> Iterator[wording.Fact]:
    transfer = "Transfer q", f"{wording.momenta(m.transfers)}; the source has p - q"
    times = "Summed over tau", wording.some(m.insertion_times) if m.insertion_times else "all time slices"
    yield from wording.of_correlator(m, dims, kinematics=[transfer, times])


def cautions(m: FeynmanHellmann, ensemble: Ensemble) -> Iterator[str]:
    yield from warn.of_means(m, ensemble, under_the_symmetries(m, ensemble), m.transfers)
    yield from warn.of_operators(m, _Currents(m, ensemble).channels)
    yield from warn.of_geometry(m, ensemble.dims, m.momenta + m.transfers)


def _kernels(current: Operator, spatial_hopping: float) -> dict[tuple[str, str], Kernel]:
    """For each pair of flavours (a, b)."""
    kernels: dict[tuple[str, str], Kernel] = defaultdict(lambda: defaultdict(lambda: np.zeros((4, 4), complex)))
    for monomial, bilinear in zip(current.terms, current.bilinears, strict=True):
        kernel, mu = kernels[bilinear.antiquark, bilinear.quark], bilinear.conserved
        if mu is None:
            hops = Hop(bilinear.backward), Hop(bilinear.forward, line=bilinear.displaced)
            kernel[hops] += monomial.coefficient * bilinear.spin
        else:
            half = monomial.coefficient * (1 if mu == 3 else spatial_hopping) / 2
            kernel[Hop(steps=(mu,)), Hop()] += half * (ONE + G_MU[mu])
            kernel[Hop(), Hop(steps=(mu,))] -= half * (ONE - G_MU[mu])
    return kernels


class _Currents:
    def __init__(self, m: FeynmanHellmann, ensemble: Ensemble) -> None:
        self._m, self.quarks = m, Quarks(m, m.source, ensemble)
        self._spatial_hopping = ensemble.spatial_hopping
        self.channels = channels_of(m, self.quarks.lines(m))
        self.transfers = Transfers(self.quarks.samples, Number.of(m, "transfers"))

    def terms(self, channel: Channel, current: str) -> Iterator[Term]:
        for i in range(3) if has_index(current) else [None]:
            for (a, b), kernel in _kernels(parse_operator(current, i or 0), self._spatial_hopping).items():
                turned = {(right, left): G5 @ G.conj().T @ G5 for (left, right), G in kernel.items()}
                yield from self._on_line(channel, (a, b), i, kernel)
                yield from self._on_line(channel, (f"{b}bar", f"{a}bar"), i, turned)

    def _on_line(self, channel: Channel, fields: tuple[str, str], i: int | None, kernel: Kernel) -> Iterator[Term]:
        largest = max(abs(G).max() for G in kernel.values())
        kept = sorted(hops for hops, G in kernel.items() if abs(G).max() > NEGLIGIBLE * largest)
        if not kept:
            return
        scale, _ = factored(kernel[kept[0]])
        supplied = partial(self._supplied, fields, {hops: kernel[hops] / scale for hops in kept})
        for term in through_current(channel, fields, i):
            yield term.on(supplied).scaled(scale.conjugate() if is_antiquark(fields[0]) else scale)

    def _supplied(self, fields: tuple[str, str], kernel: Kernel, line: Node | Ends) -> Node:
        if not isinstance(line, Ends):
            return line
        m, quarks, (at_sink, at_source) = self._m, self.quarks, fields
        sign = -1 if is_antiquark(at_sink) and m.transfers != [AT_REST] else 1
        wave = CurrentWave(self.transfers, sign, Number.of(m, "insertion_times") if m.insertion_times else None)
        S = quarks.forward(m.quark(at_source[0]), at_source, line)
        by_left: dict[Hop, list[Node]] = defaultdict(list)
        for (left, right), G in kernel.items():
            factor, spin = factored(G)
            by_left[left].append(Inserted(self._hopped(S, right, at_source), snapped(factor), spin, wave))
        parts = [self._hopped(reduce(Sum, own), left, at_source, backwards=True) for left, own in by_left.items()]
        F = quarks.solve(m.quark(at_sink[0]), reduce(Sum, parts))
        return quarks.dressed(m, F, at_sink, line.at_sink)

    def _hopped(self, node: Node, hop: Hop, field: str, backwards: bool = False) -> Node:
        """Backwards, it is the hop's adjoint."""
        m, quarks = self._m, self.quarks
        if hop.line:
            paths = EachPath(self.transfers, Number.of(m, "paths"))
            return Along(node, twisted(quarks.line_links(m), m.twist(field[0])), paths, backwards)
        for mu in adjoint(hop.steps) if backwards else hop.steps:
            node = Shift(node, quarks.hopping_links(m.quark(field[0])), mu)
        directions = adjoint(hop.derivatives) if backwards else hop.derivatives
        return quarks.differentiated(node, directions, field, within=self.transfers)
