"""Several hadrons, entry by entry: any network along opt_einsum's path, and determinants by shared minors."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np
from opt_einsum import contract_path

from core_architecture.codegen.cuda.graph import MAX_PRODUCTS, Graph, TooLarge, Weighted
from core_architecture.wick.determinants import Determinant
from core_architecture.wick.terms import EPSILON, Route, Term

Tensor = dict[tuple[int, ...], Weighted]
"""The entries that are not zero. A constant's have no factors."""


def network_entries(graph: Graph, term: Term) -> Tensor:
    if len(term.epsilons) > 2:  # two baryons: known without the seconds that a trial takes
        raise TooLarge
    operands = [(indices, _propagator(graph, line)) for line, indices in term.lines]
    operands += [(indices, _constant(spin.matrix)) for spin, indices in term.spins]
    operands += [(indices, _constant(EPSILON)) for indices in term.epsilons]
    shapes = [(1000, 4, 4, 3, 3)] * len(term.lines) + [(4, 4)] * len(term.spins) + [(3, 3, 3)] * len(term.epsilons)
    for step in contract_path(term.subscripts, *shapes, shapes=True, optimize="dp")[0]:
        first, *others = [operands.pop(n) for n in sorted(step, reverse=True)]
        while others:
            second = others.pop()
            needed = term.open + "".join(indices for indices, _ in operands + others)
            first = _contracted(graph, first, second, needed)
        operands.append(first)
    ((indices, tensor),) = operands
    order = [indices.index(index) for index in term.open]
    return {tuple(key[n] for n in order): (term.coefficient * w, factors) for key, (w, factors) in tensor.items()}


def _propagator(graph: Graph, line: Route) -> Tensor:
    blocks = {(a, b): graph.block(*line, a, b) for a in range(4) for b in range(4)}
    return {
        (*spins, i, j): (1, (block._replace(offset=block.offset + 3 * i + j),))
        for spins, block in blocks.items()
        for i in range(3)
        for j in range(3)
    }


def _constant(array: np.ndarray) -> Tensor:
    return {tuple(key): (complex(array[tuple(key)]), ()) for key in np.argwhere(abs(array) > 1e-14).tolist()}


def _contracted(graph: Graph, left: tuple[str, Tensor], right: tuple[str, Tensor], needed: str) -> tuple[str, Tensor]:
    both = left[0] + right[0]
    kept = "".join(dict.fromkeys(index for index in both if index in needed))
    common = [index for index in left[0] if index in right[0]]
    partners = defaultdict(list)
    for key, entry in right[1].items():
        partners[tuple(key[right[0].index(index)] for index in common)].append((key, entry))
    if len(left[1]) * max(map(len, partners.values()), default=0) > MAX_PRODUCTS:
        raise TooLarge
    sums = defaultdict(list)
    for key, (weight, factors) in left[1].items():
        for other, (w, f) in partners[tuple(key[left[0].index(index)] for index in common)]:
            sums[tuple((key + other)[both.index(index)] for index in kept)].append((weight * w, factors + f))
    return kept, {key: total for key, products in sums.items() if (total := _summed(graph, products))}


def _summed(graph: Graph, products: Iterable[Weighted | None]) -> Weighted | None:
    """Of products that all have the same number of factors, two at most."""
    if not (present := list(filter(None, products))):
        return None
    if not present[0][1]:
        return sum(weight for weight, _ in present), ()
    return graph.add("Sum" if len(present[0][1]) == 1 else "Product", present)


def _times(weight: complex, *parts: Weighted | None) -> Weighted | None:
    if not (weight and all(parts)):
        return None
    present = list(filter(None, parts))
    return weight * complex(np.prod([w for w, _ in present])), tuple(value for _, values in present for value in values)


def determinant_entries(graph: Graph, determinant: Determinant) -> Tensor:
    sink, source = determinant.sink, determinant.source
    if len(sink.weights) * len(source.weights) > 4 * MAX_PRODUCTS:
        raise TooLarge
    propagators = [_propagator(graph, line) for line in determinant.lines]

    @cache
    def minor(kind: int, rows: tuple[int, ...], columns: tuple[int, ...]) -> Weighted | None:
        if len(rows) > 1:
            return _summed(
                graph,
                [
                    _times(
                        (-1) ** n, minor(kind, rows[:1], (c,)), minor(kind, rows[1:], columns[:n] + columns[n + 1 :])
                    )
                    for n, c in enumerate(columns)
                ],
            )
        (p, i), (q, j) = divmod(rows[0], 3), divmod(columns[0], 3)
        spins = np.outer(sink.bases[kind][p], source.bases[kind][q])
        return _summed(graph, [_times(w, propagators[kind][a, b, i, j]) for (a, b), w in np.ndenumerate(spins)])

    @cache
    def minors(count: int, left: int, right: int) -> Weighted | None:
        """The product over the first kinds of field, as two factors at most."""
        last = minor(count - 1, sink.monomials[count - 1][left], source.monomials[count - 1][right])
        return _times(1, _summed(graph, [minors(count - 1, left, right)]), last) if count > 1 else last

    sums = defaultdict(list)
    for (r, a, left, w), (s, b, right, v) in itertools.product(sink.weights, source.weights):
        if r == s:
            sums[a, b].append(_times(determinant.coefficient * w * v, minors(len(propagators), left, right)))
    totals: Tensor = {
        (*divmod(a, 3), *divmod(b, 3)): t for (a, b), terms in sums.items() if (t := _summed(graph, terms))
    }
    if sink.open_basis is None or source.open_basis is None:
        return {(): totals[0, 0, 0, 0]} if totals else {}
    _, half = _contracted(graph, ("piqj", totals), ("pa", _constant(sink.open_basis)), "iqja")
    _, whole = _contracted(graph, ("iqja", half), ("qb", _constant(source.open_basis)), "ijab")
    return {(a, b, i, j): entry for (i, j, a, b), entry in whole.items()}
