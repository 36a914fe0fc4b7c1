"""A diagram as a tensor network. A line that runs against its propagator is S(x, y) = g5 S(y, x)^dag g5."""

from collections.abc import Callable, Hashable, Sequence

from core_architecture.plan.gamma import G5, ONE, Matrix
from core_architecture.wick.diagrams import Diagram, Line, Slot
from core_architecture.wick.terms import Indices, Route, Term, network
from core_architecture.wick.vertex import OPEN, Vertex

Supply = Callable[[Line], Route]
"""Gives the propagator of a line, or refuses the line by name."""


def term_of(vertices: Sequence[Vertex], diagram: Diagram, supply: Supply, join: Matrix = ONE) -> Term:
    """`join` [first, second] closes the spins of two baryons.

    A vertex with no tensor marks a cut: its lines are left out, and their far ends keep their indices.
    """
    routes = [supply(line) for line in diagram.lines]
    turned: list[Slot] = []
    for line, route in zip(diagram.lines, routes, strict=True):
        turned += [line.start, line.end] * route.conjugate
    vertices = [
        vertex.times({slot.field: G5 for slot in turned if slot.vertex == n}) for n, vertex in enumerate(vertices)
    ]

    def indices(row: Slot, column: Slot) -> Indices:
        return row[:2], column[:2], _colour(vertices, *row[:2]), _colour(vertices, *column[:2])

    lines, loose = [], []
    for line, route in zip(diagram.lines, routes, strict=True):
        ends = (line.start, line.end) if route.conjugate else (line.end, line.start)
        on_tensors = [slot for slot in ends if vertices[slot.vertex].spins]
        if len(on_tensors) == 2:
            lines.append((route, indices(*ends)))
        else:
            loose += on_tensors

    coefficient: complex = diagram.sign
    for vertex in vertices:
        coefficient *= vertex.coefficient
    left_open = indices(*sorted(loose)) if loose else ()
    return network(coefficient, lines, _matrices(vertices, join), _epsilons(vertices), left_open)


def _colour(vertices: Sequence[Vertex], vertex: int, slot: int) -> Hashable:
    """The two slots of a bilinear take one label."""
    group = next(group for group in vertices[vertex].colours if slot in group)
    return "colour", vertex, group[0] if len(group) == 2 else slot


def _matrices(vertices: Sequence[Vertex], join: Matrix) -> list[tuple[Matrix, Hashable, Hashable]]:
    matrices: list[tuple[Matrix, Hashable, Hashable]] = []
    outer = []
    for n, vertex in enumerate(vertices):
        for matrix, row, column in vertex.spins:
            if row == OPEN:
                outer.append((matrix, (n, column)))
            else:
                matrices.append((matrix, (n, row), (n, column)))
    if outer:
        (first, left), (second, right) = outer
        matrices.append((first.T @ join @ second, left, right))
    return matrices


def _epsilons(vertices: Sequence[Vertex]) -> list[Indices]:
    epsilons = []
    for n, vertex in enumerate(vertices):
        for group in vertex.colours:
            if len(group) == 3:
                epsilons.append(tuple(_colour(vertices, n, slot) for slot in group))
    return epsilons
