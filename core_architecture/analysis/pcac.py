"""The PCAC mass, the mean of the two quarks' masses: m = | d_t C_AO + c_A d_t^2 C_PO | / (2 |C_PO|).

A_t and P are local, and the derivatives are symmetric. The source O is the same in both, and drops out but for
lattice artefacts, which fall with the excited states.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core_architecture.analysis.currents import Channel
from core_architecture.analysis.findings import Band, Finding, Plot, Quantity, Series, Unsupported
from core_architecture.analysis.fitting import require_samples
from core_architecture.analysis.improvement import at, axial_pair, with_error_of
from core_architecture.analysis.limit import limit_after
from core_architecture.analysis.spectrum import to_fit
from core_architecture.plan.ensemble import Ensemble


def find_pcac_mass(
    finding: Finding, axial: Channel, others: list[Channel], ensemble: Ensemble, c_a: float = 0.0
) -> Quantity:
    chain = finding.chain
    pair = axial_pair(axial, others, chain, ensemble)
    require_samples(chain)
    c_p = pair.density
    t = to_fit(c_p, Series.of("", c_p.t, c_p.samples, chain), finding.steering).t
    t = t[pair.neighbours(t)]
    if len(t) < 3:
        raise Unsupported("A plateau needs three time slices with both neighbours.")
    slope = (at(pair.axial, t + 1) - at(pair.axial, t - 1)) / (4 * at(c_p, t))
    curvature = (at(c_p, t + 1) + at(c_p, t - 1)) / (2 * at(c_p, t)) - 1
    ratio = slope + c_a * curvature

    estimate, quality = limit_after(t, ratio, finding)
    sign = np.sign(estimate.value)
    if sign < 0:
        finding.say("The PCAC mass is negative, and its size is given.", axial.name)
    estimate = replace(estimate, samples=sign * estimate.samples)
    band = Band(np.array(quality.window), np.full(2, estimate.value), np.full(2, estimate.error))
    label = "improved PCAC mass" if c_a else "PCAC mass"
    finding.plots.append(Plot(axial.name, "t", label, [Series.of("", t, sign * ratio, chain)], band))
    return with_error_of(
        c_a, Quantity("bare PCAC mass", axial.name, estimate, "energy", quality), t, sign * curvature[0]
    )
