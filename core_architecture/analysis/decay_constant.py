"""The bare decay constant: <0|J|meson> = f m for the local current J = A_t or V_i, so that the pion's is 130 MeV.

With the interpolator O dressed alike wherever it stands, the ground state has the amplitudes

    C_JO: f z sqrt(m V / 2)        C_OO: z^2

where V is the spatial volume if O is a wall, and otherwise 1. One fit of a tower of states to both gives f.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

import numpy as np

from core_architecture.analysis.currents import Channel
from core_architecture.analysis.decay import Decay
from core_architecture.analysis.findings import Band, Finding, Plot, Quality, Quantity, Series, Unsupported
from core_architecture.analysis.fitting import require_samples
from core_architecture.analysis.improvement import at, axial_pair, with_error_of
from core_architecture.analysis.posterior import Models, Prior
from core_architecture.analysis.spectrum import fit_shared_energy, to_fit
from core_architecture.analysis.statistics import Array, Chain, Estimate
from core_architecture.analysis.tower import Tower
from core_architecture.plan.currents import dressing
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.steering import Steering
from core_architecture.plan.uncertain import error_of


def find_decay_constant(
    finding: Finding, current: Channel, others: list[Channel], ensemble: Ensemble, c_a: float = 0.0
) -> Quantity:
    if ensemble.anisotropy:
        raise Unsupported("On an anisotropic lattice it needs the renormalised anisotropy.")
    source = current.measurement.source
    overlaps = [
        one
        for one in [current, *others]
        if not one.measurement.smear_first  # or its source would not be its sink's conjugate
        if one.starts_as(current, ensemble)
        if one.sink == one.source and dressing(one.measurement.sink) == dressing(source)
    ]
    if not overlaps:
        raise Unsupported(
            f"The run has no two-point function of `{current.source}` with this source's smearing or wall at both "
            "ends. Add it to the plan."
        )
    require_samples(finding.chain)
    # A local current that is its own source needs no second correlator.
    needed = [current] if overlaps[0] is current and not c_a else [current, overlaps[0]]
    decays = [one.decay(finding.chain, ensemble) for one in needed]
    volume = 1 if source.local else math.prod(ensemble.dims[:3])
    t, share = decays[0].t, np.zeros(len(decays[0].t))
    if c_a or error_of(c_a):
        pair = axial_pair(current, others, finding.chain, ensemble)
        t = t[pair.neighbours(t)]
        gradient = (at(pair.density, t + 1) - at(pair.density, t - 1)) / 2
        decays[0] = replace(decays[0], t=t, samples=at(pair.axial, t) + c_a * gradient)
        share = gradient[0] / decays[0].samples[0]
    estimate, quality, effective = _fit(decays, volume, finding.chain, finding.steering)
    band = Band(np.array(quality.window), np.full(2, estimate.value), np.full(2, estimate.error))
    finding.plots.append(Plot(current.name, "t", f"{'improved ' * bool(c_a)}decay constant", [effective], band))
    bare = Quantity("bare decay constant", current.name, estimate, "energy", quality)
    return with_error_of(c_a, bare, t, estimate.value * share)


def _fit(decays: list[Decay], volume: int, chain: Chain, steering: Steering) -> tuple[Estimate, Quality, Series]:
    """With the f that each slice gives by itself, for one state of the overlap's effective mass there."""
    decays = [to_fit(decay, Series.of("", decay.t, decay.samples, chain), steering) for decay in decays]
    decays = [replace(decay, samples=decay.samples * np.sign(decay.samples[0, 0])) for decay in decays]
    estimate, quality = fit_shared_energy(decays, chain, steering, partial(_recast, volume))
    t, mass = decays[-1].effective_mass()
    t, mass = t[np.isin(t, decays[0].t)], mass[:, np.isin(t, decays[0].t)]
    sizes = [at(decay, t) / decay.state(mass, t)[0] for decay in decays]
    return estimate, quality, Series.of("", t, sizes[0] / np.sqrt(sizes[-1] * mass * volume / 2), chain)


def _recast(volume: int, tower: Tower, prior: Prior) -> tuple[Models, Prior]:
    """With f in the place of the current's amplitude, so that the fit gives its error with that of the priors."""
    first, last = tower.levels, len(tower.decays) * tower.levels
    (time, size), (overlap_time, overlap_size) = tower.anchor(0), tower.anchor(-1)
    power = 2 if first == last else 1

    def amplitude(parameters: Array) -> tuple[Array, Array]:
        """In the tower's units, and the derivatives of its logarithm."""
        mass, f, overlap = parameters[:, [0, first, last]].T
        slopes = np.zeros_like(parameters)
        slopes[:, 0], slopes[:, first] = power / (2 * mass) - time, power / f
        value = (f * np.sqrt(mass * volume / 2)) ** power * np.exp(-mass * time) / size
        if first != last:
            value = value * np.sqrt(overlap * overlap_size) * np.exp(mass * overlap_time / 2)
            slopes[:, 0] += overlap_time / 2
            slopes[:, last] = 1 / (2 * overlap)
        return value, slopes

    def model(parameters: Array) -> tuple[Array, Array]:
        value, slopes = amplitude(parameters)
        own = parameters.copy()
        own[:, first] = value
        total, derivatives = tower(own)
        through = derivatives[..., first, None] * (value[:, None] * slopes)[:, None]
        derivatives[..., first] = 0
        return total, derivatives + through

    starts = prior.starts.copy()
    starts[:, first] = amplitude(starts)[0] ** (-1 / power)
    return model, replace(prior, means=starts, starts=starts)
