"""An operator on one time slice, as a polynomial in the fields V^dag q and qbar V."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from core_architecture.plan.identity import factors_identity
from core_architecture.plan.operators import Baryon, Bilinear, Bracket, Momentum, Operator, Pair, Singlet
from core_architecture.verify.reference.grassmann import Algebra, Polynomial, numbers
from core_architecture.verify.reference.laplacian import Space
from core_architecture.verify.reference.lattice import TO_DIRAC, ahead, in_dirac_basis, line, link, waves

_EPSILON = np.fromfunction(lambda i, j, k: (j - i) * (k - i) * (k - j) / 2, (3, 3, 3))
Product = tuple[complex, list[Polynomial]]


class Slice:
    def __init__(self, space: Space, t: int, steps: Sequence[int]) -> None:
        """`steps` are the path of W."""
        self.algebra = Algebra(4 * space.count)
        self._vectors, self._links, self._steps = space.vectors[[t]], space.links[:, [t]], steps
        self._dims = space.field.ensemble.dims
        self._singlet = cache(self._by_site)
        self._known: dict[tuple[Momentum, str], tuple[complex, Polynomial]] = {}

    def products(self, operator: Operator, p: Momentum) -> list[Product]:
        """The coefficient and the brackets of each term. An operator without brackets is one, with the momentum p."""
        found = []
        for term in operator.terms:
            scales, brackets = zip(*map(self._bracket, term.brackets or [Bracket(p, term.factors)]), strict=True)
            found.append((term.coefficient * math.prod(scales), list(brackets)))
        return found

    def _bracket(self, bracket: Bracket) -> tuple[complex, Polynomial]:
        """A number and a polynomial, which its multiples share."""
        scale, text = factors_identity(bracket.factors)
        if not scale:
            return 0, {}
        if (key := (bracket.momentum, text)) not in self._known:
            self._known[key] = scale, self._summed(bracket)
        known, polynomial = self._known[key]
        return scale / known, polynomial

    def _summed(self, bracket: Bracket) -> Polynomial:
        phases = numbers(waves([bracket.momentum], (0, 0, 0), self._dims).conj().ravel())
        choices: list[list[Polynomial]] = [[phases]]
        for factor in bracket.factors:
            choices = [before + list(after) for before in choices for after in self._singlet(factor)]
        return self.algebra.sum_of_products(choices)

    def _by_site(self, factor: Singlet) -> list[tuple[Polynomial, ...]]:
        """A sum of products."""
        if isinstance(factor, Bilinear):
            return [(self._bilinear(factor),)]
        if isinstance(factor, Baryon):
            assert factor.component is not None
            return [(self._baryon(factor, factor.outer[factor.component]),)]
        assert isinstance(factor, Pair)
        rows = zip(factor.left.outer, factor.spin @ factor.right.outer, strict=True)
        return [(self._baryon(factor.left, left), self._baryon(factor.right, right)) for left, right in rows]

    def _bilinear(self, factor: Bilinear) -> Polynomial:
        """qbar backward D is (D q)^dag, with V for q."""
        left, right = self._derived(factor.backward), self._derived(factor.forward)
        if factor.displaced:
            right = line(self._links, self._steps) @ ahead(right, self._steps)
        tensor = np.einsum("...cm,...cn,ab->...manb", left.conj(), right, in_dirac_basis(factor.spin))
        return self._of_fields(factor.fields, tensor)

    def _derived(self, directions: Sequence[int]) -> np.ndarray:
        vectors = self._vectors
        for mu in directions:
            forth, back = (link(self._links, step) @ ahead(vectors, [step]) for step in (mu, mu + 4))
            vectors = (forth - back) / 2
        return vectors

    def _baryon(self, factor: Baryon, row: np.ndarray) -> Polynomial:
        v = self._vectors.reshape(-1, *self._vectors.shape[-2:])
        colour = np.einsum("ijk,xil,xjm,xkn->xlmn", _EPSILON, v, v, v, optimize=True)
        spin = np.multiply.outer(in_dirac_basis(factor.inner), row @ TO_DIRAC)
        return self._of_fields(factor.fields, colour[:, :, None, :, None, :, None] * spin[:, None, :, None, :])

    def _of_fields(self, fields: Sequence[str], tensor: np.ndarray) -> Polynomial:
        tensor = tensor.reshape(-1, *[self.algebra.dimension] * len(fields))
        return self.algebra.ordered([(field, 1) for field in fields], tensor, float(np.linalg.norm(tensor)))
