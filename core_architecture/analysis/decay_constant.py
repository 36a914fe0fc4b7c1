"""The bare decay constant: <0|J|meson> = f m for the local current J = A_t or V_i, so that the pion's is 130 MeV.

With the interpolator O dressed alike wherever it stands, the ground state has the amplitudes

    C_JO: f z sqrt(m V / 2)        C_OO: z^2

where V is the spatial volume if O is a wall, and otherwise 1. One fit to both gives f, m and z.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from core_architecture.analysis.currents import Channel
from core_architecture.analysis.decay import Decay
from core_architecture.analysis.findings import Band, Finding, Plot, Quality, Quantity, Series, Unsupported
from core_architecture.analysis.fitting import Fit, Model, Points, require_samples
from core_architecture.analysis.improvement import at, axial_pair, with_error_of
from core_architecture.analysis.spectrum import fit_energy, to_fit, windows
from core_architecture.analysis.statistics import Array, Chain, Estimate
from core_architecture.plan.currents import dressing
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.steering import Steering
from core_architecture.plan.uncertain import error_of

_STEP = 1e-6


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
    """With the f that each slice gives by itself, for one state of the fitted mass."""
    decays = [to_fit(decay, Series.of("", decay.t, decay.samples, chain), steering) for decay in decays]
    masses = [fit_energy(decay, chain, steering)[0] for decay in decays]  # each must show a plateau by itself
    best = min(masses, key=lambda estimate: estimate.error)
    mass = best.value
    t = np.intersect1d(decays[0].t, decays[-1].t)
    if len(t) < 3:
        raise Unsupported("The two correlators have a signal on fewer than three common time slices.")
    decays = [decay.where(np.isin(decay.t, t)) for decay in decays]
    count = len(decays)
    logarithms = np.concatenate([np.log(np.abs(decay.samples)) for decay in decays], axis=1)
    data = Points(np.tile(t, count), logarithms, chain, steering=steering)

    fits: list[Fit | None] = []
    for window in windows(len(t), data.most // count)[: 1 if steering.window else None]:
        points = np.concatenate([window + n * len(t) for n in range(count)])
        model = _model(decays, t[window], volume)
        ground = _guess(decays, window[len(window) // 2], mass, volume)
        if len(points) > len(ground) and steering.states in (None, 1):
            fits.append(data.fit("one state", points, model, np.array(ground)))
        if len(window) >= 5 and steering.states != 1:
            fit = data.fit("two states", points, model, np.array([*ground, 0.6, *[0.1] * count]))
            gap = len(ground)
            fits.append(fit if fit and fit.parameters[gap] > 2 * fit.errors[gap] else None)
    estimate, quality = data.average(fits, "One or two states with one mass describe no window of the correlators.")
    m = best.samples[:, None]
    sizes = [np.abs(decay.samples) / decay.state(m, t)[0] for decay in decays]
    return estimate, quality, Series.of("", t, sizes[0] / np.sqrt(sizes[-1] * m * volume / 2), chain)


def _guess(decays: list[Decay], at: int, mass: float, volume: int) -> list[float]:
    sizes = [abs(decay.samples[0, at]) / decay.state(mass, decay.t[at])[0] for decay in decays]
    f = sizes[0] / np.sqrt(sizes[-1] * mass * volume / 2)
    return [f, mass, np.log(sizes[-1]) / 2][: len(decays) + 1]


def _model(decays: list[Decay], t: Array, volume: int) -> Model:
    """log C. The parameters are f, m, log z if there is a C_OO, and perhaps a gap and each excited state's share."""
    shifted = [replace(decay, period=decay.period - 2 * int(t[0])) for decay in decays]

    def logarithms(parameters: Array) -> Array:
        ground, excited = np.split(parameters, [len(decays) + 1])
        f, mass, *overlap = ground
        log_current = np.log(f * np.sqrt(mass * volume / 2))
        amplitudes = [log_current + overlap[0], 2 * overlap[0]] if overlap else [2 * log_current]
        rows = []
        for n, decay in enumerate(shifted):
            states = decay.state(mass, t - t[0])[0]
            if len(excited):
                states = states + excited[1 + n] * decay.state(mass + excited[0], t - t[0])[0]
            rows.append(amplitudes[n] - mass * t[0] + np.log(states))
        return np.concatenate(rows)

    def model(parameters: Array) -> tuple[Array, Array]:
        steps = _STEP * np.eye(len(parameters))
        slopes = [(logarithms(parameters + step) - logarithms(parameters - step)) / (2 * _STEP) for step in steps]
        return logarithms(parameters), np.array(slopes).T

    return model
