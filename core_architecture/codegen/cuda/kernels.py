"""The kernels of a pass: one if it fits in shared memory, or else several whose results add up."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from core_architecture.codegen.cuda.colour import colour_operation, colour_sums
from core_architecture.codegen.cuda.entries import determinant_entries, network_entries
from core_architecture.codegen.cuda.graph import Graph, TooLarge, Value, Weighted
from core_architecture.codegen.cuda.layout import Layout, lay_out
from core_architecture.graph.contractions import Contraction
from core_architecture.wick.determinants import Determinant
from core_architecture.wick.terms import Route, Term

MAX_HALVINGS = 4


class Summand(NamedTuple):
    row: int
    """Counted through all the pass's contractions."""
    part: Term | Determinant


@dataclass(frozen=True)
class Kernel:
    graph: Graph
    layout: Layout
    results: dict[int, Value]
    """By row, or for a sequential source by the place in a site's 144 numbers."""

    @property
    def order(self) -> list[int]:
        """The nodes, as the kernel's table lists them."""
        return [n for operations in self.layout.rounds for nodes in operations.values() for n in nodes]

    def operand(self, value: Value, names: list[str]) -> str:
        text = str(self.layout.place(value))
        if value.node < len(names):
            block, entry = divmod(value.offset, 9)
            text = f"AT({names[value.node]}, {block // 4}, {block % 4}, {entry})"
        return "~" * value.conjugate + text


def kernels_of(contractions: list[Contraction]) -> list[Kernel]:
    """Empty if a pass is too large for kernels, and so is left to einsum."""
    rows = [expression for contraction in contractions for _, expression in contraction.rows]
    try:
        summands = [Summand(row, part) for row, expression in enumerate(rows) for part in expression]
        return _fitted(summands, contractions[0].place == "source", MAX_HALVINGS)
    except TooLarge:
        return []


def column_products() -> Kernel:
    """That of runtime.bilinears.column_products, with a row for each value of the open indices."""
    graph = Graph(["left", "right"])
    term = Term(1, ((Route("left", True), "abij"), (Route("right", False), "cbij")), (), (), open="acbj")
    entries = network_entries(graph, term)
    results = {row: graph.stored("Sum", entries[indices]) for row, indices in enumerate(sorted(entries))}
    return Kernel(graph, lay_out(graph, list(results.values())), results)


def _fitted(summands: list[Summand], is_source: bool, halvings: int) -> list[Kernel]:
    try:
        graph = Graph(list(dict.fromkeys(S for _, part in summands for S in part.propagators)))
        results = _source(graph, [part for _, part in summands]) if is_source else _rows(graph, summands)
        return [Kernel(graph, lay_out(graph, list(results.values())), results)] if results else []
    except TooLarge:
        if len(summands) == 1 or not halvings:
            raise
    middle = len(summands) // 2
    return [
        kernel for half in (summands[:middle], summands[middle:]) for kernel in _fitted(half, is_source, halvings - 1)
    ]


def _in_colour(part: Term | Determinant) -> bool:
    return isinstance(part, Term) and colour_operation(part) is not None


def _summands(graph: Graph, part: Term | Determinant, in_colour: bool) -> list[tuple[tuple[int, ...], Weighted]]:
    if isinstance(part, Determinant):
        return list(determinant_entries(graph, part).items())
    return list(colour_sums(graph, part) if in_colour else network_entries(graph, part).items())


def _rows(graph: Graph, summands: list[Summand]) -> dict[int, Value]:
    sums: dict[int, list[Weighted]] = defaultdict(list)
    for row, part in summands:
        sums[row] += [weighted for _, weighted in _summands(graph, part, _in_colour(part))]
    totals = {row: graph.add("Sum", products) for row, products in sums.items()}
    return {row: graph.stored("Sum", total) for row, total in totals.items() if total}


def _source(graph: Graph, parts: list[Term | Determinant]) -> dict[int, Value]:
    in_colour = all(map(_in_colour, parts))
    operation, sums = "Blend" if in_colour else "Sum", defaultdict(list)
    for key, weighted in itertools.chain.from_iterable(_summands(graph, part, in_colour) for part in parts):
        sums[sum(index * stride for index, stride in zip(key, (36, 9, 3, 1), strict=False))].append(weighted)
    totals = {place: graph.add(operation, products) for place, products in sums.items()}
    values = {place: graph.stored(operation, total) for place, total in totals.items() if total}
    entries = range(9 if in_colour else 1)
    return {place + n: value._replace(offset=value.offset + n) for place, value in values.items() for n in entries}
