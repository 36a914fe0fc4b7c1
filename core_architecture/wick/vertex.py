"""One monomial of an operator as a constant tensor, with a slot for each of its quark fields."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core_architecture.plan.gamma import GT, ONE, Matrix
from core_architecture.plan.operators import MASS_OF, Baryon, Bilinear, Monomial

FIELDS = (*MASS_OF, *(f"{flavour}bar" for flavour in MASS_OF))
OPEN = -1  # in place of a slot: a baryon's own spin index


def is_antiquark(field: str) -> bool:
    return field.endswith("bar")


def conjugate(field: str) -> str:
    return field[0] if is_antiquark(field) else f"{field}bar"


@dataclass(frozen=True, eq=False)
class Vertex:
    coefficient: complex
    fields: tuple[str, ...]
    spins: tuple[tuple[Matrix, int, int], ...] = ()
    """Matrices, with the slots of their rows and columns. Each slot stands once, and OPEN is always a row."""
    colours: tuple[tuple[int, ...], ...] = ()
    """Two slots share their colour, and three meet in an epsilon tensor."""
    displaced: frozenset[int] = frozenset()
    derivatives: tuple[tuple[int, tuple[int, ...]], ...] = ()
    """Slots, with the directions of their covariant derivatives in the order in which those act."""
    moving: int | None = None
    """The slot that alone carries the operator's momentum."""

    def conj(self) -> Vertex:
        spins = tuple((matrix.conj(), row, column) for matrix, row, column in self.spins)
        return replace(self, coefficient=np.conj(self.coefficient), spins=spins)

    def times(self, matrices: dict[int, Matrix]) -> Vertex:
        """T[.., b, ..] = sum_a T[.., a, ..] M[a, b], in each slot that has an M."""
        spins = tuple((matrices.get(r, ONE).T @ m @ matrices.get(c, ONE), r, c) for m, r, c in self.spins)
        return replace(self, spins=spins)

    def adjoint(self) -> Vertex:
        """q becomes qbar gt, and qbar becomes gt q. The slots keep their order, at the price of a sign.

        Time is reflected, which gives another for each derivative in time.
        """
        n = len(self.fields)
        turned = self.conj().times(dict.fromkeys(range(n), GT))
        in_time = sum(directions.count(3) for _, directions in self.derivatives)
        reversal = (-1) ** (n * (n - 1) // 2 + in_time)
        return replace(turned, coefficient=reversal * turned.coefficient, fields=tuple(map(conjugate, self.fields)))

    def slots(self, field: str) -> list[int]:
        return [slot for slot, name in enumerate(self.fields) if name == field]


def vertex_of(monomial: Monomial) -> Vertex:
    spins: list[tuple[Matrix, int, int]] = []
    colours: list[tuple[int, ...]] = []
    derivatives: list[tuple[int, tuple[int, ...]]] = []
    displaced, k = set(), 0
    for factor in monomial.factors:
        if isinstance(factor, Bilinear):
            spins.append((factor.spin, k, k + 1))
            colours.append((k, k + 1))
            derivatives += [(k, factor.backward), (k + 1, factor.forward)]
            if factor.displaced:
                displaced.add(k + 1)
        elif isinstance(factor, Baryon):
            spins += [(factor.inner, k, k + 1), (factor.outer, OPEN, k + 2)]
            colours.append((k, k + 1, k + 2))
        else:
            between = factor.left.outer.T @ factor.spin @ factor.right.outer
            spins += [(factor.left.inner, k, k + 1), (factor.right.inner, k + 3, k + 4), (between, k + 2, k + 5)]
            colours += [(k, k + 1, k + 2), (k + 3, k + 4, k + 5)]
        k += len(factor.fields)
    tensors = tuple(spins), tuple(colours)
    return Vertex(monomial.coefficient, monomial.fields, *tensors, frozenset(displaced), tuple(derivatives))


def parity(order: list[int]) -> int:
    """The sign of the permutation that sorts distinct numbers."""
    inversions = 0
    for n, first in enumerate(order):
        inversions += sum(first > second for second in order[n + 1 :])
    return -1 if inversions % 2 else 1
