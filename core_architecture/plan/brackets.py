"""[A](p) [B](q) = sum_x exp(-i p.(x - x0)) A(x)  sum_y exp(-i q.(y - x0)) B(y): the momenta of such operators."""

import re
from collections.abc import Callable, Iterable

from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Momentum, Monomial

_WRITTEN = re.compile(r"(?<=\])\((-?\d+),(-?\d+),(-?\d+)\)")


def terms_of(operators: Iterable[str]) -> list[Monomial]:
    return [term for text in operators for term in parse_operator(text).terms]


def total_momenta(operators: Iterable[str]) -> list[Momentum]:
    """The distinct ones, of the terms that have brackets."""
    return list(dict.fromkeys(term.momentum for term in terms_of(operators) if term.brackets))


def bracket_momenta(operators: list[str]) -> list[Momentum]:
    """The total, and then each other momentum as it first stands in a bracket. Empty without brackets."""
    own = [bracket.momentum for term in terms_of(operators) for bracket in term.brackets]
    return list(dict.fromkeys(total_momenta(operators) + own))


def with_momenta(operator: str, change: Callable[[Momentum], Momentum]) -> str:
    """`operator` is in the usual spelling."""

    def changed(found: re.Match[str]) -> str:
        x, y, z = map(int, found.groups())
        return "({},{},{})".format(*change((x, y, z)))

    return _WRITTEN.sub(changed, operator)


def check_momenta(operators: list[str], momenta: list[Momentum]) -> None:
    totals = total_momenta(operators)
    if len(totals) > 1:
        raise ValueError(f"the brackets' momenta add up to {totals[0]} in one term and to {totals[1]} in another")
    if totals and momenta != totals:
        raise ValueError(f"the brackets' momenta add up to {totals[0]}, so that is the only momentum that it can have")
