"""A basis in the operator language."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.values import vector
from core_architecture.plan.irreps.channel import Channel
from core_architecture.plan.irreps.group import frames
from core_architecture.plan.irreps.products import Factor, Sum, rotated
from core_architecture.plan.irreps.projection import projected
from core_architecture.plan.language import MAX_BRACKETED_LENGTH
from core_architecture.plan.operators import Momentum

Term = tuple[complex, str]
_ZERO = 1e-9


@lru_cache(maxsize=1024)
def operators_of(channel: Channel, total: Momentum, row: int) -> tuple[str, ...]:
    """Each frame's are the reference frame's, rotated, so all rows and frames have one correlator matrix."""
    texts = []
    for shell, operator in projected(channel).operators:
        in_row = {product: complex(weights[row - 1]) for product, weights in operator.items()}
        texts.append(_written(rotated(in_row, frames(channel.frame)[total]), total))
        if len(texts[-1]) > MAX_BRACKETED_LENGTH:
            cause = f"An operator of {shell.label} has more than {MAX_BRACKETED_LENGTH:,} characters."
            raise Refusal(cause, "Lower the bound on p^2.")
    return tuple(texts)


def _written(operator: Sum, total: Momentum) -> str:
    terms = [(weight, product) for product, weight in operator.items() if abs(weight) > _ZERO]
    if len(terms[0][1]) == 2:
        return _sum((weight, " ".join(map(_bracket, product))) for weight, product in terms)
    inside = [(weight * own, text) for weight, (factor,) in terms for own, text in _terms(factor)]
    return f"[{_sum(inside)}]{vector(total)}"


@cache
def _bracket(factor: Factor) -> str:
    return f"[{_sum(_terms(factor))}]{vector(factor.p)}"


def _terms(factor: Factor) -> list[Term]:
    flavours, state = factor.multiplet.members[factor.member], factor.multiplet.spin.states[factor.state]
    return [(weight * own, text.format(*fields)) for fields, weight in flavours.items() for own, text in state]


def _sum(terms: Iterable[Term]) -> str:
    words = []
    for weight, text in terms:
        sign, size = _coefficient(weight)
        words += [sign, size, text]
    return " ".join(filter(None, words)).removeprefix("+ ")


def _coefficient(weight: complex) -> tuple[str, str]:
    """Its sign, and the rest, which is empty for 1."""
    parts = [(x, unit) for x, unit in ((weight.real, ""), (weight.imag, "i")) if abs(x) > _ZERO]
    if len(parts) == 2:
        return "+", f"({_sum((x, unit or '1' * (not _size(x))) for x, unit in parts)})"
    ((x, unit),) = parts
    return "+-"[int(x < 0)], f"{_size(x)} {unit}".strip()


def _size(x: float) -> str:
    square = Fraction(x * x).limit_denominator(10_000)
    root = Fraction(abs(x)).limit_denominator(100)
    if root * root == square and abs(root - abs(x)) < 1e-12:
        return "" if root == 1 else str(root)
    return f"sqrt({square})" if abs(square**0.5 - abs(x)) < 1e-12 else f"{abs(x):.12g}"
