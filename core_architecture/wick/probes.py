"""Expressions evaluated on random propagators, which shows their identities and symmetries without algebra."""

from collections.abc import Callable

import numpy as np

from core_architecture.runtime import algebra
from core_architecture.wick.determinants import Determinant, End
from core_architecture.wick.expansion import Expression
from core_architecture.wick.terms import SAME, Propagator, Term, random_value

Fields = Callable[[Propagator], np.ndarray]


def evaluate(expression: Expression, fields: Fields = random_value) -> np.ndarray:
    """[x], or [x, 4, 4, 3, 3] for a sequential source."""
    return np.sum([_value(part, fields) for part in expression], axis=0)


def vanishes(expression: Expression) -> bool:
    return not expression or abs(evaluate(expression)).max() <= SAME * max(map(_size, expression))


def _value(part: Term | Determinant, fields: Fields) -> np.ndarray:
    if isinstance(part, Term):
        return part.value({S: fields(S) for S in part.propagators})
    lines = [fields(S).conj() if conjugate else fields(S) for S, conjugate in part.lines]
    return part.coefficient * algebra.determinants(lines, _runtime_end(part.sink), _runtime_end(part.source))


def _runtime_end(end: End) -> algebra.End:
    return algebra.End(end.bases, end.monomials, end.weights, end.open_basis)


def _size(part: Term | Determinant) -> float:
    """What it would come to if nothing cancelled, but for the number of its summands."""
    if isinstance(part, Term):
        return abs(part.coefficient)
    sink, source = (np.linalg.norm([weight for *_, weight in end.weights]) for end in (part.sink, part.source))
    return float(abs(part.coefficient) * sink * source)
