"""<O_sink (abar M b) O_source^dag> is a two-point function in which each line in turn becomes S M S."""

from collections.abc import Iterator
from functools import lru_cache

from core_architecture.errors import Refusal
from core_architecture.wick.determinants import Opening
from core_architecture.wick.diagrams import Diagram, Line, count_diagrams, diagrams
from core_architecture.wick.expansion import (
    CURRENT,
    MAX_TERMS,
    SOURCE,
    Channel,
    Component,
    components,
    cut_edges,
    cut_products,
    ends_of,
    joined,
)
from core_architecture.wick.networks import Supply, term_of
from core_architecture.wick.terms import Route, Term, merged


@lru_cache(maxsize=4096)
def through_current(channel: Channel, opening: Opening, i: int | None) -> tuple[Term, ...]:
    """In each term, the line S M S has its `Ends` in place of a propagator. An antiquark's is conjugated."""
    parts = list(components(channel, i))
    count = 0
    for part in parts:
        count += sum(count_diagrams(vertices, cut_edges(opening)) for vertices in cut_products(part, opening))
    if count > MAX_TERMS:
        raise Refusal(
            f"`{channel.sink}` has {count:,} Wick terms with the current. The limit is {MAX_TERMS:,}.",
            "Use a three-point function, which has no such limit.",
        )
    return tuple(merged(term for part in parts for term in _terms(part, channel.supply, opening)))


def _terms(component: Component, supply: Supply, opening: Opening) -> Iterator[Term]:
    for vertices in cut_products(component, opening):
        for diagram in diagrams(vertices, cut_edges(opening)):
            whole = [line for line in diagram.lines if CURRENT not in (line.start.vertex, line.end.vertex)]
            through = joined(diagram)

            def routed(line: Line, through: Line = through) -> Route:
                return Route(ends_of(line), line.end.vertex == SOURCE) if line is through else supply(line)

            term = term_of(vertices[:CURRENT], Diagram(diagram.sign, (*whole, through)), routed, component.join)
            yield term.scaled(component.weight)
