"""The propagators that a source supplies: S(x, x0) = D^-1 eta from one time slice, and its conjugate the other way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from core_architecture.errors import Refusal
from core_architecture.graph.contractions import Phases
from core_architecture.graph.links import BoostedLinks, SignedLinks, UnitLinks, smeared, twisted
from core_architecture.graph.node import Loop, Node, Number
from core_architecture.graph.noise import NoiseWall, SourceMomenta
from core_architecture.graph.quarks import Dirac, Displaced, Paths, Shift, Smear, Solve, StaticLine
from core_architecture.graph.scopes import Gauge, Samples
from core_architecture.graph.walls import Wave
from core_architecture.physics.derivatives import adjoint, differentiated, ends_for
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.ends import Placement
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import Smearing
from core_architecture.plan.gamma import G_MU, ONE, Matrix
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.kinds.quark_loop import QuarkLoop
from core_architecture.plan.kinds.vertex import Vertex
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.twists import UNTWISTED, twist_of
from core_architecture.plan.valence import Valence
from core_architecture.wick.diagrams import Line
from core_architecture.wick.expansion import PLAIN, SOURCE, Channel, Ends, ends_of
from core_architecture.wick.terms import Route
from core_architecture.wick.vertex import FIELDS, is_antiquark

Lined = Correlator | QuarkLoop | Vertex


class Propagation:
    """The links on which one measurement's quarks move, wherever they start."""

    def __init__(self, m: Measurement, ensemble: Ensemble) -> None:
        self.gauge = Gauge(m.gauge_fixing)
        self.action_links = smeared(self.gauge, ensemble.link_smearing)
        self._spatial_hopping = ensemble.spatial_hopping
        self._signed_links: Node = SignedLinks(self.action_links)
        if ensemble.t_boundary == "dirichlet":  # QUDA itself knows only of signs
            self.action_links = self._signed_links

    def hopping_links(self, quark: str) -> Node:
        """Those on which the quark hops in D, with its twist and the time boundary's sign."""
        return twisted(self._signed_links, twist_of(quark))

    def conserved(self, quark: str, mu: int, left: Node, right: Node) -> list[tuple[Node, Matrix, Node]]:
        """The two terms of V_mu, each as left^dag matrix right."""
        links, half = self.hopping_links(quark), (1 if mu == 3 else self._spatial_hopping) / 2
        return [
            (Shift(left, links, mu), half * (ONE + G_MU[mu]), right),
            (left, -half * (ONE - G_MU[mu]), Shift(right, links, mu)),
        ]

    def solve(self, quark: str, source: Node) -> Node:
        return Solve(source, Dirac(quark), twisted(self.action_links, twist_of(quark)))

    def line_links(self, m: Lined) -> Node:
        assert m.line
        links = UnitLinks(self.gauge) if m.line.unit else smeared(self.gauge, m.line.links)
        return SignedLinks(links) if m.line.has_time_links else links

    def displaced(self, m: Lined, nodes: list[Node], links: Node | None = None) -> list[Node]:
        """Along the measurement's Wilson line, all in one loop over its paths."""
        paths = Paths(tuple(dict.fromkeys(nodes)), links or self.line_links(m), Number.of(m, "paths"))
        return [Displaced(paths, node) for node in nodes]


