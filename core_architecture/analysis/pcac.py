"""The bare PCAC mass, the mean of the two quarks' masses: m = | C_AO(t + 1) - C_AO(t - 1) | / (4 |C_PO(t)|).

A_t and P are local. The source O is the same in both, and drops out.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core_architecture.analysis.currents import Channel
from core_architecture.analysis.findings import Band, Finding, Plot, Quantity, Series, Unsupported
from core_architecture.analysis.fitting import Points, require_samples
from core_architecture.analysis.spectrum import signal_of, windows
from core_architecture.plan.currents import current_of, is_local
from core_architecture.plan.ensemble import Ensemble


def find_pcac_mass(finding: Finding, axial: Channel, others: list[Channel], ensemble: Ensemble) -> Quantity:
    chain = finding.chain
    densities = [
        one
        for one in others
        if current_of(one.sink) == "P" and is_local(one.measurement.sink) and one.starts_as(axial, ensemble)
    ]
    if not densities:
        raise Unsupported("The run has no correlator from the same source to an unsmeared g5 sink.")
    require_samples(chain)
    # The same source positions, if there is a choice, since their noise then cancels.
    density = max(densities, key=lambda one: one.measurement.source == axial.measurement.source)
    c_a, c_p = axial.decay(chain, ensemble), density.decay(chain, ensemble)
    c_p = c_p.where(signal_of(Series.of("", c_p.t, c_p.samples, chain)))

    c_p = c_p.where(np.isin(c_p.t - 1, c_a.t) & np.isin(c_p.t + 1, c_a.t) & (c_p.t > 1))
    t = c_p.t
    if len(t) < 3:
        raise Unsupported("A plateau needs three time slices with both neighbours.")
    later, earlier = (c_a.samples[:, np.searchsorted(c_a.t, t + step)] for step in (1, -1))
    ratio = (later - earlier) / (4 * c_p.samples)

    data = Points(t, ratio, chain)
    fits = [data.fit_linear("plateau", points, np.ones((len(points), 1))) for points in windows(len(t), data.most)]
    estimate, quality = data.average(fits, "There is no plateau: a constant describes no window of the ratio.")
    sign = np.sign(estimate.value)
    estimate = replace(estimate, samples=sign * estimate.samples)
    band = Band(np.array(quality.window), np.full(2, estimate.value), np.full(2, estimate.error))
    finding.plots.append(Plot(axial.name, "t", "PCAC mass", [Series.of("", t, sign * ratio, chain)], band))
    return Quantity("bare PCAC mass", axial.name, estimate, "energy", quality)
