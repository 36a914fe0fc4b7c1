"""<O O'^dag> as a sum of products of networks, where each bracket is a vertex: a spin tensor times an elemental.

The networks are written as `runtime/networks.py` reads them. Each has one spelling, so that equal terms add up, and
those that cancel between u and d cost nothing.
"""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, reduce
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from core_architecture.plan.gamma import G_MU, GT, ONE
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.operators import MASS_OF, Baryon, Bilinear, Bracket, Momentum, Monomial, Singlet, is_open
from core_architecture.runtime import networks
from core_architecture.runtime.networks import OPEN, Sparse, Term
from core_architecture.wick.diagrams import Diagram, Line, all_edges, count_diagrams, diagrams
from core_architecture.wick.spin import snapped
from core_architecture.wick.terms import SAME
from core_architecture.wick.vertex import Vertex, conjugate

CLASSES = ("direct", "annihilation", "loops")


class Place(NamedTuple):
    """All of a vertex that its diagrams depend on."""

    fields: tuple[str, ...]
    at_source: bool
    open: bool


class Product(NamedTuple):
    """A monomial, with the name and the place of each vertex."""

    coefficient: complex
    names: tuple[str, ...]
    places: tuple[Place, ...]


End = tuple[str, int] | None
"""An operator with the i of its `gi`, or None for the vacuum."""


class Vertices:
    """Names each vertex as it is first met. Multiples share a name."""

    def __init__(self, momenta: Sequence[Momentum]) -> None:
        self.named: dict[str, networks.Vertex] = {}
        self._momenta = momenta
        self._names: dict[object, str] = {}
        self._products: dict[object, list[Product]] = {}

    def products(self, end: End, at_source: bool, on_a_site: bool = False) -> list[Product]:
        """At the source they are the conjugates. On a single site, each singlet is a vertex of its own."""
        if end is None:
            return [Product(1, (), ())]
        key = end, at_source, on_a_site
        if key not in self._products:
            products = [self._product(term, at_source, on_a_site) for term in parse_operator(*end).terms]
            self._products[key] = [product for product in products if product.coefficient]
        return self._products[key]

    def _product(self, term: Monomial, at_source: bool, on_a_site: bool) -> Product:
        groups = [(factor,) for factor in term.factors] if on_a_site else [term.factors]
        whole = Vertex(term.coefficient, term.fields)
        coefficient, names, places = (whole.adjoint() if at_source else whole).coefficient, [], []
        for bracket in term.brackets or [Bracket((0, 0, 0), factors) for factors in groups]:
            scale, name = self._name(
                bracket, self._momenta.index(bracket.momentum) if term.brackets else None, at_source
            )
            coefficient *= scale
            names.append(name)
            fields = tuple(map(conjugate, bracket.fields)) if at_source else bracket.fields
            places.append(Place(fields, at_source, any(map(is_open, bracket.factors))))
        return Product(coefficient, tuple(names), tuple(places))

    def _name(self, bracket: Bracket, momentum: int | None, at_source: bool) -> tuple[complex, str]:
        spin = _spin_tensor(bracket.factors)
        if at_source:
            spin = spin.conj()
            for slot in range(len(bracket.fields)):
                spin = np.moveaxis(np.tensordot(spin, GT, (slot, 0)), -1, slot)
        if not (entries := sparse(spin)):
            return 0, ""
        scale = next(iter(entries.values()))
        singlets = tuple(itertools.chain(*map(_singlets, bracket.factors)))
        key = singlets, momentum, at_source, (np.round(spin / scale, 12) + 0.0).tobytes()
        if key not in self._names:
            self._names[key] = f"{'B' if 'baryon' in singlets else 'M'}{len(self._names)}" + "'" * at_source
            self.named[self._names[key]] = networks.Vertex(singlets, momentum, sparse(spin / scale))
        return scale, self._names[key]


