"""C(tau) = sum_y exp(i q.(y - x0)) <O_sink J(y) O_source^dag>, for J = (abar G b)(y + separation) (cbar H d)(y).

Every line ends on the source or on the sink's wall, so the solves from those two give them all, and none is sequential.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from core_architecture.errors import Refusal
from core_architecture.graph.contractions import Contraction, Output, Phases, combined
from core_architecture.graph.links import UnitLinks
from core_architecture.graph.node import Node, Number
from core_architecture.graph.quarks import Displaced, Paths
from core_architecture.graph.walls import SinkWalls
from core_architecture.physics import wording
from core_architecture.physics.lines import Lines, Quarks, channels_of
from core_architecture.physics.wall import WallSource
from core_architecture.physics.zeros import zero_refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.wick.diagrams import Line, connected_edges, count_diagrams, diagrams
from core_architecture.wick.expansion import CURRENT, MAX_TERMS, SINK, SOURCE, Channel, Component, components
from core_architecture.wick.networks import Supply, term_of
from core_architecture.wick.terms import Route, Term, merged
from core_architecture.wick.vertex import FIELDS, Vertex, vertex_of

_EDGES = connected_edges(3)
_FIRST_BILINEAR = frozenset({0, 1})


class _Apart(NamedTuple):
    """A field at y + separation."""

    field: Node


def outputs(m: ThreePoint, ensemble: Ensemble) -> list[Output]:
    quarks = Quarks(m, m.source, ensemble)
    supply = _supply(m, quarks)
    channels = channels_of(m, Lines(tuple(quarks.at_sink(m, field) for field in FIELDS)))
    rows = []
    for channel, current in itertools.product(channels, m.currents):
        terms = _terms(channel, current, supply, apart=bool(m.separations))
        if not terms:
            raise zero_refusal(channel, current)
        rows.append(terms)

    fields = [S for term in itertools.chain(*rows) for S in term.propagators]
    moved = tuple(dict.fromkeys(S.field for S in fields if isinstance(S, _Apart)))
    separations = Paths(moved, UnitLinks(quarks.gauge), Number.of(m, "paths"), is_line=False)

    def as_node(S: Node | _Apart) -> Node:
        return Displaced(separations, S.field) if isinstance(S, _Apart) else S

    expressions = [tuple(term.on(as_node) for term in terms) for terms in rows]
    contraction = Contraction(m.name, tuple(enumerate(expressions)), "insertion")
    return combined([contraction], Phases(quarks.samples, Number.of(m, "transfers"), sign=1))


def facts(m: ThreePoint) -> Iterator[wording.Fact]:
    apart = f"the first stands at y + {wording.some(m.separations)}" if m.separations else "both stand at y"
    yield "Bilinears", f"{apart}; no link joins them, and their lines to the sink are solved for from its wall"


def _supply(m: ThreePoint, quarks: Quarks) -> Supply:
    sinks = SinkWalls(quarks.samples, (tuple(m.t_seq), tuple(m.momenta)))
    # From a wall the phases count from the origin, so a sink's solve is that of a source on its slice.
    origin = quarks.samples if m.source.local else sinks

    @cache
    def field_between(wall: int, other: int, field: str) -> Node:
        """`field` is the wall's own, in the annihilating form."""
        quark = m.quark(field[0])
        if wall == SINK:
            eta = WallSource(sinks, quarks.wave("sink", field, origin))
            return quarks.solve(quark, quarks.smear(eta, "sink", m.sink.smearing, field))
        return quarks.forward(quark, field) if other == CURRENT else quarks.at_sink(m, field).replace(only=sinks)

    def supply(line: Line) -> Route:
        wall = SOURCE if SOURCE in (line.start.vertex, line.end.vertex) else SINK
        backwards = line.end.vertex == wall
        other = line.start if backwards else line.end
        field = field_between(wall, other.vertex, line.flavour + "bar" * (backwards == (wall == SOURCE)))
        return Route(_Apart(field) if other.displaced else field, backwards)

    return supply


def _terms(channel: Channel, current: str, supply: Supply, apart: bool) -> list[Term]:
    products = list(_products(channel, current, apart))
    count = sum(count_diagrams(vertices, _EDGES) for _, vertices in products)
    if count > MAX_TERMS:
        raise Refusal(
            f"`{current}` has {count:,} Wick terms here. With a four-quark current the limit is {MAX_TERMS:,}.",
            "Use operators with fewer quark fields or fewer terms.",
        )
    terms = []
    for component, vertices in products:
        for diagram in diagrams(vertices, _EDGES):
            terms.append(term_of(vertices, diagram, supply, component.join).scaled(component.weight))
    return merged(terms)


def _products(channel: Channel, current: str, apart: bool) -> Iterator[tuple[Component, list[Vertex]]]:
    """The current is even in the fields, so it may stand last."""
    for i in range(3) if has_index(current) else [None]:
        pairs = list(map(vertex_of, parse_operator(current, i or 0).terms))
        if apart:
            pairs = [replace(pair, displaced=_FIRST_BILINEAR) for pair in pairs]
        for component in components(channel, i):
            for sink, source, pair in itertools.product(component.sinks, component.sources, pairs):
                yield component, [sink, source.adjoint(), pair]
