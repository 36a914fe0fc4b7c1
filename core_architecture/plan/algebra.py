"""What sums and products of the operator language's atoms mean. Each function raises ValueError with the cause."""

from __future__ import annotations

import itertools
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from core_architecture.plan.gamma import CHARGE_CONJUGATION, ONE, Matrix
from core_architecture.plan.operators import Baryon, Bilinear, Bracket, Momentum, Monomial, Operator, Pair

MAX_DERIVATIVES = 2
MAX_FIELDS = 12
MAX_TERMS = 256
MAX_BRACKETED_TERMS = 4096


@dataclass(frozen=True)
class Field:
    flavour: str
    bar: bool


@dataclass(frozen=True)
class Link:
    """W, or the conserved current's V_mu."""

    conserved: int | None = None


@dataclass(frozen=True)
class Derivative:
    """on_antiquark (backward D) + on_quark (forward D)"""

    direction: int
    on_antiquark: float
    on_quark: float


@dataclass(frozen=True, eq=False)
class Diquark:
    first: str
    spin: Matrix
    second: str


Value = complex | np.ndarray | Field | Link | Derivative | Diquark | Operator
_CHARM = Field("c", bar=False)


def add(values: list[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    numbers = [value for value in values if isinstance(value, complex)]
    matrices = [value for value in values if isinstance(value, np.ndarray)]
    operators = [value for value in values if isinstance(value, Operator)]
    if len(numbers) + len(matrices) == len(values):
        return sum(matrices, sum(numbers) * ONE) if matrices else complex(sum(numbers))
    if len(operators) != len(values) or len({(operator.fermionic, operator.odd) for operator in operators}) > 1:
        raise ValueError("it adds terms of different kinds")
    if len({operator.bracketed for operator in operators}) > 1:
        raise ValueError("if one term has brackets with momenta, all must, as in [ubar gz u](0,0,0) + ...")
    return _bounded([term for operator in operators for term in operator.terms])


def multiply(values: list[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    scale = complex(np.prod([value for value in values if isinstance(value, complex)]))
    atoms: deque[Value] = deque(value for value in values if not isinstance(value, complex))
    if not atoms:
        return scale
    if len(atoms) > 1 and _is_quark(atoms[0]) and _is_quark(atoms[-1]) and (inner := _between(atoms)) is not None:
        first, second = atoms[0], atoms[-1]
        assert isinstance(first, Field) and isinstance(second, Field)
        return Diquark(first.flavour, scale * inner, second.flavour)
    left, right = atoms[0], atoms[-1]
    if len(atoms) > 2 and _is_baryon(left) and _is_baryon(right) and (inner := _between(atoms)) is not None:
        assert isinstance(left, Operator) and isinstance(right, Operator)
        return _times(_constant(scale), _pair(left, inner, right))
    if len(atoms) == 1 and isinstance(left, Diquark):
        return replace(left, spin=scale * left.spin)

    leading = _take_spin(atoms)
    if not atoms:
        return scale * leading
    product = _constant(scale)
    while atoms:
        product = _times(product, _take_singlet(atoms))
    if leading is ONE:
        return product
    if not product.fermionic:
        raise ValueError("a spin matrix stands outside the quark fields")
    return Operator(tuple(_spin_times(leading, term) for term in product.terms))


def bracket(value: Value, momentum: Momentum) -> Operator:
    if not isinstance(value, Operator) or value.bracketed:
        raise ValueError("a momentum must follow a colour singlet that has none yet, as in [dbar g5 u](0,0,1)")
    return Operator(tuple(replace(term, brackets=(Bracket(momentum, term.factors),)) for term in value.terms))


def component(value: Value, index: int) -> Operator:
    if not (isinstance(value, Operator) and value.fermionic and index < 4):
        raise ValueError("a spin component, _0 to _3, must follow a whole baryon, as in ((u C g5 d) u)_0")
    return value.component(index)


def _take_singlet(atoms: deque[Value]) -> Operator:
    head = atoms.popleft()
    if isinstance(head, Operator):
        return head
    if not (isinstance(head, Diquark) or (isinstance(head, Field) and head.bar)):
        raise ValueError("each factor must start with an antiquark, as in dbar g5 u, or a diquark, as in (u C g5 d) u")
    spin, hops = _take_spin(atoms), []
    while atoms and isinstance(atoms[0], Link | Derivative):
        hops.append(atoms.popleft())
        if (after := _take_spin(atoms)) is not ONE:
            spin = spin @ after
    derivatives = [hop for hop in hops if isinstance(hop, Derivative)]
    link = next((hop for hop in hops if isinstance(hop, Link)), None)
    if hops and isinstance(head, Diquark):
        raise ValueError("a Wilson line or a derivative can only stand in a bilinear")
    if len(hops) > (1 if link else MAX_DERIVATIVES):
        raise ValueError(f"a bilinear holds one W, or one V, or up to {MAX_DERIVATIVES} derivatives")
    quark = atoms.popleft() if atoms else None
    if not isinstance(quark, Field) or quark.bar:
        raise ValueError("a quark must close each bilinear and each baryon")
    if isinstance(head, Diquark):
        return Operator((Monomial(1, (Baryon((head.first, head.second, quark.flavour), head.spin, spin),)),))
    conserved = link.conserved if link else None
    if conserved is not None and (spin is not ONE or head.flavour != quark.flavour):
        raise ValueError("the conserved current takes one flavour and no gamma matrix, as in ubar Vt u")
    bilinear = Bilinear(head.flavour, spin, quark.flavour, link == Link(), conserved)
    return _differentiated(bilinear, derivatives)


def _differentiated(bilinear: Bilinear, derivatives: list[Derivative]) -> Operator:
    """A term for each way of giving the derivatives to the two fields. The nearest to a field acts on it first."""
    terms = [(1.0, bilinear)]
    for one in derivatives:
        before, terms = terms, []
        for weight, b in before:
            terms.append((weight * one.on_quark, replace(b, forward=(one.direction, *b.forward))))
            terms.append((weight * one.on_antiquark, replace(b, backward=(*b.backward, one.direction))))
    return Operator(tuple(Monomial(weight, (b,)) for weight, b in terms if weight))


def _take_spin(atoms: deque[Value]) -> Matrix:
    """The product of the leading spin matrices; the object ONE if there are none."""
    spin = ONE
    while atoms:
        if isinstance(atoms[0], np.ndarray):
            spin = spin @ atoms[0]
        elif _is_c(atoms[0]) and len(atoms) > 1 and (isinstance(atoms[1], np.ndarray) or _is_quark(atoms[1])):
            spin = spin @ CHARGE_CONJUGATION
        else:
            break
        atoms.popleft()
    return spin


def _between(atoms: deque[Value]) -> Matrix | None:
    """The product of all but the two outer atoms, if they are all spin matrices."""
    spin = ONE
    for atom in list(atoms)[1:-1]:
        matrix = CHARGE_CONJUGATION if _is_c(atom) else atom
        if not isinstance(matrix, np.ndarray):
            return None
        spin = spin @ matrix
    return spin


def _is_c(value: Value) -> bool:
    return isinstance(value, Field) and value == _CHARM


def _is_quark(value: Value) -> bool:
    return isinstance(value, Field) and not value.bar


def _is_baryon(value: Value) -> bool:
    return isinstance(value, Operator) and value.fermionic


def _constant(value: complex) -> Operator:
    return Operator((Monomial(value, ()),))


def _times(left: Operator, right: Operator) -> Operator:
    if left.fermionic and right.fermionic:
        raise ValueError("two baryons have two open spin indices; close them, as in (p C g5 n)")
    if left.bracketed != right.bracketed and left.terms[0].factors and right.terms[0].factors:
        raise ValueError("if one factor has a bracket with a momentum, all must")
    pairs = itertools.islice(itertools.product(left.terms, right.terms), MAX_BRACKETED_TERMS + 1)
    return _bounded(
        [Monomial(a.coefficient * b.coefficient, a.factors + b.factors, a.brackets + b.brackets) for a, b in pairs]
    )


def _pair(left: Operator, spin: Matrix, right: Operator) -> Operator:
    if any(end.bracketed or end.has_components for end in (left, right)):
        right = Operator(tuple(_spin_times(spin, term) for term in right.terms))
        return _bounded([term for a in range(4) for term in _times(left.component(a), right.component(a)).terms])
    terms = []
    for a in left.terms:
        for b in right.terms:
            factors = a.factors + b.factors
            first, second = (factor for factor in factors if isinstance(factor, Baryon))
            others = tuple(factor for factor in factors if not isinstance(factor, Baryon))
            terms.append(Monomial(a.coefficient * b.coefficient, (Pair(first, spin, second), *others)))
    return _bounded(terms)


def _spin_times(spin: Matrix, term: Monomial) -> Monomial:
    return term.with_open_factor(lambda baryon: replace(baryon, outer=spin @ baryon.outer))


def _bounded(terms: list[Monomial]) -> Operator:
    limit = MAX_BRACKETED_TERMS if terms[0].brackets else MAX_TERMS
    if len(terms) > limit or any(len(term.fields) > MAX_FIELDS for term in terms):
        raise ValueError(f"it is past the limit of {limit} terms of {MAX_FIELDS} quark fields each")
    return Operator(tuple(terms))