class Rows:
    """Collects the rows of a measurement. Those that differ only in their projector share their sums."""

    def __init__(self, terms: Callable[[End, End, Any], list[Term]]) -> None:
        """`terms(sink, source, choice)` gives the Wick terms."""
        self._terms, self._places = terms, dict[Hashable, int]()
        self.sums: list[list[Term]] = []
        self.rows: list[list[tuple[int, Sparse]]] = []

    def add(self, parts: Iterable[tuple[End, End, np.ndarray]], choice: Hashable = None) -> bool:
        """Whether the row has any term."""
        row = []
        for sink, source, closing in parts:
            key = _plain(sink), _plain(source), choice
            if key not in self._places:
                self._places[key] = len(self.sums)
                self.sums.append(self._terms(*key))
            if self.sums[self._places[key]] and closing.any():
                row.append((self._places[key], sparse(closing)))
        self.rows.append(row)
        return bool(row)

    def diagrams(self, vectors: int, vertices: Vertices) -> networks.Diagrams:
        return networks.Diagrams(vectors, vertices.named, self.sums, self.rows)


def closings(
    sink: str, source: str, projector: str | np.ndarray | None, spin: str | None
) -> Iterator[tuple[End, End, np.ndarray]]:
    """Tr[P <O Obar'>] = sum_ab (gt P)[b, a] <O_a O'_b^dag>. `gi` makes a mean over i, and `spin` a sum over i and j."""

    def closing(i: int, between: np.ndarray) -> np.ndarray:
        if projector is None:
            return np.ones((1, 1))
        return (GT @ (parse_spin(projector, i) if isinstance(projector, str) else projector) @ between).T

    for i, j in itertools.product(range(3), repeat=2):
        if spin:
            half = G_MU[i] @ G_MU[j] / 3
            yield (sink, j), (source, i), closing(0, half if spin == "1/2" else (i == j) * ONE - half)
        elif i == j and (has_index(sink) or has_index(source)):
            yield (sink, i), (source, i), closing(i, ONE) / 3
    if not (spin or has_index(sink) or has_index(source)):
        yield (sink, 0), (source, 0), closing(0, ONE)


def _plain(end: End) -> End:
    return end and (end[0], end[1] * has_index(end[0]))


def sparse(tensor: np.ndarray) -> Sparse:
    indices = np.argwhere(abs(tensor) > SAME * abs(tensor).max())
    return {"".join(map(str, index)): snapped(complex(tensor[tuple(index)])) for index in indices}


