"""A sink with brackets, from a point or a wall. Each bracket is summed over the slice first:

    B[j_1 ... j_k] = sum_x exp(-i p.(x - x0)) <bracket(x) (g_j1 ... g_jk)^dag>

and each monomial of the source is then dealt out among the brackets in every order, with the sign of that order.
"""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np

from core_architecture.plan.identity import factors_identity
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Baryon, Bilinear, Bracket, Momentum, Monomial
from core_architecture.plan.shape import Site
from core_architecture.verify.reference.determinants import Amplitudes, Sector, sectors
from core_architecture.verify.reference.lattice import EPSILON, TO_DIRAC, in_dirac_basis, waves
from core_architecture.verify.reference.polynomial import Species, expand


class BracketedSink:
    def __init__(self, amplitudes: Amplitudes, x0: Site, dims: Site) -> None:
        """`amplitudes` hold every time slice."""
        self._amplitudes, self._x0, self._dims = amplitudes, x0, dims
        self._known: dict[tuple[Momentum, str], tuple[complex, np.ndarray]] = {}

    def overlap(self, sink: str, i: int, source: str, j: int) -> tuple[np.ndarray, np.ndarray]:
        """<O_sink O_source^dag> as [t, sink spin, source spin] in the Dirac basis, and its terms' size at each t."""
        operator = parse_operator(sink, i)
        spins = 4 if operator.fermionic else 1
        found, size = np.zeros((self._dims[3], spins, spins), complex), np.zeros(self._dims[3])
        for a, sector in itertools.product(range(spins), sectors(expand(source, j))):
            for term in (operator.component(a) if operator.fermionic else operator).terms:
                for by_monomial in self._dealt(term, sector):
                    found[:, a] += by_monomial @ sector.coefficients.conj()
                    size += np.sqrt(abs(by_monomial) ** 2 @ (abs(sector.coefficients) ** 2).sum(axis=1))
        return (TO_DIRAC @ found if operator.fermionic else found), size

    def _dealt(self, term: Monomial, source: Sector) -> Iterator[np.ndarray]:
        """[t, monomial of the source], for each Wick term."""
        wanted = list(map(_species, term.fields))
        if sorted(wanted) != list(source.species):
            return
        blocks = list(map(self._block, term.brackets))
        for order in _orders(tuple(wanted), source.species):
            swaps = sum(a > b for a, b in itertools.combinations(order, 2))
            product, components = np.array((-1) ** swaps * term.coefficient), iter(source.components.T[list(order)])
            for block in blocks:
                product = product * block[(slice(None), *itertools.islice(components, block.ndim - 1))]
            yield product

    def _block(self, bracket: Bracket) -> np.ndarray:
        """[t, j_1, ..., j_k]. Its multiples share the sum."""
        scale, text = factors_identity(bracket.factors)
        if not scale:
            return np.zeros((self._dims[3], *[12] * len(bracket.fields)))
        if (key := (bracket.momentum, text)) not in self._known:
            self._known[key] = scale, self._summed(bracket)
        known, block = self._known[key]
        return scale / known * block

    def _summed(self, bracket: Bracket) -> np.ndarray:
        phases = waves([bracket.momentum], self._x0, self._dims).conj().ravel()
        tensor = np.ones(())
        for factor in bracket.factors:
            assert isinstance(factor, Bilinear | Baryon)
            tensor = np.multiply.outer(tensor, _tensor(factor))
        lines = [self._amplitudes(_species(field)).reshape(12, 12, self._dims[3], -1) for field in bracket.fields]
        slices = []
        for t in range(self._dims[3]):
            by_site = phases[:, None] * tensor.ravel()
            for line in lines:  # each turns the first index into the last
                by_site = by_site.reshape(len(phases), 12, -1).swapaxes(1, 2) @ line[:, :, t].transpose(2, 0, 1)
            slices.append(by_site.sum(axis=0).reshape(tensor.shape))
        return np.array(slices)


def _tensor(factor: Bilinear | Baryon) -> np.ndarray:
    if isinstance(factor, Bilinear):
        return np.kron(np.eye(3), in_dirac_basis(factor.spin))
    row = factor.outer[factor.component] @ TO_DIRAC
    return np.einsum("ijk,ab,c->iajbkc", EPSILON, in_dirac_basis(factor.inner), row).reshape(12, 12, 12)


def _species(field: str) -> Species:
    return Species(field[0], field.endswith("bar"))


@cache
def _orders(sink: tuple[Species, ...], source: tuple[Species, ...]) -> list[tuple[int, ...]]:
    """Each way to give every field of the sink one of the source's, of its own species."""
    orders: list[tuple[int, ...]] = [()]
    for species in sink:
        fitting = [n for n, other in enumerate(source) if other == species]
        orders = [(*order, n) for order in orders for n in fitting if n not in order]
    return orders
