"""<O_sink O_source^dag> on each site, whole or with the line cut that a current breaks. Connected terms only."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from core_architecture.errors import Refusal
from core_architecture.plan.gamma import G_MU, GT, ONE, Matrix
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.operators import Pair
from core_architecture.wick.determinants import MAX_MINORS, Determinant, Opening, determinants
from core_architecture.wick.diagrams import Diagram, Edges, Line, Slot, connected_edges, count_diagrams, diagrams
from core_architecture.wick.networks import Supply, term_of
from core_architecture.wick.terms import Route, Term, merged
from core_architecture.wick.vertex import FIELDS, Vertex, conjugate, is_antiquark, vertex_of

MAX_TERMS = 1500  # before merging; past it, determinants take over
MINORS_FOR_A_TERM = 200  # which cost about the same
SINK, SOURCE, CURRENT = range(3)
Expression = tuple[Term | Determinant, ...]
"""A sum."""


class Channel(NamedTuple):
    """One sink operator, source operator and projector, and the supply of the lines between them."""

    sink: str
    source: str
    projector: str
    spin: str | None
    supply: Supply
    last_moves: bool = False
    """Whether the last field of each term of the source has a propagator of its own."""


class Component(NamedTuple):
    """weight sum_ab join[a, b] <O_a O'_b^dag>, with each operator as its monomials."""

    weight: float
    sinks: list[Vertex]
    sources: list[Vertex]
    join: Matrix


class Ends(NamedTuple):
    """The directions of the derivatives at the two ends of a line, and whether it starts on a moving field."""

    at_source: tuple[int, ...] = ()
    at_sink: tuple[int, ...] = ()
    moving: bool = False


PLAIN = Ends()


def two_point(channel: Channel) -> Expression:
    return _expand(channel, None, None)


def sequential_source(channel: Channel, opening: Opening, i: int | None = None, ends: Ends = PLAIN) -> Expression:
    """The source B of X = S B, where the correlator is sum K[a, b] L[a, b] for the line L that the current breaks.

    On a quark's line B = g5 conj(K), and the correlator is Tr[X^dag g5 G S]. On an antiquark's, B = g5 K and it is
    Tr[S^dag g5 G X]. With `i`, this is the share of that value in the mean over `gi`. It has the terms in which L
    has these `ends`.
    """
    return _expand(channel, opening, i, ends)


def ends_of(line: Line) -> Ends:
    source, sink = (line.end, line.start) if line.end.vertex == SOURCE else (line.start, line.end)
    return Ends(source.derivatives, sink.derivatives, source.moving)


def joined(diagram: Diagram) -> Line:
    """The line to the current and the one from it, as one."""
    (first,) = (line for line in diagram.lines if line.end.vertex == CURRENT)
    (second,) = (line for line in diagram.lines if line.start.vertex == CURRENT)
    return Line(second.flavour, first.start, second.end)


def line_of(field: str) -> Line:
    """The line between a field of the sink and its conjugate at the source."""
    sink, source = Slot(SINK, 0), Slot(SOURCE, 0)
    return Line(field[0], sink, source) if is_antiquark(field) else Line(field[0], source, sink)


def by_terms(component: Component, supply: Supply, opening: Opening | None, ends: Ends = PLAIN) -> Iterator[Term]:
    def supply_or_cut(line: Line) -> Route:
        if CURRENT not in (line.start.vertex, line.end.vertex):
            return supply(line)
        return Route(None, conjugate=line.start.vertex == CURRENT)  # both propagators end at the current

    on_quark = opening is not None and not is_antiquark(opening[0])
    for vertices in cut_products(component, opening):
        for diagram in diagrams(vertices, cut_edges(opening)):
            if opening and ends_of(joined(diagram)) != ends:
                continue
            term = term_of(vertices, diagram, supply_or_cut, component.join).scaled(component.weight)
            yield term.conj() if on_quark else term