class Quarks(Propagation):
    """Makes the nodes of one measurement's quark fields. A `field` is one of an operator's, such as u or dbar."""

    def __init__(self, m: Measurement, placement: Placement, ensemble: Ensemble) -> None:
        super().__init__(m, ensemble)
        self._m, self._placement = m, placement
        self._parameters = m.parameters()
        self.samples = Samples(self.gauge, placement.shape)

    def forward(self, quark: str, field: str, ends: Ends = PLAIN) -> Node:
        eta, derivatives = self._source(ends.moving), ends.at_source
        if wave := self.wave("source", field):
            eta = eta.replace(wave=wave)
        before, after = ((), derivatives) if getattr(self._m, "smear_first", False) else (derivatives, ())
        eta = self.smear(self.differentiated(eta, adjoint(before), field), "source", self._placement.smearing, field)
        return self.solve(quark, self.differentiated(eta, adjoint(after), field))

    def _source(self, moving: bool) -> Node:
        noise = getattr(self._placement, "noise", None)
        if not noise or self._placement.local:
            return kind_file(__package__, self._placement.shape).source(self.samples)
        order, seed = Number("noise_order", noise.order), Number("noise_seed", noise.seed)
        k = SourceMomenta(self.samples) if moving else None
        return NoiseWall(self.samples, order, seed, bool(noise.dilution), k)

    def differentiated(self, node: Node, directions: tuple[int, ...], field: str, within: Node | None = None) -> Node:
        twist = self._m.twist(field[0]) if isinstance(self._m, Valence) else UNTWISTED
        links = smeared(self.gauge, getattr(self._m, "derivative_links", None))
        return differentiated(node, directions, links, twist, within)

    def wave(self, end: Literal["source", "sink"], field: str, origin: Loop | None = None) -> Wave | None:
        """Of a wall's field that has a momentum. Equal waves are one node, whichever end and field they belong to."""
        k = self._parameters.get(f"wave_{end}_{field}")
        return Wave(origin or self.samples, Number("wave_*", k)) if k else None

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

    def at_sink(self, m: Correlator, field: str, ends: Ends = PLAIN) -> Node:
        if m.static and field[0] in m.static.flavours:
            return StaticLine(self.samples, smeared(self.gauge, m.static.links))
        return self.dressed(m, self.forward(m.quark(field[0]), field, ends), field, ends.at_sink)

    def dressed(self, m: Correlator, node: Node, field: str, derivatives: tuple[int, ...]) -> Node:
        """A propagator as the sink takes it: smeared, differentiated, and at a wall summed."""
        node = self.differentiated(self.smear(node, "sink", m.sink.smearing, field), derivatives, field)
        node = kind_file(__package__, m.sink.shape).sink(node)
        wave = self.wave("sink", field)
        return node.replace(wave=wave) if wave else node

    def lines(self, m: Correlator) -> Lines:
        """All that may run between the measurement's source and its sink."""
        routes: dict[Way, Node] = {}
        for field in FIELDS:
            routes |= {Way(field, ends): self.at_sink(m, field, ends) for ends in ends_for(m, field, field)}
        carried = []
        for text in m.sink.operators:
            for quark in (bilinear.quark for bilinear in parse_operator(text).bilinears if bilinear.displaced):
                carried += [way for way in routes if way.field == quark and not way.ends.at_sink]
        carried = [way for way in carried if way.ends.moving == m.noise_moves]
        if carried:
            moved = self.displaced(m, [routes[way] for way in carried])
            routes |= {way._replace(displaced=True): node for way, node in zip(carried, moved, strict=True)}
        direct = tuple(routes.pop(Way(field)) for field in FIELDS)
        return Lines(direct, tuple(routes.items()))


def sink_phases(m: Correlator, quarks: Quarks) -> Phases:
    """A wall's fields carry their momenta themselves."""
    momenta = Number("", [[0, 0, 0]]) if "sink" in m.wall_momenta else Number.of(m, "momenta")
    return Phases(quarks.samples, momenta, sign=-1)


class Way(NamedTuple):
    """What tells one line from another: its field at the sink, its derivatives, and whether it ends on a W."""

    field: str
    ends: Ends = PLAIN
    displaced: bool = False

    @classmethod
    def of(cls, line: Line) -> Way:
        if line.end.vertex == SOURCE:
            return cls(f"{line.flavour}bar", ends_of(line))
        return cls(line.flavour, ends_of(line), line.end.displaced)


@dataclass(frozen=True)
class Lines:
    """The supply of a source on one time slice. By g5-hermiticity, it serves each line that has one end there."""

    direct: tuple[object, ...]
    """For each of FIELDS, the propagator to the sink."""
    extended: tuple[tuple[Way, Node], ...] = ()
    """Those with a derivative or a Wilson line."""

    def __call__(self, line: Line) -> Route:
        if (line.start.vertex == SOURCE) == (line.end.vertex == SOURCE):
            raise Refusal(
                f"A {line.flavour} line does not run between the source and another operator.",
                "A point or a wall gives no propagator for it.",
            )
        way = Way.of(line)
        propagator = self.direct[FIELDS.index(way.field)] if way == Way(way.field) else dict(self.extended)[way]
        return Route(propagator, line.end.vertex == SOURCE)


def distinct_flavours(line: Line) -> Route:
    """A supply with a mass for each flavour, so that isospin cancels nothing."""
    way = Way.of(line)._replace(field=line.flavour)
    return Route(line.flavour if way == Way(line.flavour) else way, line.end.vertex == SOURCE)


def channels_of(m: Correlator, lines: Lines) -> list[Channel]:
    """In the order of the result's axes."""
    channels = []
    for sink, source in m.operator_pairs:
        for projector in m.spin_projectors or ["1"]:
            channels.append(Channel(sink, source, projector, m.spin, lines, m.noise_moves))
    return channels
