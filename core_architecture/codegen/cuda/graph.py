"""The arithmetic on one site, as weighted sums of products of numbers or of 3 x 3 colour matrices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from core_architecture.wick.spin import NEGLIGIBLE, snapped
from core_architecture.wick.terms import Propagator

MAX_PRODUCTS = 40_000  # in one kernel's table
MAX_SUM = 32  # a longer sum is shared among threads
SIZES = {"Input": 144, "Sum": 1, "Product": 1, "Trace": 1, "Singlet": 1, "Blend": 9, "Diquark": 9}
"""The numbers that each operation gives. kernels.cu defines them."""


class TooLarge(Exception):
    """It does not fit one kernel."""


class Value(NamedTuple):
    """A number, or the colour matrix that starts there."""

    node: int
    offset: int = 0
    conjugate: bool = False


Weighted = tuple[complex, tuple[Value, ...]]
"""A product, with its weight."""


class Node(NamedTuple):
    operation: str
    products: tuple[Weighted, ...]


class Graph:
    """Holds each sum once, up to a factor, so that all terms, rows and measurements share it."""

    def __init__(self, inputs: list[Propagator]) -> None:
        self.inputs = inputs
        self.nodes = [Node("Input", ()) for _ in inputs]
        self._known: dict[Node, int] = {}
        self._products = 0

    def block(self, S: Propagator, conjugate: bool, a: int, b: int) -> Value:
        return Value(self.inputs.index(S), 9 * (4 * a + b), conjugate)

    def add(self, operation: str, products: Iterable[Weighted]) -> Weighted | None:
        """The sum, as a weight times one value, or None if it is zero. Every operation is symmetric in its factors."""
        weights: dict[tuple[Value, ...], complex] = defaultdict(complex)
        largest = 0.0
        for weight, factors in products:
            weights[tuple(sorted(factors))] += weight
            largest = max(largest, abs(weight))
        kept = [
            (weights[factors], factors) for factors in sorted(weights) if abs(weights[factors]) > NEGLIGIBLE * largest
        ]
        if not kept:
            return None
        if len(kept) == 1 and operation in ("Sum", "Blend"):
            return kept[0]
        if len(kept) > MAX_SUM:
            parts = [self.add(operation, kept[n : n + MAX_SUM // 2]) for n in range(0, len(kept), MAX_SUM // 2)]
            return self.add("Sum" if SIZES[operation] == 1 else "Blend", filter(None, parts))
        scale = kept[0][0]
        return scale, (self._value(Node(operation, tuple((snapped(w / scale), f) for w, f in kept))),)

    def stored(self, operation: str, weighted: Weighted) -> Value:
        """With its weight and any conjugation carried out, by a Sum or a Blend."""
        weight, (value,) = weighted
        return value if weight == 1 and not value.conjugate else self._value(Node(operation, (weighted,)))

    def _value(self, node: Node) -> Value:
        if node not in self._known:
            self._products += len(node.products)
            if self._products > MAX_PRODUCTS:
                raise TooLarge
            self._known[node] = len(self.nodes)
            self.nodes.append(node)
        return Value(self._known[node])
