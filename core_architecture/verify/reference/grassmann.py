"""Polynomials in a finite set of anticommuting fields, as antisymmetric tensors:  sum_I c_I f_I1 ... f_In,  I rising.

A polynomial has an array for each content, with a leading axis of places and then one of index sets for each species.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

Content = tuple[tuple[str, int], ...]
"""How many fields of each species, such as (("dbar", 1), ("u", 2))."""


class Part(NamedTuple):
    coefficients: np.ndarray
    size: float  # their norm, had nothing cancelled


Polynomial = dict[Content, Part]


@cache
def index_sets(dimension: int, n: int) -> np.ndarray:
    return np.array(list(itertools.combinations(range(dimension), n)), int).reshape(math.comb(dimension, n), n)


@cache
def _joining(dimension: int, m: int, n: int) -> sparse.csr_array:
    """f_I f_J = sum_K M[K, (I, J)] f_K"""
    left, right, joined = (index_sets(dimension, k) for k in (m, n, m + n))
    both = np.concatenate([np.repeat(left, len(right), axis=0), np.tile(right, (len(left), 1))], axis=1)
    signs = np.prod([np.sign(both[:, b] - both[:, a]) for a, b in itertools.combinations(range(m + n), 2)] or [[1]], 0)
    signs = np.broadcast_to(signs, len(both))
    (columns,) = signs.nonzero()
    digits = dimension ** np.arange(m + n)[::-1]
    rows = np.searchsorted(joined @ digits, np.sort(both[columns]) @ digits)
    return sparse.csr_array((signs[columns].astype(float), (rows, columns)), (len(joined), len(both)))


def total(terms: Iterable[tuple[complex, Polynomial]]) -> Polynomial:
    found: Polynomial = {}
    for weight, polynomial in terms:
        for content, part in polynomial.items():
            known = found.get(content, Part(np.zeros(1), 0.0))
            size = math.hypot(known.size, abs(weight) * part.size)
            found[content] = Part(known.coefficients + weight * part.coefficients, size)
    return found


def numbers(values: np.ndarray) -> Polynomial:
    """With no field: a number for each place."""
    return {(): Part(values, float(abs(values).max()))}


class Algebra:
    def __init__(self, dimension: int) -> None:
        """Each species has so many components."""
        self.dimension = dimension

    def ordered(self, groups: Sequence[tuple[str, int]], tensor: np.ndarray, size: float) -> Polynomial:
        """From a tensor [place, group, group, ...] whose species may repeat and stand in any order."""
        swaps = sum(m * n for (a, m), (b, n) in itertools.combinations(groups, 2) if a > b)
        order = sorted(range(len(groups)), key=lambda n: groups[n][0])
        tensor = tensor.transpose(0, *(n + 1 for n in order))
        content: list[tuple[str, int]] = []
        for species, n in (groups[at] for at in order):
            if content and content[-1][0] == species:
                m, axis = content.pop()[1], len(content) + 1
                pairs = np.moveaxis(tensor, (axis, axis + 1), (0, 1))
                joined = _joining(self.dimension, m, n) @ pairs.reshape(len(pairs) * pairs.shape[1], -1)
                tensor, n = np.moveaxis(joined.reshape(len(joined), *pairs.shape[2:]), 0, axis), m + n
            content.append((species, n))
        return {tuple(content): Part(-tensor if swaps % 2 else tensor, size)}

    def product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        """Place by place."""
        found = []
        for (first, a), (second, b) in itertools.product(left.items(), right.items()):
            x, y = a.coefficients, b.coefficients
            outer = x.reshape(len(x), -1, 1) * y.reshape(len(y), 1, -1)
            found.append(self.ordered(first + second, outer.reshape(x.shape + y.shape[1:]), a.size * b.size))
        return total((1, one) for one in found)

    def sum_of_products(self, products: Iterable[Sequence[Polynomial]]) -> Polynomial:
        """Summed over places too, which leaves one. The sum is taken within the last multiplication."""
        ends: dict[tuple[Content, Content], list[tuple[Part, Part]]] = defaultdict(list)
        for first, *others, last in products:
            for factor in others:
                first = self.product(first, factor)
            for (left, a), (right, b) in itertools.product(first.items(), last.items()):
                ends[left, right].append((a, b))
        found = []
        for (left, right), pairs in ends.items():
            x, y = (np.concatenate([part.coefficients for part in side]) for side in zip(*pairs, strict=True))
            size = math.hypot(*(a.size * b.size for a, b in pairs))
            found.append(self.ordered(left + right, np.tensordot(x, y, (0, 0))[None], size))
        return total((1, one) for one in found)

    def with_contractions(self, polynomial: Polynomial, lines: Mapping[str, np.ndarray], sign: int = 1) -> Polynomial:
        """exp(sign Delta), where Delta replaces one q_a qbar_b by lines[q][a, b], in every way.

        Wick's theorem says that a product is exp(Delta) of it, with no further contraction among its own fields.
        """
        found, term = [(1.0, polynomial)], polynomial
        while term := total((1, self._contracted(term, quark, lines)) for quark in annihilating(term, lines)):
            found.append((sign ** len(found) / math.factorial(len(found)), term))
        return total(found)

    def _contracted(self, polynomial: Polynomial, quark: str, lines: Mapping[str, np.ndarray]) -> Polynomial:
        found, line = [], lines[quark]
        for content, part in polynomial.items():
            if {quark, f"{quark}bar"} <= dict(content).keys():
                content, tensor = self._derivative(content, part.coefficients, quark)
                content, tensor = self._derivative(content, tensor, f"{quark}bar")
                tensor = np.tensordot(line.ravel(), tensor.reshape(line.size, -1, *tensor.shape[1:]), 1)
                found.append({content: Part(tensor, part.size * rms(line))})
        return total((1, one) for one in found)

    def _derivative(self, content: Content, tensor: np.ndarray, species: str) -> tuple[Content, np.ndarray]:
        """From the left. Each place becomes one for each component."""
        at = [name for name, _ in content].index(species)
        n, sign = content[at][1], (-1) ** sum(count for _, count in content[:at])
        sets = np.moveaxis(tensor, at + 1, 0)
        split = _joining(self.dimension, 1, n - 1).T @ sets.reshape(len(sets), -1)
        split = np.moveaxis(split.reshape(self.dimension, -1, *sets.shape[1:]), (2, 0, 1), (0, 1, at + 2))
        split = sign * split.reshape(-1, *split.shape[2:])
        if n == 1:
            return content[:at] + content[at + 1 :], split.squeeze(at + 1)
        return (*content[:at], (species, n - 1), *content[at + 1 :]), split


def annihilating(polynomial: Polynomial, quarks: Iterable[str]) -> list[str]:
    """Those that meet their antiquark in some term."""
    return [q for q in quarks if any({q, f"{q}bar"} <= dict(content).keys() for content in polynomial)]


def minors(matrix: np.ndarray, n: int) -> np.ndarray:
    """det matrix[I, J] for all sets of n indices, by Laplace's expansion along the first row."""
    if n == 1:
        return matrix
    sets, digits = index_sets(len(matrix), n), len(matrix) ** np.arange(n - 1)[::-1]
    smaller = index_sets(len(matrix), n - 1) @ digits
    without = [np.searchsorted(smaller, np.delete(sets, k, axis=1) @ digits) for k in range(n)]
    first, rest = matrix[sets[:, 0]], minors(matrix, n - 1)[without[0]]
    return np.sum([(-1) ** k * first[:, sets[:, k]] * rest[:, without[k]] for k in range(n)], axis=0)


def rms(values: np.ndarray) -> float:
    return float(np.linalg.norm(values)) / math.sqrt(values.size)
