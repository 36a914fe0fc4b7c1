"""All Wick terms at once: with O = sum_I w_I psi_I in ordered components, <O O'^dag> = sum_IJ w_I v_J det S[I, J].

Each kind of field is first reduced to the spin subspace that its operator uses. That keeps the sum short, and the
cancellations that Pauli's principle brings happen here, exactly, and not between large numbers on the lattice.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.gamma import G5, GT, ONE, Matrix
from core_architecture.wick.spin import NEGLIGIBLE, row_basis, snapped
from core_architecture.wick.terms import Propagator, Route
from core_architecture.wick.vertex import FIELDS, OPEN, Vertex, is_antiquark, parity

MAX_PRODUCTS = 1_000_000  # in one step of an operator's expansion
MAX_MINORS = 60_000  # pairs of monomials, on each site
_SIZE = 12  # a monomial is a set of bits: 12 (kind of field) + 3 (spin) + colour
Polynomial = dict[tuple[int, int], complex]  # by (r, monomial)
Opening = tuple[str, str]
"""The sink's field and the source's, as written, that a current joins."""


@dataclass(frozen=True, eq=False)
class End:
    """As `runtime.algebra.End`."""

    bases: tuple[np.ndarray, ...]
    monomials: tuple[tuple[tuple[int, ...], ...], ...]
    weights: tuple[tuple[int, int, int, complex], ...]
    open_basis: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Determinant:
    coefficient: complex
    lines: tuple[Route, ...]
    sink: End
    source: End

    @property
    def propagators(self) -> list[Propagator]:
        return [line.propagator for line in self.lines]

    @property
    def minors(self) -> int:
        return len(self.sink.monomials[0]) * len(self.source.monomials[0])

    def scaled(self, factor: complex) -> Determinant:
        return replace(self, coefficient=snapped(factor * self.coefficient))

    def on(self, other: Callable[[Propagator], Propagator]) -> Determinant:
        """The same sum over other propagators."""
        return replace(self, lines=tuple(Route(other(S), conjugate) for S, conjugate in self.lines))


def determinants(
    sinks: Sequence[Vertex],
    sources: Sequence[Vertex],
    join: Matrix,
    propagators: tuple[Propagator, ...],
    opening: Opening | None,
    most_minors: int = MAX_MINORS,
) -> Iterator[Determinant]:
    """One for each content of fields that the ends share. `propagators` has one for each of FIELDS.

    A quark's line is S gt, and an antiquark's g5 conj(S) gt g5. With an opening, this is a sequential source.
    """
    sinks = [_folded(vertex, ONE, G5) for vertex in sinks]
    sources = [_folded(vertex.conj(), GT, G5 @ GT) for vertex in sources]
    at_sink, at_source = opening or (None, None)
    conjugate = at_sink is not None and not is_antiquark(at_sink)
    if conjugate:
        sinks, sources, join = [v.conj() for v in sinks], [v.conj() for v in sources], join.conj()
    if not join.any():
        return
    # join = sum_r left[:, r] right[r, :], so that only the spins which it lets through are kept.
    right, pivots = row_basis(join)
    left, rank = np.zeros((4, 4), complex), len(pivots)
    left[:, :rank] = join[:, pivots]
    outer = left, np.vstack([right, np.zeros((4 - rank, 4))]).T
    for content in dict.fromkeys(_spectators(vertex, at_sink) for vertex in sinks):
        groups = [
            [vertex.times({OPEN: matrix}) for vertex in vertices if _spectators(vertex, field) == content]
            for vertices, field, matrix in zip((sinks, sources), (at_sink, at_source), outer, strict=True)
        ]
        if min(content) < 0 or not groups[1]:
            continue
        sink, source = _end(groups[0], content, at_sink, G5), _end(groups[1], content, at_source, ONE)
        if sink.weights and source.weights:
            kinds = [k for k, count in enumerate(content) if count]
            lines = tuple(Route(propagators[k], is_antiquark(FIELDS[k]) != conjugate) for k in kinds)
            determinant = Determinant(1, lines, sink, source)
            _bound(determinant.minors, most_minors)
            yield determinant


def _folded(vertex: Vertex, quark: Matrix, antiquark: Matrix) -> Vertex:
    """With the lines' own gamma matrices, so that each slot meets a bare S or conj(S)."""
    return vertex.times({slot: antiquark if is_antiquark(f) else quark for slot, f in enumerate(vertex.fields)})


def _spectators(vertex: Vertex, field: str | None) -> tuple[int, ...]:
    """How many of each of FIELDS are left without this one; -1 if it is missing."""
    return tuple(vertex.fields.count(name) - (name == field) for name in FIELDS)


