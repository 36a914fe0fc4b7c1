"""A hadron's name stands for its whole multiplet of isospin and spin, which follows from the catalogue's operator."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.states import hadrons_named
from core_architecture.plan.irreps import isospin
from core_architecture.plan.irreps.isospin import Flavours
from core_architecture.plan.irreps.spins import BILINEARS, Spin, spin_of
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.operators import Bilinear, Monomial

# The catalogue lacks them, since their connected diagrams alone mean nothing.
_ISOSCALARS = {"f0": "ubar u + dbar d", "etal": "ubar g5 u + dbar g5 d"}


class Multiplet(NamedTuple):
    top: tuple[tuple[tuple[str, ...], float], ...]
    """The flavours of I3 = I."""
    matrix: str
    derivatives: int = 0

    @property
    def fields(self) -> tuple[str, ...]:
        return self.top[0][0]

    @property
    def is_baryon(self) -> bool:
        return len(self.fields) == 3

    @property
    def isospin(self) -> int:
        """Doubled."""
        return isospin.third(self.fields)

    @property
    def members(self) -> list[Flavours]:
        return isospin.multiplet(dict(self.top), _exchange(self.matrix))

    @property
    def spin(self) -> Spin:
        return spin_of(self.matrix, self.derivatives)

    def g_conjugate(self) -> tuple[Multiplet, float]:
        """With the factor of its flavours."""
        flavours = isospin.g_conjugate(dict(self.top))
        return self._replace(top=_scaled(flavours)), flavours[max(flavours)]


class Named(NamedTuple):
    name: str
    multiplet: Multiplet
    third: int | None
    """2 I3, if the name gives a charge."""


def hadrons_in(text: str) -> list[Named]:
    """One hadron, or two: `rho`, `K pi`, `NN`."""
    cuts = sorted(range(1, min(len(text), 60)), key=lambda cut: text[cut] != " ")
    refusal = None
    for names in [[text], *([text[:cut].strip(), text[cut:].strip()] for cut in cuts)]:
        try:
            operators = list(map(operator_named, names))
        except Refusal as ambiguous:
            refusal = refusal or ambiguous
            continue
        if all(operators):
            return list(map(_named, names, operators))
    mend = "Name one hadron or two, as in `rho`, `K pi` or `N N`. The light isoscalars are `f0` and `eta_l`."
    raise refusal or Refusal(f"`{text[:80]}` is neither a hadron nor a pair of hadrons that we know.", mend)


def operator_named(name: str) -> str:
    """Empty unless it is one meson or baryon."""
    found = [hadron.operator for hadron in hadrons_named(name[:100])]
    text = found[0] if found else _ISOSCALARS.get(re.sub("[ _]", "", name.lower()), "")
    return text if text and len(parse_operator(text).terms[0].fields) <= 3 else ""


def _named(name: str, text: str) -> Named:
    terms = parse_operator(text).terms
    matrix = _matrix(terms[0], has_index(text))
    flavours = {term.fields: term.coefficient.real for term in terms}
    if list(flavours) == [("ubar", "u")]:
        raise Refusal(f"`{name}` has no definite isospin.", "Write `pi`, or `eta_l` for the light isoscalar.")
    charged = re.search(r"[+-]$|^[pn]$|^(?i:proton|neutron)$", name)
    multiplet = Multiplet(_scaled(isospin.highest(flavours, _exchange(matrix))), matrix)
    return Named(name, multiplet, isospin.third(terms[0].fields) if charged else None)


def _matrix(term: Monomial, indexed: bool) -> str:
    (factor,) = term.factors
    if isinstance(factor, Bilinear):
        return next(name for name in BILINEARS if np.allclose(parse_spin(name), factor.spin))
    return "C gi" if indexed else "C g5"


def _exchange(matrix: str) -> int:
    return -1 if matrix == "C g5" else 1


def _scaled(flavours: Flavours) -> tuple[tuple[tuple[str, ...], float], ...]:
    """The same for all its multiples."""
    unit = flavours[max(flavours)]
    return tuple((fields, round(flavours[fields] / unit, 14)) for fields in sorted(flavours, reverse=True))
