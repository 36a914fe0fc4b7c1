"""The excited states' share of a correlator at an early time t0:

    f = | 1 - C(t1) exp(E (t1 - t0)) / C(t0) |,     E = log C(t1) / C(t1 + 1).

The state that is left at the late time t1 is taken for the ground state. No fit enters, so f is smooth in a campaign's
variables, and a poor source that reaches no plateau has it too. With like ends, the true share is no smaller.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from core_architecture.analysis import Data
from core_architecture.analysis.findings import Unsupported
from core_architecture.analysis.statistics import SIGNIFICANT
from core_architecture.plan.ensemble import Ensemble

EARLY = 1
LATE_FM, LATE_SLICE = 0.8, 8


class Excited(NamedTuple):
    """As pyerrors' `Obs`."""

    fraction: Any
    energy: Any


def default_times(ensemble: Ensemble) -> tuple[int, int]:
    """All slices lie in the first quarter of the way round, before a backward state matters."""
    late = round(LATE_FM / ensemble.spacing_fm) if ensemble.spacing_fm else LATE_SLICE
    return EARLY, max(EARLY + 1, min(late, ensemble.dims[3] // 4 - 1))


def excited_share(data: Data, early: int, late: int) -> Excited:
    """Of the line's first channel."""
    first = {axis: labels[0] for axis, labels in data.axes.items() if axis not in ("config", "source", "hit", "t")}
    correlator = data.select(**first).corr("re")
    start, near, far = (correlator[t] for t in (early, late, late + 1))
    for t, c in ((early, start), (late, near), (late + 1, far)):
        if not abs(c.value) > SIGNIFICANT * c.dvalue:
            raise Unsupported(f"The correlator has no signal at t = {t}: it is within {SIGNIFICANT:g} errors of zero.")
        if np.sign(c.value) != np.sign(start.value):
            raise Unsupported(f"The correlator has another sign at t = {t} than at t = {early}.")
    energy = np.log(near / far)
    fraction = abs(1 - near * np.exp(energy * (late - early)) / start)
    for observable in (fraction, energy):
        observable.gamma_method()
    return Excited(fraction, energy)
