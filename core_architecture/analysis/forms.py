"""Whether a correlator is a cosh, a sinh or a plain decay, by fits of one and two states with no priors.

A whole tower would not tell: a low state of small weight mimics an echo.
"""

from __future__ import annotations

import numpy as np

from core_architecture.analysis.decay import Decay
from core_architecture.analysis.fitting import Fit, Model, Points, aic
from core_architecture.analysis.spectrum import NO_PLATEAU, fit_energy, late_energy, require_fall, windows
from core_architecture.analysis.statistics import SIGNIFICANT, Array, Chain, Estimate


def evidence(decay: Decay, chain: Chain) -> tuple[float, Estimate]:
    """For comparing forms on the same slices: the least AIC, and the energy."""
    if decay.oscillating:  # which takes both towers
        estimate, best = fit_energy(decay, chain)
        return aic(best.dof, best.p_value), estimate
    require_fall(decay, chain)
    data = Points(decay.t, decay.samples * np.sign(decay.samples[0, 0]), chain)
    fits: list[Fit | None] = []
    for points in windows(len(decay.t), data.most):
        t, y = decay.t[points], data.y[points]
        energy = late_energy(decay.where(points))
        guesses = {"one state": np.array([energy, 1.0])}
        if len(points) >= 5:
            share = y[-1] / y[0] * decay.state(energy, t[0])[0] / decay.state(energy, t[-1])[0]
            share = np.nan_to_num(share, nan=1.0)
            guesses["two states"] = np.array([energy, share, 0.6, 1 - share])
        states = _states(decay, t, y[0])
        for model in (states, _logarithmic(states, y)):
            fits += [data.fit(name, points, model, guess) for name, guess in guesses.items()]
    estimate, best = data.average([fit for fit in fits if fit and _resolved(fit)], NO_PLATEAU)
    return aic(best.dof, best.p_value), estimate


def _states(decay: Decay, t: Array, size: float) -> Model:
    """The parameters are E, A and perhaps E' - E, A'. The amplitudes are shares of `size` on the first slice."""
    shifted = Decay(t, decay.samples, decay.period - 2 * int(t[0]), decay.sign)
    since = t - t[0]

    def model(parameters: Array) -> tuple[Array, Array]:
        energy, a, *excited = parameters
        ground, slope = shifted.state(energy, since)
        total, derivatives = a * ground, [a * slope, ground]
        if excited:
            gap, b = excited
            upper, steep = shifted.state(energy + gap, since)
            total, derivatives = total + b * upper, [a * slope + b * steep, ground, b * steep, upper]
        return size * total, size * np.array(derivatives).T

    return model


def _logarithmic(states: Model, y: Array) -> Model:
    """Makes it a fit to log C."""

    def model(parameters: Array) -> tuple[Array, Array]:
        total, derivatives = states(parameters)
        return y * (1 + np.log(total / y)), derivatives * (y / total)[:, None]

    return model


def _resolved(fit: Fit) -> bool:
    """A positive energy and amplitude, and an excited state that lies clearly above. Else the lowest may be a ghost."""
    needed = np.array([SIGNIFICANT, SIGNIFICANT, 2.0])[: len(fit.parameters)]
    return bool((fit.parameters[:3] > needed * fit.errors[:3]).all())