def _singlets(factor: Singlet) -> list[networks.Singlet]:
    if isinstance(factor, Bilinear):
        return [(factor.backward, factor.forward, factor.displaced)]
    return ["baryon"] * (len(factor.fields) // 3)


def _spin_tensor(factors: Sequence[Singlet]) -> np.ndarray:
    """An axis for each field, and last any open one."""
    tensors, fields, opened = [], 0, None
    for factor in factors:
        fields += len(factor.fields)
        if isinstance(factor, Bilinear):
            tensors.append(factor.spin)
        elif isinstance(factor, Baryon):
            tensors += [factor.inner, factor.outer.T if factor.component is None else factor.outer[factor.component]]
            opened = fields if factor.component is None else opened
        else:
            between = factor.left.outer.T @ factor.spin @ factor.right.outer
            tensors.append(np.einsum("ab,cf,de->abcdef", factor.left.inner, between, factor.right.inner))
    spin = np.asarray(reduce(np.multiply.outer, tensors), complex)
    return spin if opened is None else np.moveaxis(spin, opened, -1)


def wick_terms(
    sinks: Sequence[Product], sources: Sequence[Product], classes: Iterable[str], unannihilated: frozenset[str]
) -> list[Term]:
    """With a perambulator for every line, named after its mass."""
    terms = []
    for source, sink in itertools.product(sources, sinks):
        names, coefficient = sink.names + source.names, sink.coefficient * source.coefficient
        for kind, sign, parts in _spelt(sink.places + source.places, unannihilated):
            if kind in classes:
                own = [min(text.format(*(names[n] for n in order)) for order in orders) for text, orders in parts]
                terms.append((sign * coefficient, own))
    return added(terms)


def terms_from_a_site(sinks: Sequence[Product], sources: Sequence[Product]) -> list[Term]:
    """Every line joins the two ends. A bracket with its lines is one tensor, named as M0.dbar.u."""
    terms = []
    for source, sink in itertools.product(sources, sinks):
        blocks = [".".join([name, *place.fields]) for name, place in zip(sink.names, sink.places, strict=True)]
        for sign, text in _across(sink.places + source.places):
            terms.append((sign * sink.coefficient * source.coefficient, [text.format(*blocks, *source.names)]))
    return added(terms)


@cache
def _across(places: tuple[Place, ...]) -> list[tuple[int, str]]:
    edges = frozenset((a, b) for a, b in all_edges(len(places)) if places[a].at_source != places[b].at_source)
    found = []
    for diagram in diagrams(bare(places), edges):
        lines = zip(diagram.lines, ascii_lowercase, strict=False)
        letters = {slot[:2]: letter for line, letter in lines for slot in (line.start, line.end)}
        found.append((diagram.sign, " ".join(_word(places, n, letters) for n in range(len(places)))))
    return found


def _word(places: Sequence[Place], n: int, letters: Mapping[Any, str]) -> str:
    """A vertex, with a gap for its name."""
    fields, at_source, is_baryon = places[n]
    return f"{{}}[{''.join(letters[n, field] for field in range(len(fields)))}{OPEN[at_source] * is_baryon}]"


def added(terms: Iterable[Term]) -> list[Term]:
    shares = defaultdict(list)
    for coefficient, parts in terms:
        shares[tuple(sorted(parts))].append(coefficient)
    return [(snapped(complex(sum(c))), parts) for parts, c in shares.items() if abs(sum(c)) > SAME * max(map(abs, c))]


def bare(places: Sequence[Place]) -> list[Vertex]:
    return [Vertex(1, place.fields) for place in places]


_Spelling = tuple[str, list[list[int]]]
"""A connected network with a gap for each vertex's name, and each order of the vertices that fits it."""


@cache
def _spelt(places: tuple[Place, ...], unannihilated: frozenset[str]) -> list[tuple[str, int, list[_Spelling]]]:
    """Each diagram's class, sign and connected parts."""
    found = []
    for diagram in diagrams(bare(places), all_edges(len(places))):
        within = [
            line for line in diagram.lines if places[line.start.vertex].at_source == places[line.end.vertex].at_source
        ]
        if not any(line.flavour in unannihilated for line in within):
            kind = CLASSES[bool(within) + any(line.start.vertex == line.end.vertex for line in within)]
            found.append((kind, diagram.sign, list(_parts(places, diagram))))
    return found


def _parts(places: Sequence[Place], diagram: Diagram) -> Iterator[_Spelling]:
    lines = {slot[:2]: line for line in diagram.lines for slot in (line.start, line.end)}
    walks = defaultdict(list)
    for start in range(len(places)):
        text, order = _walk(places, lines, start)
        walks[min(order)].append(([places[n].at_source for n in order], text, order))
    for own in walks.values():
        ends, text, _ = min(own)
        yield text, [walk[2] for walk in own if walk[:2] == (ends, text)]


def _walk(places: Sequence[Place], lines: dict[tuple[int, int], Line], start: int) -> tuple[str, list[int]]:
    """The network that one vertex is part of, spelt in the order in which its lines reach the others."""
    order, letters, words = [start], defaultdict[object, str](iter(ascii_lowercase).__next__), []
    met: set[Line] = set()
    for n in order:  # grows
        slots = [(n, field) for field in range(len(places[n].fields))]
        words.append(_word(places, n, letters))
        for line in map(lines.__getitem__, slots):
            if line not in met:
                met.add(line)
                words.append(f"{MASS_OF[line.flavour]}[{letters[line.end[:2]]}{letters[line.start[:2]]}]")
                order += {line.start.vertex, line.end.vertex} - set(order)
    return " ".join(words), order


def count_terms(sinks: Sequence[Product], sources: Sequence[Product]) -> int:
    """Without listing them."""
    ends = (Counter(product.places for product in products).items() for products in (sinks, sources))
    total = 0
    for (sink, many), (source, others) in itertools.product(*ends):
        total += many * others * count_diagrams(bare(sink + source), all_edges(len(sink + source)))
    return total