def _bound(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(
            f"Its operators expand into {size:,} products of quark components, past the limit of {limit:,}.",
            "Keep each quark's upper components only, as in (u C g5 P+ d) P+ u.",
        )


def _end(vertices: list[Vertex], content: tuple[int, ...], opened: str | None, open_matrix: Matrix) -> End:
    used = defaultdict(list)
    for vertex in vertices:
        for matrix, row, column in vertex.spins:
            used[vertex.fields[column]].append(matrix)
            if row != OPEN:
                used[vertex.fields[row]].append(matrix.T)
    subspaces = {field: row_basis(np.vstack(matrices)) for field, matrices in used.items()}

    total: Polynomial = defaultdict(complex)
    for vertex in vertices:
        for key, weight in _expanded(vertex, {field: pivots for field, (_, pivots) in subspaces.items()}).items():
            total[key] += weight
    floor = NEGLIGIBLE * max(map(abs, total.values()), default=0)

    monomials: dict[int, int] = {}
    weights = []
    for (r, monomial), weight in sorted(total.items()):
        for component, rest, sign in _without_one(monomial, opened) if abs(weight) > floor else ():
            weights.append((r, component, monomials.setdefault(rest, len(monomials)), snapped(sign * weight)))
    kinds = [k for k, count in enumerate(content) if count]
    return End(
        tuple(subspaces[FIELDS[k]][0] for k in kinds),
        tuple(tuple(_components(monomial, k) for monomial in monomials) for k in kinds),
        tuple(weights),
        subspaces[opened][0] @ open_matrix if opened else None,
    )


def _components(monomial: int, kind: int) -> tuple[int, ...]:
    return tuple(n for n in range(_SIZE) if monomial >> (_SIZE * kind + n) & 1)


def _without_one(monomial: int, field: str | None) -> Iterator[tuple[int, int, int]]:
    """Each component of the field, the monomial without it, and the sign of moving it to the front."""
    if field is None:
        yield 0, monomial, 1
        return
    for component in _components(monomial, FIELDS.index(field)):
        bit = 1 << (_SIZE * FIELDS.index(field) + component)
        yield component, monomial ^ bit, (-1) ** (monomial & (bit - 1)).bit_count()


def _expanded(vertex: Vertex, pivots: dict[str, list[int]]) -> Polynomial:
    """Multiplies out the singlets from left to right. Each ends where no spin matrix reaches further."""
    product: Polynomial = {(0, 0): vertex.coefficient}
    start = 0
    for stop in sorted(group[-1] + 1 for group in vertex.colours):
        if not any(0 <= row < stop <= column for _, row, column in vertex.spins):
            product = _times(product, _singlet(vertex, range(start, stop), pivots))
            start = stop
    return product


def _singlet(vertex: Vertex, slots: range, pivots: dict[str, list[int]]) -> Polynomial:
    """Each factor below lists its entries that are not zero, as (what it adds to each slot's bit, its value)."""
    factors: list[list[tuple[dict[int, int], complex]]] = []
    for matrix, row, column in vertex.spins:
        if column in slots:
            reduced = matrix[:, pivots[vertex.fields[column]]][slice(4) if row == OPEN else pivots[vertex.fields[row]]]
            entries = np.argwhere(abs(reduced) > NEGLIGIBLE * abs(matrix).max()).tolist()
            factors.append([({row: 3 * a, column: 3 * b}, complex(reduced[a, b])) for a, b in entries])
    for group in vertex.colours:
        if group[0] in slots:
            colours = itertools.permutations(range(3)) if len(group) == 3 else [(c, c) for c in range(3)]
            factors.append([(dict(zip(group, c, strict=True)), parity(list(c))) for c in colours])

    polynomial: Polynomial = defaultdict(complex)
    for choice in itertools.product(*factors):
        bits, weight = {OPEN: 0} | {slot: _SIZE * FIELDS.index(vertex.fields[slot]) for slot in slots}, 1 + 0j
        for offsets, value in choice:
            weight *= value
            for slot, offset in offsets.items():
                bits[slot] += offset
        r, *order = bits.values()
        if len(set(order)) == len(order):
            polynomial[r // 3, sum(1 << bit for bit in order)] += parity(order) * weight
    return {key: weight for key, weight in polynomial.items() if weight}


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    _bound(len(left) * len(right), MAX_PRODUCTS)
    product: Polynomial = defaultdict(complex)
    for (s, second), v in right.items():
        # The bits above an odd number of `second`'s: each of those in `first` costs a sign to sort.
        odd = 0
        for bit in range(second.bit_length()):
            odd ^= -(2 << bit) if second >> bit & 1 else 0
        for (r, first), w in left.items():
            if not first & second:
                product[r + s, first | second] += -w * v if (first & odd).bit_count() % 2 else w * v
    return {key: weight for key, weight in product.items() if weight}
