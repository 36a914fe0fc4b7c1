"""An open variable: any operator with the quantum numbers of its start.

With no model, a candidate is its parent with one coefficient changed, in a basis of the local operators that qualify.
"""

from __future__ import annotations

import itertools
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core_architecture.errors import Refusal
from core_architecture.plan.language import has_index, parse_operator, tidy
from core_architecture.plan.operators import Momentum
from core_architecture.plan.request import read_request
from core_architecture.tune.quantum_numbers import inner, overlaps, require_like, tensors_of

MAX_BASIS = 8
STEPS = (0.125, 0.25, 0.5, 1.0, 2.0)
_GAMMAS = [" ".join(some) for n in range(3) for some in itertools.combinations(("gx", "gy", "gz", "gt"), n)]
_GAMMAS += ["g5", "gx g5", "gy g5", "gz g5", "gt g5"]
_INDEXED = ["gi", "gi gt", "gi g5", "gi gt g5"]
_SCALARS = ["", "g5", "gt", "gt g5"]


@dataclass(frozen=True)
class Interpolator:
    description: str
    starts: tuple[str, ...]
    momenta: tuple[Momentum, ...] = ((0, 0, 0),)

    def checked(self, value: Any) -> str:
        if not isinstance(value, str) or not value.isprintable() or set(value) & set(";#:"):
            raise Refusal(f"{value!r} is not one operator.", f"Write it as in `{self.starts[0]}`.")
        require_like(value, self.starts[0], self.momenta)
        return tidy(value)

    def same(self, first: list[str], second: list[str]) -> NDArray[Any]:
        """For each pair, whether the one is a multiple of the other."""
        return overlaps(first, second) > 1 - 1e-6

    def features(self, values: list[str]) -> NDArray[Any]:
        """Points whose distances are the sines of the angles between the operators."""
        distinct = list(dict.fromkeys(values))
        weights, vectors = np.linalg.eigh(overlaps(distinct, distinct))
        points = vectors[:, weights > 1e-9] * np.sqrt(weights[weights > 1e-9] / 2)
        return points[[distinct.index(value) for value in values]]

    def near(self, parent: str, rng: np.random.Generator) -> str:
        term = self.basis[rng.integers(len(self.basis))]
        step = complex(rng.choice(STEPS) * rng.choice([1, -1, 1j, -1j]))
        if rng.random() < 0.15:
            return term
        coefficients = _expand(parent, self.basis)
        if not coefficients:
            tensors_of(longer := f"{parent} {_signed(step, term)}")  # refuses one that is too long
            return longer
        coefficients[term] += step
        largest = max(coefficients.values(), key=abs)
        if abs(largest) < 1e-3:
            return parent
        terms = [_signed(c / largest, text) for text, c in coefficients.items()]
        return " ".join(filter(None, terms)).removeprefix("+ ")

    @cached_property
    def basis(self) -> list[str]:
        basis: list[str] = []
        for text in [*self.starts, *self._local_operators()]:
            with suppress(Refusal):
                if len(basis) < MAX_BASIS and not (basis and _expand(text, basis)):
                    basis.append(self.checked(text))
        return basis

    def _local_operators(self) -> list[str]:
        start = self.starts[0]
        fields = parse_operator(start).terms[0].fields
        gammas = _INDEXED if has_index(start) else _GAMMAS
        if len(fields) == 2:
            return [" ".join(f"{fields[0]} {gamma} {fields[1]}".split()) for gamma in gammas]
        inners = _INDEXED if has_index(start) else [*_SCALARS, "gz", "gz g5"]
        pairs = itertools.product(inners, [*_SCALARS, "gz", "gz g5"])
        return [" ".join(f"({fields[0]} C {a} {fields[1]}) {b} {fields[2]}".split()) for a, b in pairs]

    def __str__(self) -> str:
        return f"{self.description}, from {' and '.join(self.starts)}"


def operator_of(start: str) -> str:
    """A start may be a hadron of the catalogue."""
    return read_request(f"two-point of {start}").measurements[0].operators[0]


def _expand(text: str, basis: list[str]) -> dict[str, complex]:
    """Empty if the operator lies outside the basis."""
    operator, vectors = tensors_of(text), [tensors_of(one) for one in basis]
    gram = np.array([[inner(a, b) for b in vectors] for a in vectors])
    shadow = np.array([inner(a, operator) for a in vectors])
    coefficients = np.linalg.solve(gram, shadow)
    is_inside = np.vdot(shadow, coefficients).real > (1 - 1e-9) * inner(operator, operator).real
    return dict(zip(basis, coefficients.tolist(), strict=True)) if is_inside else {}


def _signed(coefficient: complex, operator: str) -> str:
    term = f"({operator})" if len(parse_operator(operator).terms) > 1 or operator.startswith("-") else operator
    words = []
    for size, unit in ((round(coefficient.real, 3), ""), (round(coefficient.imag, 3), "i ")):
        if size:
            words.append(f"{'-' if size < 0 else '+'} {'' if abs(size) == 1 else f'{abs(size):g} '}{unit}{term}")
    return " ".join(words)
