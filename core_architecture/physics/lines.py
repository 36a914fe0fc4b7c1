"""The propagators that a source supplies: S(x, x0) = D^-1 eta from one time slice, and its conjugate the other way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from core_architecture.errors import Refusal
from core_architecture.graph.links import BoostedLinks, SignedLinks, UnitLinks, smeared, twisted
from core_architecture.graph.node import Loop, Node, Number
from core_architecture.graph.quarks import Dirac, Displaced, Paths, Smear, Solve, StaticLine
from core_architecture.graph.scopes import Gauge, Samples
from core_architecture.graph.walls import Wave
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.ends import Placement
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import Smearing
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.operators import MASS_OF
from core_architecture.plan.twists import UNTWISTED, twist_of
from core_architecture.plan.valence import Valence
from core_architecture.wick.diagrams import Line
from core_architecture.wick.expansion import SOURCE, Channel
from core_architecture.wick.terms import Route
from core_architecture.wick.vertex import FIELDS, is_antiquark


class Quarks:
    """Makes the nodes of one measurement's quark fields. A `field` is one of an operator's, such as u or dbar."""

    def __init__(self, m: Measurement, placement: Placement, ensemble: Ensemble) -> None:
        self._m, self._placement = m, placement
        self._parameters = m.parameters()
        self.gauge = Gauge(m.gauge_fixing)
        self.samples = Samples(self.gauge, placement.shape)
        self.action_links = smeared(self.gauge, ensemble.link_smearing)
        self._signed_links: Node = SignedLinks(self.action_links)
        if ensemble.t_boundary == "dirichlet":  # QUDA itself knows only of signs
            self.action_links = self._signed_links

    def hopping_links(self, quark: str) -> Node:
        """Those on which the quark hops in D, with its twist and the time boundary's sign."""
        return twisted(self._signed_links, twist_of(quark))

    def forward(self, quark: str, field: str) -> Node:
        eta = kind_file(__package__, self._placement.shape).source(self.samples)
        if wave := self.wave("source", field):
            eta = eta.replace(wave=wave)
        return self.solve(quark, self.smear(eta, "source", self._placement.smearing, field))

    def wave(self, end: Literal["source", "sink"], field: str, origin: Loop | None = None) -> Wave | None:
        """Of a wall's field that has a momentum. Equal waves are one node, whichever end and field they belong to."""
        k = self._parameters.get(f"wave_{end}_{field}")
        return Wave(origin or self.samples, Number("wave_*", k)) if k else None

    def solve(self, quark: str, source: Node) -> Node:
        return Solve(source, Dirac(quark), twisted(self.action_links, twist_of(quark)))

    def smear(self, node: Node, end: Literal["source", "sink"], smearing: Smearing | None, field: str) -> Node:
        if smearing is None:
            return node
        # An antiquark is the conjugate of a quark with the opposite boost. Adding 0.0 turns -0.0 into 0.0.
        boost = [-k if is_antiquark(field) else k for k in smearing.boost_of(field)]
        twist = self._m.twist(field[0]) if isinstance(self._m, Valence) else UNTWISTED
        x, y, z = (k - theta / 2 + 0.0 for k, theta in zip(boost, twist, strict=True))
        links = smeared(self.gauge, smearing.links)
        if x or y or z:
            links = BoostedLinks(links, (x, y, z))
        return Smear(node, links, Number(f"{end}_smearing", [smearing.width, smearing.steps]))

    def at_sink(self, m: Correlator, field: str) -> Node:
        if m.static and field[0] in m.static.flavours:
            return StaticLine(self.samples, smeared(self.gauge, m.static.links))
        forward = self.forward(m.quark(field[0]), field)
        node = kind_file(__package__, m.sink.shape).sink(self.smear(forward, "sink", m.sink.smearing, field))
        wave = self.wave("sink", field)
        return node.replace(wave=wave) if wave else node

    def displaced(self, m: Correlator, nodes: list[Node]) -> list[Node]:
        """Along the measurement's Wilson line, all in one loop over its paths."""
        assert m.line
        links = UnitLinks(self.gauge) if m.line.unit else smeared(self.gauge, m.line.links)
        if m.line.has_time_links:
            links = SignedLinks(links)
        paths = Paths(tuple(dict.fromkeys(nodes)), links, Number.of(m, "paths"))
        return [Displaced(paths, node) for node in nodes]


@dataclass(frozen=True)
class Lines:
    """The supply of a source on one time slice. By g5-hermiticity, it serves each line that has one end there."""

    direct: tuple[object, ...]
    """For each of FIELDS, the propagator to the sink."""
    displaced: tuple[object, ...] = ()

    def __call__(self, line: Line) -> Route:
        if (line.start.vertex == SOURCE) == (line.end.vertex == SOURCE):
            raise Refusal(
                f"A {line.flavour} line does not run between the source and another operator.",
                "A point or a wall gives no propagator for it.",
            )
        backwards = line.end.vertex == SOURCE
        propagators = self.displaced if line.end.displaced and not backwards else self.direct
        return Route(propagators[FIELDS.index(line.flavour + "bar" * backwards)], backwards)


DISTINCT_FLAVOURS = Lines((*MASS_OF, *MASS_OF), tuple(f"W {field}" for field in FIELDS))
"""With a mass for each flavour, so that isospin cancels nothing."""


def channels_of(m: Correlator, lines: Lines) -> list[Channel]:
    """In the order of the result's axes."""
    channels = []
    for sink, source in m.operator_pairs:
        channels += [Channel(sink, source, projector, m.spin, lines) for projector in m.spin_projectors or ["1"]]
    return channels
