"""<V_1 .. V_n> = sum over diagrams of (sign) prod over lines of <q(end) qbar(start)>"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from core_architecture.plan.operators import MASS_OF
from core_architecture.wick.vertex import Vertex, parity

Edges = frozenset[tuple[int, int]]
"""From which vertex to which a line may run."""


class Slot(NamedTuple):
    """One quark field of one vertex."""

    vertex: int
    field: int
    displaced: bool = False
    derivatives: tuple[int, ...] = ()
    moving: bool = False


class Line(NamedTuple):
    """S(end, start), from an antiquark field to a quark field."""

    flavour: str
    start: Slot
    end: Slot


class Diagram(NamedTuple):
    sign: int
    lines: tuple[Line, ...]


def all_edges(vertices: int) -> Edges:
    return frozenset(itertools.product(range(vertices), range(vertices)))


def connected_edges(vertices: int) -> Edges:
    """No line ends where it starts."""
    return frozenset(itertools.permutations(range(vertices), 2))


def diagrams(vertices: Sequence[Vertex], edges: Edges) -> Iterator[Diagram]:
    """The vertices stand in the order of the operators' product."""
    if not count_diagrams(vertices, edges):
        return
    offsets = [0, *itertools.accumulate(len(vertex.fields) for vertex in vertices)]
    by_flavour = [
        list(_pairings(flavour, _slots(vertices, f"{flavour}bar"), _slots(vertices, flavour), edges))
        for flavour in MASS_OF
    ]
    for choice in itertools.product(*by_flavour):
        lines = sorted(itertools.chain(*choice), key=lambda line: min(line.start, line.end))
        paired = itertools.chain(*((line.end, line.start) for line in lines))
        sign = parity([offsets[slot.vertex] + slot.field for slot in paired])
        yield Diagram(sign, tuple(lines))


def count_diagrams(vertices: Sequence[Vertex], edges: Edges) -> int:
    """Without listing them, which a nucleus would not allow."""

    def places(field: str) -> tuple[int, ...]:
        return tuple(vertex.fields.count(field) for vertex in vertices)

    return math.prod(_count(places(f"{flavour}bar"), places(flavour), edges) for flavour in MASS_OF)


def _slots(vertices: Sequence[Vertex], field: str) -> list[Slot]:
    slots = []
    for n, vertex in enumerate(vertices):
        for k in vertex.slots(field):
            slots.append(Slot(n, k, k in vertex.displaced, dict(vertex.derivatives).get(k, ()), k == vertex.moving))
    return slots


def _pairings(flavour: str, starts: list[Slot], ends: list[Slot], edges: Edges) -> Iterator[tuple[Line, ...]]:
    if not ends:
        yield ()
        return
    for n, start in enumerate(starts):
        if (start.vertex, ends[0].vertex) in edges:
            for others in _pairings(flavour, starts[:n] + starts[n + 1 :], ends[1:], edges):
                yield Line(flavour, start, ends[0]), *others


@cache
def _count(starts: tuple[int, ...], ends: tuple[int, ...], edges: Edges) -> int:
    """Of one flavour's pairings, from how many antiquarks and quarks each vertex has."""
    if not any(ends):
        return int(not any(starts))
    end = next(vertex for vertex, quarks in enumerate(ends) if quarks)
    total = 0
    for start, antiquarks in enumerate(starts):
        if antiquarks and (start, end) in edges:
            total += antiquarks * _count(_one_less(starts, start), _one_less(ends, end), edges)
    return total


def _one_less(counts: tuple[int, ...], vertex: int) -> tuple[int, ...]:
    return tuple(count - (n == vertex) for n, count in enumerate(counts))
