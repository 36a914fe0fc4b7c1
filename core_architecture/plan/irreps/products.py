"""Sums of products of hadrons, each with its own momentum, and what the symmetries make of them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from core_architecture.plan.irreps.group import turned
from core_architecture.plan.irreps.hadrons import Multiplet
from core_architecture.plan.operators import Momentum


class Factor(NamedTuple):
    multiplet: Multiplet
    member: int
    """Its steps down from I3 = I."""
    p: Momentum
    state: int


Product = tuple[Factor, ...]
Sum = dict[Product, Any]
"""Each coefficient is a number, or an array with one for each row of an irrep."""


def collected(terms: Iterable[tuple[Product, Any]]) -> Sum:
    """With each product in one order. Mesons commute, and baryons anticommute."""
    found: Sum = defaultdict(complex)
    for product, weight in terms:
        baryons = len(product) == 2 and all(factor.multiplet.is_baryon for factor in product)
        if baryons and product[0] == product[1]:
            continue
        ordered = tuple(sorted(product))
        found[ordered] = found[ordered] + (-weight if baryons and ordered != product else weight)
    return dict(found)


def rotated(operator: Sum, g: int) -> Sum:
    return _mapped(operator, lambda factor: _rotated(factor, g))


def g_conjugate(operator: Sum) -> Sum:
    return _mapped(operator, _g_conjugate)


def _mapped(operator: Sum, images: Any) -> Sum:
    terms = []
    for product, weight in operator.items():
        for choice in itertools.product(*map(images, product)):
            factors, weights = zip(*choice, strict=True)
            terms.append((factors, weight * math.prod(weights)))
    return collected(terms)


@cache
def _rotated(factor: Factor, g: int) -> list[tuple[Factor, complex]]:
    column, p = factor.multiplet.spin.matrices[g, :, factor.state].tolist(), turned(factor.p, g)
    return [(factor._replace(p=p, state=b), weight) for b, weight in enumerate(column) if abs(weight) > 1e-9]


def _g_conjugate(factor: Factor) -> list[tuple[Factor, complex]]:
    multiplet, weight = factor.multiplet.g_conjugate()
    state, sign = factor.multiplet.spin.conjugates[factor.state]
    return [(factor._replace(multiplet=multiplet, state=state), sign * weight)]
