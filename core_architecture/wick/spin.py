"""Constant spin matrices, as sums of the sixteen gamma(n)."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core_architecture.plan.gamma import GAMMAS, Matrix

NEGLIGIBLE = 1e-13
_BASIS = np.array(GAMMAS)


@lru_cache(4096)
def snapped(number: complex) -> complex:
    """Takes the rounding out of a number that is plainly a simple fraction, or real, or imaginary."""
    parts = []
    for part in (number.real, number.imag):
        simple = float(Fraction(part).limit_denominator(360))
        parts.append(simple if abs(simple - part) <= NEGLIGIBLE * abs(number) else part)
    return complex(*parts)


class Spin(NamedTuple):
    """sum_n c_n gamma(n), scaled so that its first largest coefficient is 1."""

    parts: tuple[tuple[int, complex], ...]

    @property
    def matrix(self) -> Matrix:
        return sum((c * GAMMAS[n] for n, c in self.parts), np.zeros((4, 4), complex))


IDENTITY = Spin(((0, 1),))


def factored(matrix: Matrix) -> tuple[complex, Spin]:
    """The matrix as a number times a Spin."""
    coefficients = np.einsum("nab,ab->n", _BASIS.conj(), matrix) / 4
    sizes = abs(coefficients)
    scale = complex(coefficients[np.argmax(sizes >= (1 - 1e-9) * sizes.max())])
    kept = np.flatnonzero(sizes > NEGLIGIBLE * sizes.max())
    return scale, Spin(tuple((int(n), snapped(coefficients[n] / scale)) for n in kept))


def row_basis(vectors: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Rows R that span the vectors, and pivots with v = v[pivots] @ R for each: the reduced row echelon form."""
    rest, rows, pivots = np.array(vectors, complex), np.zeros((0, vectors.shape[1]), complex), []
    floor = NEGLIGIBLE * abs(rest).max()
    for column in range(rest.shape[1]):
        best = rest[np.argmax(abs(rest[:, column]))]
        if abs(best[column]) > floor:
            row = best / best[column]
            rest = rest - np.outer(rest[:, column], row)
            rows = np.vstack([rows - np.outer(rows[:, column], row), row])
            pivots.append(column)
    return np.where(abs(rows) > NEGLIGIBLE, rows, 0), pivots
