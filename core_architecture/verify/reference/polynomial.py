"""An operator, multiplied out into monomials of anticommuting quark components (4 colour + spin)."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Baryon, Bilinear, Singlet
from core_architecture.verify.reference.lattice import in_dirac_basis

_ROUNDING = 1e-13


class Species(NamedTuple):
    """A kind of field at the sink. Its line ends on a field of the source with the same `flavour` and `anti`."""

    flavour: str
    anti: bool
    displaced: bool = False
    becomes: str = ""  # the flavour at the sink, if the line passes through the current
    derivatives: tuple[int, ...] = ()

    @property
    def at_source(self) -> Species:
        return Species(self.flavour, self.anti)


Component = tuple[Species, int]
Polynomial = dict[tuple[Component, ...], np.ndarray]  # sorted fields -> coefficients along the open spin index, if any
Terms = Iterable[tuple[tuple[Component, ...], np.ndarray]]


@lru_cache(1024)
def expand(text: str, i: int) -> Polynomial:
    return _collect(
        (fields, term.coefficient * value)
        for term in parse_operator(text, i).terms
        for fields, value in reduce(_multiply, map(_singlet, term.factors)).items()
    )


def at_source(polynomial: Polynomial, derivatives: tuple[tuple[int, ...], ...]) -> Polynomial:
    """A field with the n-th of these derivatives has its components from 12 n on, so it joins its flavour's minors."""

    def renumbered(species: Species, component: int) -> Component:
        return species.at_source, 12 * derivatives.index(species.derivatives) + component

    if len(derivatives) == 1:
        return polynomial
    return _collect((tuple(itertools.starmap(renumbered, fields)), value) for fields, value in polynomial.items())


@lru_cache(256)
def last_apart(text: str, i: int) -> Polynomial:
    """A sum of baryons whose last quarks start from a source of their own, with the components 12 to 23."""
    terms = []
    for term in parse_operator(text, i).terms:
        (baryon,) = term.factors
        assert isinstance(baryon, Baryon)
        *diquark, last = baryon.fields
        for fields, value in _baryon(replace(baryon, fields=(*diquark, ""))).items():
            apart = tuple((species, n) if species.flavour else (Species(last, False), n + 12) for species, n in fields)
            terms.append((apart, term.coefficient * value))
    return _collect(terms)


def through_current(sink: Polynomial, bilinears: Iterable[tuple[str, str]]) -> Polynomial:
    """Sends each field in turn through a current abar M b, which makes a quark b an a, and an antiquark a a b."""
    routes = {route for a, b in bilinears for route in (Species(b, False, becomes=a), Species(a, True, becomes=b))}
    return _collect(
        ((*fields[:n], (route._replace(derivatives=species.derivatives), component), *fields[n + 1 :]), coefficient)
        for route in sorted(routes)
        for fields, coefficient in sink.items()
        for n, (species, component) in enumerate(fields)
        if species._replace(derivatives=()) == Species(route.becomes, route.anti)
    )


def _collect(terms: Terms) -> Polynomial:
    total: dict[tuple[Component, ...], np.ndarray] = defaultdict(lambda: np.zeros(1, complex))
    largest = 0.0
    for fields, coefficient in terms:
        if len(set(fields)) == len(fields):
            swaps = sum(a > b for a, b in itertools.combinations(fields, 2))
            key = tuple(sorted(fields))
            total[key] = total[key] + (-1) ** swaps * coefficient
            largest = max(largest, *abs(coefficient))
    return {fields: value for fields, value in total.items() if max(abs(value)) > _ROUNDING * largest}


def _multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    return _collect((a + b, x * y) for a, x in left.items() for b, y in right.items())


def _singlet(factor: Singlet) -> Polynomial:
    if isinstance(factor, Bilinear):
        return _bilinear(factor)
    if isinstance(factor, Baryon):
        return _baryon(factor)
    left, right, spin = _baryon(factor.left), _baryon(factor.right), in_dirac_basis(factor.spin)
    pairs = ((a + b, x @ spin @ y) for a, x in left.items() for b, y in right.items())
    return _collect((fields, np.array([value])) for fields, value in pairs if value)


def _bilinear(factor: Bilinear) -> Polynomial:
    antiquark = Species(factor.antiquark, True, derivatives=factor.backward)
    quark = Species(factor.quark, False, factor.displaced, derivatives=factor.forward)
    matrix = np.kron(np.eye(3), in_dirac_basis(factor.spin))
    return _collect((((antiquark, a), (quark, b)), matrix[a, [b]]) for a, b in np.argwhere(matrix).tolist())


def _baryon(factor: Baryon) -> Polynomial:
    a, b, c = (Species(flavour, False) for flavour in factor.fields)
    inner, outer = in_dirac_basis(factor.inner), in_dirac_basis(factor.outer)
    return _collect(
        (
            ((a, 4 * i + alpha), (b, 4 * j + beta), (c, 4 * k + gamma)),
            (j - i) * (k - i) * (k - j) / 2 * inner[alpha, beta] * outer[:, gamma],
        )
        for i, j, k in itertools.permutations(range(3))
        for alpha, beta in np.argwhere(inner).tolist()
        for gamma in range(4)
    )