def by_determinants(
    component: Component, supply: Supply, opening: Opening | None, most_minors: int = MAX_MINORS
) -> Iterator[Determinant]:
    weight, sinks, sources, join = component
    propagators = tuple(supply(line_of(field)).propagator for field in FIELDS)
    for determinant in determinants(sinks, sources, join, propagators, opening, most_minors):
        yield determinant.scaled(weight)


def components(channel: Channel, only: int | None = None) -> Iterator[Component]:
    """Tr[P <O Obar'>] has join = (gt P)^T. `gi` makes a mean over i, of which `only` picks one."""
    sink, source, projector, spin, _, last_moves = channel
    if spin:
        for i, j in itertools.product(range(3), repeat=2):
            half = G_MU[i] @ G_MU[j] / 3
            join = GT @ parse_spin(projector) @ (half if spin == "1/2" else (i == j) * ONE - half)
            yield Component(1, _vertices(sink, j), _vertices(source, i, last_moves), join.T)
        return
    averaged = only is not None or any(map(has_index, (sink, source, projector)))
    for i in [only] if only is not None else range(3 if averaged else 1):
        join = GT @ parse_spin(projector, i)
        yield Component(1 / 3 if averaged else 1, _vertices(sink, i), _vertices(source, i, last_moves), join.T)


@lru_cache(maxsize=4096)
def _expand(channel: Channel, opening: Opening | None, i: int | None, ends: Ends = PLAIN) -> Expression:
    parts = list(components(channel, i))
    products = itertools.chain(*(cut_products(part, opening) for part in parts))
    count = sum(count_diagrams(vertices, cut_edges(opening)) for vertices in products)
    nuclear = _is_nuclear(channel.sink) or _is_nuclear(channel.source)
    operators = parse_operator(channel.sink), parse_operator(channel.source)
    extended = channel.last_moves or any(operator.displaced or operator.has_derivative for operator in operators)
    if (nuclear or count > MAX_TERMS) and not extended:
        if ends != PLAIN:
            return ()
        limit = MAX_MINORS if count > MAX_TERMS else MINORS_FOR_A_TERM * count
        try:
            return tuple(itertools.chain(*(by_determinants(part, channel.supply, opening, limit) for part in parts)))
        except Refusal:
            if count > MAX_TERMS:
                raise
    if count > MAX_TERMS:
        raise Refusal(
            f"`{channel.sink}` has {count:,} Wick terms. With a line or a derivative the limit is {MAX_TERMS:,}.",
            "Use fewer quark fields, or a local operator.",
        )
    return tuple(merged(itertools.chain(*(by_terms(part, channel.supply, opening, ends) for part in parts))))


def cut_products(component: Component, opening: Opening | None) -> Iterator[list[Vertex]]:
    """The vertices SINK and SOURCE, and with an opening a CURRENT that has no tensor."""
    cuts = []
    if opening:
        at_sink, at_source = opening
        fields = (at_source, conjugate(at_sink)) if is_antiquark(at_sink) else (conjugate(at_sink), at_source)
        cuts.append(Vertex(1, fields))
    created = [source.adjoint() for source in component.sources]
    for sink, source in itertools.product(component.sinks, created):
        yield [sink, source, *cuts]


def cut_edges(opening: Opening | None) -> Edges:
    if opening is None:
        return connected_edges(2)
    first, last = (SINK, SOURCE) if is_antiquark(opening[0]) else (SOURCE, SINK)
    return connected_edges(2) | {(first, CURRENT), (CURRENT, last)}


def _vertices(text: str, i: int, last_moves: bool = False) -> list[Vertex]:
    vertices = list(map(vertex_of, parse_operator(text, i).terms))
    return [replace(vertex, moving=len(vertex.fields) - 1) for vertex in vertices] if last_moves else vertices


def _is_nuclear(text: str) -> bool:
    factors = itertools.chain(*(term.factors for term in parse_operator(text).terms))
    return any(isinstance(factor, Pair) for factor in factors)
