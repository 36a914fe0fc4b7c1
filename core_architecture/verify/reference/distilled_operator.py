"""An operator on one time slice, as a polynomial in the fields V^dag q and qbar V."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core_architecture.plan.identity import factors_identity
from core_architecture.plan.operators import Baryon, Bilinear, Bracket, Momentum, Operator, Singlet
from core_architecture.verify.reference.grassmann import Algebra, Part, Polynomial, numbers
from core_architecture.verify.reference.laplacian import Space
from core_architecture.verify.reference.lattice import (
    EPSILON,
    TO_DIRAC,
    ahead,
    dagger,
    in_dirac_basis,
    line,
    link,
    waves,
)

# Smooth vectors cancel far in a sum with a phase. A bracket's size is its own, down to this part of its terms'.
_FLOOR = 1e-3
Product = tuple[complex, list[Polynomial]]


class _Singlet(NamedTuple):
    fields: Sequence[str]
    colour: np.ndarray  # [site, a vector for each field]
    spin: np.ndarray  # [a spin for each field]

    @property
    def size(self) -> float:
        return float(np.linalg.norm(self.colour) * np.linalg.norm(self.spin))


class Slice:
    def __init__(self, space: Space, t: int, steps: Sequence[int]) -> None:
        """`steps` are the path of W."""
        self.algebra = Algebra(4 * space.count)
        self._vectors, self._links, self._steps = space.vectors[[t]], space.links[:, [t]], steps
        self._dims = space.field.ensemble.dims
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
        phases = waves([bracket.momentum], (0, 0, 0), self._dims).conj().ravel()
        choices = [
            list(itertools.chain(*choice)) for choice in itertools.product(*map(self._singlets, bracket.factors))
        ]
        if len(choices[0]) == 1:  # the sum over sites can then come before the spin, which is far cheaper
            ((fields, colour, spin),) = choices[0]
            summed = self._polynomial(_Singlet(fields, np.tensordot(phases[None], colour, 1), spin))
        else:
            products = ([numbers(phases), *map(self._polynomial, choice)] for choice in choices)
            summed = self.algebra.sum_of_products(products)
        terms = sum(math.prod(one.size for one in choice) for choice in choices)
        return {
            content: Part(part.coefficients, float(np.linalg.norm(part.coefficients)) + _FLOOR * terms)
            for content, part in summed.items()
        }

    def _singlets(self, factor: Singlet) -> list[tuple[_Singlet, ...]]:
        """A sum of products."""
        if isinstance(factor, Bilinear):
            return [(self._bilinear(factor),)]
        if isinstance(factor, Baryon):
            assert factor.component is not None
            return [(self._baryon(factor, factor.outer[factor.component]),)]
        rows = zip(factor.left.outer, factor.spin @ factor.right.outer, strict=True)
        return [(self._baryon(factor.left, left), self._baryon(factor.right, right)) for left, right in rows]

    def _bilinear(self, factor: Bilinear) -> _Singlet:
        """qbar backward D is (D q)^dag, with V for q."""
        left, right = self._derived(factor.backward), self._derived(factor.forward)
        if factor.displaced:
            right = line(self._links, self._steps) @ ahead(right, self._steps)
        colour = dagger(left) @ right
        return _Singlet(factor.fields, colour.reshape(-1, *colour.shape[-2:]), in_dirac_basis(factor.spin))

    def _derived(self, directions: Sequence[int]) -> np.ndarray:
        vectors = self._vectors
        for mu in directions:
            forth, back = (link(self._links, step) @ ahead(vectors, [step]) for step in (mu, mu + 4))
            vectors = (forth - back) / 2
        return vectors

    def _baryon(self, factor: Baryon, row: np.ndarray) -> _Singlet:
        return _Singlet(factor.fields, self._epsilon, np.multiply.outer(in_dirac_basis(factor.inner), row @ TO_DIRAC))

    @cached_property
    def _epsilon(self) -> np.ndarray:
        v = self._vectors.reshape(-1, *self._vectors.shape[-2:])
        return np.einsum("ijk,xil,xjm,xkn->xlmn", EPSILON, v, v, v, optimize=True)

    def _polynomial(self, singlet: _Singlet) -> Polynomial:
        tensor = np.kron(singlet.colour, singlet.spin[None])
        return self.algebra.ordered([(field, 1) for field in singlet.fields], tensor, singlet.size)
