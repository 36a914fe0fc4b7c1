"""The overlap of two polynomials, as a sum of determinants:  <f_1 ... f_n (g_1 ... g_n)^dag> = det <f_i g_j^dag>.

No field meets another of its own operator, so this is the connected part. The determinant is a product over flavours.
These are cut into two halves, so that the sum over pairs of monomials becomes products of small, sparse matrices.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from core_architecture.verify.reference.polynomial import Polynomial, Species

Amplitudes = Callable[[Species], np.ndarray]  # <f g^dag> as [sink component, source component, site]

_CHUNK = 200_000  # complex numbers in an intermediate array


class Sector(NamedTuple):
    """The monomials that hold the same species."""

    species: tuple[Species, ...]
    components: np.ndarray  # [monomial, field]
    coefficients: np.ndarray  # [monomial, open spin]


def sectors(polynomial: Polynomial) -> list[Sector]:
    found = defaultdict(list)
    for fields, coefficient in polynomial.items():
        species, components = zip(*fields, strict=True)
        found[species].append((components, coefficient))
    return [Sector(species, *map(np.array, zip(*rows, strict=True))) for species, rows in found.items()]


def overlaps(sink: Polynomial, source: Polynomial) -> list[Overlap]:
    sources = {sector.species: sector for sector in sectors(source)}
    ends = ((sector, tuple(species.at_source for species in sector.species)) for sector in sectors(sink))
    return [Overlap(sector, sources[wanted]) for sector, wanted in ends if wanted in sources]


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and where each row is among them."""
    numbers = rows @ (rows.max(initial=11) + 1) ** np.arange(rows.shape[1])
    _, first, where = np.unique(numbers, return_index=True, return_inverse=True)
    return rows[first], where


class Minors:
    """The determinants for each set of rows with each set of columns, by Laplace's expansion along the first row."""

    def __init__(self, species: Sequence[Species], rows: np.ndarray, columns: np.ndarray) -> None:
        self.species, self.rows, self.columns = species, rows, columns
        if species:
            self.choices = sum(other.at_source == species[0].at_source for other in species)
            rest_rows, self.row_of = _distinct(rows[:, 1:])
            rest_columns, where = _distinct(np.concatenate([np.delete(columns, n, 1) for n in range(self.choices)]))
            self.column_of = where.reshape(self.choices, -1)
            self.rest = Minors(species[1:], rest_rows, rest_columns)

    def __call__(self, amplitudes: Amplitudes, sites: slice) -> np.ndarray:
        """[row set, column set, site]"""
        if not self.species:
            return np.ones((1, 1, 1))
        first = amplitudes(self.species[0])[self.rows[:, 0], :, sites]
        rest = self.rest(amplitudes, sites)[self.row_of]
        total = first.take(self.columns[:, 0], axis=1) * rest.take(self.column_of[0], axis=1)
        for n in range(1, self.choices):
            term = (first * (-1) ** n).take(self.columns[:, n], axis=1)
            term *= rest.take(self.column_of[n], axis=1)
            total += term
        return total


class Overlap:
    def __init__(self, sink: Sector, source: Sector) -> None:
        self.sink, self.source = sink, source
        flavours = sorted(set(source.species))
        cuts = (chosen for n in range(len(flavours)) for chosen in itertools.combinations(flavours[1:], n))
        halves = min((self._halves(chosen) for chosen in cuts), key=self._cost)
        self.chunk = max(1, _CHUNK // self._cost(halves))

        (left_rows, right_rows), self.sink_matrix = self._split(sink, halves, 0)
        (left_columns, right_columns), self.source_matrix = self._split(source, halves, 1)
        self.left = Minors([sink.species[n] for n in halves[0]], left_rows, left_columns)
        self.right = Minors([sink.species[n] for n in halves[1]], right_rows, right_columns)

    def __call__(self, amplitudes: Amplitudes) -> np.ndarray:
        """[sink spin, source spin, site]"""
        parts = []
        for start in range(0, amplitudes(self.sink.species[0]).shape[-1], self.chunk):
            sites = slice(start, start + self.chunk)
            left, right = self.left(amplitudes, sites), self.right(amplitudes, sites).swapaxes(0, 1)
            columns, rows = left.shape[1], right.shape[1]
            left = (self.sink_matrix @ left.reshape(len(left), -1)).reshape(-1, rows, columns, left.shape[2])
            right = (self.source_matrix.conj() @ right.reshape(len(right), -1)).reshape(
                -1, columns, rows, right.shape[2]
            )
            parts.append(np.einsum("akjs,bjks->abs", left, right, optimize=True))
        return np.concatenate(parts, axis=-1)

    def size(self, amplitudes: Amplitudes) -> np.ndarray:
        """What the result would roughly be at each site if its terms had random signs."""
        size = np.linalg.norm(self.sink.coefficients) * np.linalg.norm(self.source.coefficients)
        for species in dict.fromkeys(self.sink.species):
            fields = [n for n, other in enumerate(self.sink.species) if other == species]
            rows, columns = (np.unique(end.components[:, fields]) for end in (self.sink, self.source))
            used = amplitudes(species)[np.ix_(rows, columns)]
            size = size * (used.real**2 + used.imag**2).mean(axis=(0, 1)) ** (len(fields) / 2)
        return np.asarray(size)

    def _halves(self, second: Sequence[Species]) -> list[list[int]]:
        return [[n for n, s in enumerate(self.source.species) if (s in second) == side] for side in (False, True)]

    def _cost(self, halves: list[list[int]]) -> int:
        rows, columns = ([len(_distinct(end.components[:, h])[0]) for h in halves] for end in (self.sink, self.source))
        return sum(rows) * sum(columns)

    @staticmethod
    def _split(sector: Sector, halves: list[list[int]], summed: int) -> tuple[list[np.ndarray], sparse.csr_array]:
        """The distinct halves of the monomials, and the coefficients as [(open spin, other half), summed half]."""
        distinct, where = zip(*(_distinct(sector.components[:, half]) for half in halves), strict=True)
        monomial, spin = sector.coefficients.nonzero()
        others = len(distinct[1 - summed])
        places = spin * others + where[1 - summed][monomial], where[summed][monomial]
        shape = sector.coefficients.shape[1] * others, len(distinct[summed])
        return list(distinct), sparse.csr_array((sector.coefficients[monomial, spin], places), shape)
