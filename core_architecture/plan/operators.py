"""Operators as sums of products of colour singlets at one point, written as they annihilate the hadron."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from core_architecture.plan.gamma import Matrix

Momentum = tuple[int, int, int]
Mass = Literal["light", "strange", "charm", "bottom"]
QUARKS = ("light", "strange", "charm", "bottom")
# u and d share a mass, and so a propagator.
MASS_OF = {"u": "light", "d": "light", "s": "strange", "c": "charm", "b": "bottom"}


@dataclass(frozen=True, eq=False)
class Bilinear:
    """abar G b, or abar G W b if displaced. With `conserved` = mu it is the conserved current V_mu, and G is 1."""

    antiquark: str
    spin: Matrix
    quark: str
    displaced: bool = False
    conserved: int | None = None
    backward: tuple[int, ...] = ()
    """The directions of the covariant derivatives of abar, in the order in which they act on it."""
    forward: tuple[int, ...] = ()
    """Those of b. A two-sided derivative is a sum of two such bilinears."""

    @property
    def derivatives(self) -> tuple[int, ...]:
        return self.backward + self.forward

    @property
    def fields(self) -> tuple[str, ...]:
        return f"{self.antiquark}bar", self.quark


@dataclass(frozen=True, eq=False)
class Baryon:
    """eps_ijk (a_i^T inner b_j) outer c_k, for fields = (a, b, c)."""

    fields: tuple[str, ...]
    inner: Matrix
    outer: Matrix
    component: int | None = None
    """If set, it is this one spin component: an anticommuting number, with no open index."""


@dataclass(frozen=True, eq=False)
class Pair:
    """left^T spin right."""

    left: Baryon
    spin: Matrix
    right: Baryon

    @property
    def fields(self) -> tuple[str, ...]:
        return self.left.fields + self.right.fields


Singlet = Bilinear | Baryon | Pair


def is_open(factor: Singlet) -> bool:
    """Whether it has an open spin index."""
    return isinstance(factor, Baryon) and factor.component is None


@dataclass(frozen=True, eq=False)
class Bracket:
    """sum_x exp(-i p.(x - x0)) of the product of its factors at x."""

    momentum: Momentum
    factors: tuple[Singlet, ...]

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(field for factor in self.factors for field in factor.fields)


@dataclass(frozen=True, eq=False)
class Monomial:
    """At most one factor has an open spin index. Baryons anticommute, so their order matters."""

    coefficient: complex
    factors: tuple[Singlet, ...]
    brackets: tuple[Bracket, ...] = ()
    """The same factors in the same order, parted into the groups that are summed by themselves. Or none."""

    @property
    def momentum(self) -> Momentum:
        """The total of its brackets."""
        x, y, z = (sum(bracket.momentum[mu] for bracket in self.brackets) for mu in range(3))
        return x, y, z

    def with_open_factor(self, change: Callable[[Baryon], Baryon]) -> Monomial:
        def changed(factors: tuple[Singlet, ...]) -> tuple[Singlet, ...]:
            return tuple(change(f) if isinstance(f, Baryon) and is_open(f) else f for f in factors)

        brackets = tuple(Bracket(bracket.momentum, changed(bracket.factors)) for bracket in self.brackets)
        return Monomial(self.coefficient, changed(self.factors), brackets)

    @property
    def fields(self) -> tuple[str, ...]:
        """Such as ("dbar", "u"), in the order written."""
        return tuple(field for factor in self.factors for field in factor.fields)

    @property
    def flavour_numbers(self) -> dict[str, int]:
        """Quarks less antiquarks, for each flavour of which any are left."""
        count = Counter(self.fields)
        return {flavour: n for flavour in MASS_OF if (n := count[flavour] - count[f"{flavour}bar"])}


@dataclass(frozen=True, eq=False)
class Operator:
    terms: tuple[Monomial, ...]

    @property
    def fermionic(self) -> bool:
        """Has an open spin index."""
        return any(map(is_open, self.terms[0].factors))

    @property
    def odd(self) -> bool:
        """Has an odd number of quark fields. A baryon's component does, with no open index."""
        return len(self.terms[0].fields) % 2 == 1

    @property
    def bracketed(self) -> bool:
        """Then every factor of every term stands in a bracket."""
        return bool(self.terms[0].brackets)

    @property
    def has_components(self) -> bool:
        return any(isinstance(f, Baryon) and not is_open(f) for term in self.terms for f in term.factors)

    def component(self, index: int) -> Operator:
        """Of its open spin index."""
        return Operator(tuple(term.with_open_factor(lambda f: replace(f, component=index)) for term in self.terms))

    @property
    def bilinears(self) -> list[Bilinear]:
        return [factor for term in self.terms for factor in term.factors if isinstance(factor, Bilinear)]

    @property
    def displaced(self) -> bool:
        return any(bilinear.displaced for bilinear in self.bilinears)

    @property
    def conserved(self) -> bool:
        return any(bilinear.conserved is not None for bilinear in self.bilinears)

    @property
    def has_derivative(self) -> bool:
        return any(bilinear.derivatives for bilinear in self.bilinears)

    @property
    def flavours(self) -> set[str]:
        return {field[0] for term in self.terms for field in term.fields}
