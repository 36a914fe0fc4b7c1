"""A Wick term as a tensor network on each site x, in einsum's notation."""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from opt_einsum import contract_expression

from core_architecture.plan.gamma import Matrix
from core_architecture.wick.spin import IDENTITY, Spin, factored, snapped
from core_architecture.wick.vertex import parity

SAME = 1e-11  # two values on random propagators that differ by less than this are one polynomial
EPSILON = np.zeros((3, 3, 3))
for _order in itertools.permutations(range(3)):
    EPSILON[_order] = parity(list(_order))
_SPIN_LETTERS, _COLOUR_LETTERS = "abcdefghABCDEFGHIJKLMNOP", "ijklmnopqrstuvwyzQRSTUVW"
_SAMPLES = 3
Indices = tuple[Hashable, ...]
Propagator = Any
"""A field of 12 x 12 matrices, known here only by its hash and its repr."""


class Route(NamedTuple):
    """The propagator that serves a line. It is conjugated if the line runs against it."""

    propagator: Propagator
    conjugate: bool


@lru_cache(maxsize=1024)
def random_value(identity: object) -> np.ndarray:
    """[sample, 4, 4, 3, 3]. Two polynomials in the propagators that agree on these are the same polynomial."""
    generator = np.random.RandomState(zlib.crc32(repr(identity).encode()))
    return generator.standard_normal((_SAMPLES, 4, 4, 3, 3, 2)) @ [1, 1j] / np.sqrt(2)


@dataclass(frozen=True)
class Term:
    coefficient: complex
    lines: tuple[tuple[Route, str], ...]
    """Each with its four indices: sink spin, source spin, sink colour, source colour."""
    spins: tuple[tuple[Spin, str], ...]
    epsilons: tuple[str, ...]
    open: str
    """Empty, or the four indices that a sequential source keeps."""

    @property
    def subscripts(self) -> str:
        """For the operands in the order lines, spins, epsilons."""
        operands = [*(f"x{indices}" for _, indices in self.lines), *(indices for _, indices in self.spins)]
        return f"{','.join([*operands, *self.epsilons])}->x{self.open}"

    @property
    def propagators(self) -> list[Propagator]:
        return [line.propagator for line, _ in self.lines]

    def scaled(self, factor: complex) -> Term:
        return replace(self, coefficient=snapped(factor * self.coefficient))

    def conj(self) -> Term:
        coefficient, spins = self.coefficient.conjugate(), []
        for spin, indices in self.spins:
            scale, conjugated = factored(spin.matrix.conj())
            coefficient *= scale
            spins.append((conjugated, indices))
        lines = tuple((Route(S, not conjugate), indices) for (S, conjugate), indices in self.lines)
        return replace(self, coefficient=snapped(coefficient), lines=lines, spins=tuple(spins))

    def on(self, other: Callable[[Propagator], Propagator]) -> Term:
        """The same network of other propagators."""
        lines = tuple((Route(other(S), conjugate), indices) for (S, conjugate), indices in self.lines)
        return replace(self, lines=lines)

    def value(self, fields: Mapping[Propagator, np.ndarray]) -> np.ndarray:
        operands = [fields[S].conj() if conjugate else fields[S] for (S, conjugate), _ in self.lines]
        operands += [spin.matrix for spin, _ in self.spins] + [EPSILON] * len(self.epsilons)
        return self.coefficient * _planned(self.subscripts, *(operand.shape for operand in operands))(*operands)


@lru_cache(maxsize=8192)
def _planned(subscripts: str, *shapes: tuple[int, ...]) -> Any:
    return contract_expression(subscripts, *shapes, optimize="greedy")


def network(
    coefficient: complex,
    lines: Sequence[tuple[Route, Indices]],
    matrices: Iterable[tuple[Matrix, Hashable, Hashable]],
    epsilons: Iterable[Indices] = (),
    open_indices: Indices = (),
) -> Term:
    """Takes any labels for indices. Unit matrices go, and the scale of the others joins the coefficient."""
    alias: dict[Hashable, Hashable] = {}
    spins = []
    for matrix, row, column in matrices:
        scale, spin = factored(matrix)
        coefficient *= scale
        if spin == IDENTITY and not (row in open_indices and column in open_indices):
            alias[column] = row
        else:
            spins.append((spin, (row, column)))

    letters: dict[Hashable, str] = {}
    unused = iter(_SPIN_LETTERS), iter(_COLOUR_LETTERS)
    for indices in (open_indices, *(indices for _, indices in lines)):
        for position, label in enumerate(indices):
            if alias.get(label, label) not in letters:
                letters[alias.get(label, label)] = next(unused[position // 2])

    def spelt(indices: Indices) -> str:
        return "".join(letters[alias.get(label, label)] for label in indices)

    return Term(
        snapped(coefficient),
        tuple((line, spelt(indices)) for line, indices in lines),
        tuple((spin, spelt(indices)) for spin, indices in spins),
        tuple(map(spelt, epsilons)),
        spelt(open_indices),
    )


def ratio(value: np.ndarray, other: np.ndarray) -> complex | None:
    """The number r with value = r other, if there is one."""
    factor = np.vdot(other, value) / np.vdot(other, other)
    return snapped(complex(factor)) if abs(value - factor * other).max() <= SAME * abs(value).max() else None


def merged(terms: Iterable[Term]) -> list[Term]:
    """Adds up the terms that are multiples of each other, whatever symmetry makes them so, and drops zeros."""
    classes: dict[str, list[tuple[Term, np.ndarray, list[complex]]]] = {}
    order = []
    for term in terms:
        unit = replace(term, coefficient=1)
        value = unit.value({S: random_value(S) for S in term.propagators})
        if abs(value).max() < SAME:
            continue
        candidates = classes.setdefault(repr(sorted(repr(line) for line, _ in term.lines)), [])
        for _, known, shares in candidates:
            if (factor := ratio(value, known)) is not None:
                shares.append(factor * term.coefficient)
                break
        else:
            candidates.append((unit, value, [term.coefficient]))
            order.append(candidates[-1])
    return [unit.scaled(sum(shares)) for unit, _, shares in order if abs(sum(shares)) > SAME * max(map(abs, shares))]
