"""J(y) = (abar G b)(y + separation) (cbar H d)(y): one operator, with no link between its two colour singlets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from core_architecture.plan.ends import SHAPES
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Bilinear, Momentum

if TYPE_CHECKING:
    from core_architecture.plan.kinds.three_point import ThreePoint

MAX_END_FIELDS = 4


def is_four_quark(current: str) -> bool:
    return any(len(term.factors) == 2 for term in parse_operator(current).terms)


def steps_to(separation: Momentum) -> list[int]:
    """A path there, in which mu + 4 is a step backwards."""
    return [mu + 4 * (n < 0) for mu, n in enumerate(separation) for _ in range(abs(n))]


def check_four_quark(m: ThreePoint) -> None:
    """Raises ValueError with the cause."""
    if not m.four_quark:
        if m.separations:
            raise ValueError("separations need a current of two bilinears, such as (ubar gx u)(dbar gx d)")
        return
    currents = list(map(parse_operator, m.currents))
    terms = [term for current in currents for term in current.terms]
    end_terms = [term for text in m.operators for term in parse_operator(text).terms]
    rules = (
        (any(len(term.factors) != 2 for term in terms),
         "currents of two and of four quark fields need a measurement each"),
        (not all(_is_local(bilinear) for current in currents for bilinear in current.bilinears),
         "the bilinears of a four-quark current must be local, with no link"),
        (any(parse_operator(text).has_derivative for text in m.currents + m.operators),
         "a derivative can't be combined with a four-quark current"),
        (m.source.noise, "a noise wall can't be combined with a four-quark current"),
        (m.flow, "a four-quark current can't be flowed"),
        (not SHAPES[m.sink.shape].summed,
         "a four-quark current needs a wall sink, so that each of its lines has a solve; add `wall sink`"),
        (any(len(term.fields) > MAX_END_FIELDS for term in end_terms),
         f"with a four-quark current, the source and the sink may have {MAX_END_FIELDS} quark fields each at most"),
    )  # fmt: skip
    for broken, cause in rules:
        if broken:
            raise ValueError(cause)


def _is_local(bilinear: Bilinear) -> bool:
    return not bilinear.displaced and bilinear.conserved is None
