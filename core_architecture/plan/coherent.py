"""Coherent sinks: C_i = sum_j C_ij, where the line into the current starts at source i, and all others at source j.

The terms with j != i are not gauge invariant, so they average to zero unless the gauge is fixed.
"""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble

if TYPE_CHECKING:
    from core_architecture.plan.kinds.three_point import ThreePoint

_LEAVE_OUT = "Leave out `coherent sinks`."


def check_coherent(m: ThreePoint, ensemble: Ensemble) -> None:
    if m.gauge_fixing or ensemble.gauge_fixed:
        raise Refusal("In a fixed gauge, the cross terms of coherent sinks don't average away.", _LEAVE_OUT)
    if m.source.noise or not (m.source.local and m.sink.local):
        raise Refusal("Coherent sinks need point sources and sinks, for their cross terms to average away.", _LEAVE_OUT)
    if m.sloppy:
        raise Refusal("Coherent sinks share one solve, so a few of their sources can't be solved exactly.", _LEAVE_OUT)
    times = sorted(site[3] for site in m.source.sites(ensemble.dims))
    if len(times) < 2:
        raise Refusal("Coherent sinks need several sources.", "Add a clause such as `4 sources evenly spaced in time`.")
    extent, reach = ensemble.dims[3], max(m.t_seq)
    for earlier, later in itertools.pairwise([*times, times[0] + extent]):
        if later - earlier <= reach:
            raise Refusal(
                f"The sources at t = {earlier} and {later % extent} stand too close for coherent sinks: "
                f"at t_seq {reach}, the first one's sink reaches the second.",
                f"Keep all sources more than {reach} time slices apart, or leave out `coherent sinks`.",
            )
