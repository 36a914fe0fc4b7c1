"""The lowest energy in one correlator, from one- and two-state fits."""

from __future__ import annotations

import numpy as np

from core_architecture.analysis.decay import Decay
from core_architecture.analysis.findings import Band, Finding, Plot, Quality, Quantity, Series, Unsupported
from core_architecture.analysis.fitting import MIN_P_VALUE, Fit, Model, Points, aic, require_samples
from core_architecture.analysis.statistics import SIGNIFICANT, Array, Chain, Estimate

EFFECTIVE_MASS = "effective mass"
MAX_STARTS = 24
FEW_CONFIGS, FEW_SLICES = 30, 12
PLATEAU_SHARE = 0.4
_FEW = "So few slices or configurations can hide excited states, which raise an energy by an error or two."
_NO_PLATEAU = "There is no plateau: one or two states describe no long stretch of the data, so no energy is given."


def find_energy(
    finding: Finding, channel: str, decay: Decay, name: str = "energy", objection: str = ""
) -> Quantity | None:
    """Adds the plots to the finding, and the energy or the reason why there is none."""
    chain = finding.chain
    raw = Series.of("", decay.t, decay.samples, chain)
    masses = Plot(channel, "t", f"{EFFECTIVE_MASS} ({decay.form})", [Series.of("", *decay.effective_mass(), chain)])
    correlator = Plot(channel, "t", "folded correlator" if decay.sign else "correlator", [raw], style="log")
    finding.plots += [correlator, masses]
    try:
        if objection:
            raise Unsupported(objection)
        require_samples(chain)
        signal = decay.where(signal_of(raw))
        estimate, quality = fit_energy(signal, chain)
    except Unsupported as reason:
        finding.say(reason, channel)
        return None
    if chain.size < FEW_CONFIGS or len(signal.t) < FEW_SLICES:
        finding.say(_FEW, channel)
    correlator.drawn = False
    masses.band = Band(np.array(quality.window), np.full(2, estimate.value), np.full(2, estimate.error))
    finding.quantities.append(Quantity(name, channel, estimate, "energy", quality))
    return finding.quantities[-1]


def signal_of(raw: Series) -> Array:
    """The longest run of slices, after the source's own, that stand two errors from zero with one sign."""
    pulls = np.nan_to_num(raw.y / raw.error) * (raw.x > 0)
    signs, clear = np.sign(pulls) * (np.abs(pulls) > 2), np.abs(pulls) > SIGNIFICANT
    runs = np.split(np.arange(len(signs)), np.flatnonzero(np.diff(signs)) + 1)
    longest = max(runs, key=lambda run: clear[run].sum())
    if (raw.x > 0).sum() < 3:
        raise Unsupported("A fit needs three time slices after the source's.")
    if not clear.any():
        raise Unsupported("The signal is zero within errors, so nothing is fitted.")
    if clear[longest].sum() < 3:
        raise Unsupported("There is no plateau: fewer than three slices in a row stand clear of zero with one sign.")
    return longest


def fit_energy(decay: Decay, chain: Chain) -> tuple[Estimate, Quality]:
    data, fits = _fits(decay, chain)
    if not any(fit and _shows_plateau(fit, decay) for fit in fits):
        raise Unsupported(_NO_PLATEAU)
    return data.average(fits, _NO_PLATEAU)


def evidence(decay: Decay, chain: Chain) -> tuple[float, Estimate]:
    """For comparing forms on the same slices: the least AIC, and the energy, also where there is no plateau."""
    data, fits = _fits(decay, chain)
    estimate, best = data.average(fits, _NO_PLATEAU)
    return aic(best.dof, best.p_value), estimate


def _fits(decay: Decay, chain: Chain) -> tuple[Points, list[Fit | None]]:
    data = Points(decay.t, decay.samples * np.sign(decay.samples[0, 0]), chain)
    if not data.y[0] - data.y[-1] > SIGNIFICANT * chain.error(data.shifts[:, 0] - data.shifts[:, -1]):
        raise Unsupported("There is no plateau: the correlator does not fall with time.")
    fits: list[Fit | None] = []
    for points in windows(len(decay.t), data.most):
        t, y = decay.t[points], data.y[points]
        middle = (len(t) - 1) // 2
        energy = max(np.log(y[middle] / y[-1]) / (t[-1] - t[middle]), 0.01)
        guesses = {"one state": np.array([energy, 1.0])}
        if len(points) >= 5:
            guesses["two states"] = _two_state_guess(decay, t, y, energy)
        states = _states(decay, t, y[0])
        for scale, model in (("", states), (" (log)", _logarithmic(states, y))):
            fits += [data.fit(name + scale, points, model, guess) for name, guess in guesses.items()]
    return data, [fit for fit in fits if fit and _resolved(fit)]


def _shows_plateau(fit: Fit, decay: Decay) -> bool:
    """Any smooth curve is an exponential on a few slices, or two on some more. So a good fit must span much of the
    signal, and at its end the excited state must hardly raise the effective mass."""
    first, last = fit.window
    if fit.p_value < MIN_P_VALUE or (last - first) / decay.step + 1 < PLATEAU_SHARE * len(decay.t):
        return False
    if len(fit.parameters) == 2:
        return True
    energy, a, gap, b = fit.parameters
    return bool(abs(b / a) * gap * np.exp(-gap * (last - first)) < max(0.03 * energy, fit.errors[0]))


def windows(count: int, most: int) -> list[Array]:
    """From each start, the longest window allowed. Where that is short, every other slice reaches further."""
    starts = np.unique(np.geomspace(1, count - 2, MAX_STARTS).round().astype(int)) - 1
    if count - 2 <= MAX_STARTS:
        starts = np.arange(count - 2)
    return [np.unique(np.linspace(start, count - 1, min(most, count - start)).round().astype(int)) for start in starts]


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
    """Makes it a fit to log C. A fit to C is unbiased for Gaussian noise; but where a few configurations are far larger
    than the rest, it sinks below every point (Peelle's puzzle), and this one does not. Both enter the average."""

    def model(parameters: Array) -> tuple[Array, Array]:
        total, derivatives = states(parameters)
        return y * (1 + np.log(total / y)), derivatives * (y / total)[:, None]

    return model


def _two_state_guess(decay: Decay, t: Array, y: Array, energy: float) -> Array:
    if decay.sign:  # the plain slope is too low for a cosh, and too high for a sinh
        late = len(t) // 2
        slope = np.log(y[late] / y[-1])
        trials = energy * np.geomspace(0.25, 4, 200)
        ratios = decay.state(trials, t[late])[0] / decay.state(trials, t[-1])[0]
        energy = trials[np.nan_to_num(np.abs(np.log(ratios) - slope), nan=np.inf).argmin()]
    share = np.nan_to_num(y[-1] / y[0] * decay.state(energy, t[0])[0] / decay.state(energy, t[-1])[0], nan=1.0)
    return np.array([energy, share, 0.6, 1 - share])


def _resolved(fit: Fit) -> bool:
    """A positive energy and amplitude, and an excited state that lies clearly above. Else the lowest may be a ghost."""
    needed = np.array([SIGNIFICANT, SIGNIFICANT, 2.0])[: len(fit.parameters)]
    return bool((fit.parameters[:3] > needed * fit.errors[:3]).all())
