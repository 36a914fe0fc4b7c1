"""The improved axial current at rest: A_t + c_A (P(t + 1) - P(t - 1)) / 2, for A_t = abar gt g5 b and P = abar g5 b.

In these conventions d_t A_t = 2 m P, with the quarks' mass m.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from core_architecture.analysis.currents import Channel
from core_architecture.analysis.data import members
from core_architecture.analysis.decay import Decay
from core_architecture.analysis.findings import Quantity, Unsupported
from core_architecture.analysis.statistics import Array, Chain
from core_architecture.analysis.symmetry import multiple, parts
from core_architecture.plan.currents import current_of, is_local
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import G5, GT, Matrix
from core_architecture.plan.language import parse_operator
from core_architecture.plan.uncertain import error_of


@dataclass(frozen=True)
class AxialPair:
    """The folded correlators of A_t and of P from one source, with the relative sign of the definitions above."""

    axial: Decay
    density: Decay

    def neighbours(self, t: Array) -> Array:
        """Which of these slices have both correlators on either side, and not on the source's slice."""
        known = np.intersect1d(self.axial.t, self.density.t)
        return np.isin(t - 1, known) & np.isin(t, known) & np.isin(t + 1, known) & (t > 1)


def axial_pair(axial: Channel, others: list[Channel], chain: Chain, ensemble: Ensemble) -> AxialPair:
    densities = [
        one
        for one in others
        if current_of(one.sink) == "P" and is_local(one.measurement.sink) and one.starts_as(axial, ensemble)
    ]
    if not densities:
        raise Unsupported("The run has no correlator from the same source to an unsmeared g5 sink.")
    # The same source positions, if there is a choice, since their noise then cancels.
    density = max(densities, key=lambda one: one.measurement.source == axial.measurement.source)
    c_a, c_p = axial.decay(chain, ensemble), density.decay(chain, ensemble)
    sign = (_phase(density, G5) / _phase(axial, GT @ G5)).real
    return AxialPair(c_a, replace(c_p, samples=sign * c_p.samples))


def _phase(one: Channel, matrix: Matrix) -> complex:
    """From the part that is fitted to the correlator of the plain bilinear."""
    operator = parse_operator(one.sink)
    unit = 1 if parts(one.measurement, members(one.data)) == ("re",) else 1j
    return unit / multiple(operator.terms[0].coefficient * operator.bilinears[0].spin, matrix)


def at(decay: Decay, t: Array) -> Array:
    return decay.samples[:, np.searchsorted(decay.t, t)]


def with_error_of(c_a: float, improved: Quantity, t: Array, slope: Array) -> Quantity:
    """`slope` is the derivative in c_A on each slice. The fit's window takes its mean."""
    assert improved.quality
    first, last = improved.quality.window
    shift = error_of(c_a) * float(slope[(t >= first) & (t <= last)].mean())
    return replace(improved, estimate=replace(improved.estimate, external={"c_A": shift} if shift else {}))
