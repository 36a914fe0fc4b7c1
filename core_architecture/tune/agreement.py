"""Whether an operator finds the start's state. With d = E - E(start), and s the error of d on their common data:

    -3 s <= d <= 2 s

An operator that misses the ground state lies above, and can look very clean. So that side is the stricter.
"""

from __future__ import annotations

import math
from typing import Any

from core_architecture.analysis.export import SPREAD
from core_architecture.analysis.findings import Unsupported, with_error
from core_architecture.tune.record import Result

ABOVE, BELOW = 2, 3
ROUNDING = 1e-6  # two equal correlators differ by the solver's residual, with an error as small


def paired_difference(one: Any, other: Any) -> Result:
    """Of pyerrors' `Obs`. Each fit's spread over its windows is its own, though by one name they would cancel."""
    difference = one - other
    difference.gamma_method()
    spreads = [name for name in one.covobs if SPREAD in name and name in other.covobs]
    cancelled = sum(2 * one.e_dvalue[name] * other.e_dvalue[name] for name in spreads)
    return Result(value=difference.value, error=math.sqrt(difference.dvalue**2 + cancelled))


def require_same_state(energy: Any, start: Any, is_upper_bound: bool) -> None:
    """If the start's energy is only an upper bound, any lower one agrees."""
    excess = paired_difference(energy, start)
    is_above = excess.value > ABOVE * excess.error + ROUNDING
    is_below = -excess.value > BELOW * excess.error + ROUNDING
    if is_above or (is_below and not is_upper_bound):
        found, wanted = (with_error(one.value, one.dvalue) for one in (energy, start))
        gap = with_error(excess.value, excess.error)
        raise Unsupported(f"Its energy, {found}, is not the start's, {wanted}: they differ by {gap}.")
