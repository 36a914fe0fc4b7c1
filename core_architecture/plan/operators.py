"""Operators as sums of products of colour singlets at one point, written as they annihilate the hadron."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from core_architecture.plan.gamma import Matrix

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


@dataclass(frozen=True, eq=False)
class Monomial:
    """At most one factor is a Baryon. The others commute, so their order does not matter."""

    coefficient: complex
    factors: tuple[Singlet, ...]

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
        """Has an odd number of quark fields, and so an open spin index."""
        return len(self.terms[0].fields) % 2 == 1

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
