"""How an outside correlator ends in time. The wrong form fits its last slices well, with a wrong energy."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core_architecture.analysis.decay import Decay, before_echo, folded
from core_architecture.analysis.findings import Series, Unsupported
from core_architecture.analysis.fitting import require_samples
from core_architecture.analysis.forms import evidence
from core_architecture.analysis.spectrum import signal_of
from core_architecture.analysis.statistics import SIGNIFICANT, Array, Chain, Estimate, Samples

BOUNDARIES = {
    "periodic": "periodic, C(T - t) = C(t): folded, and fitted with a cosh",
    "antiperiodic": "antiperiodic, C(T - t) = -C(t): folded, and fitted with a sinh",
    "folded": "periodic and already folded, from t = 0 to T / 2: fitted with a cosh",
    "open": "open, not periodic: fitted with decaying exponentials",
}
DECISIVE, SUGGESTIVE = 12.0, 4.0
"""Differences in AIC."""
ALTERNATIONS = 4
"""Slices in a row, for an oscillation."""


def with_boundary(boundary: str, t: Array, samples: Samples, chain: Chain) -> Decay:
    if boundary == "open":
        return before_echo(Decay(t, samples), chain)
    if boundary == "folded":
        return Decay(t, samples, 2 * int(t[-1]), 1)
    sign = 1 if boundary == "periodic" else -1
    period = min(_periods(t), key=lambda period: _asymmetry(t, samples, period, sign))
    source = int(t[0]) if period == _periods(t)[0] else 0  # the first slice has no partner, so it is the source's
    return folded(t - source, samples, period - 2 * source, sign)


def with_oscillation(decay: Decay, chain: Chain) -> Decay:
    """Smooth states change the sign of neither C nor the third difference of log C on slice after slice."""
    later = decay.samples[:, decay.t > 0]
    if later.shape[1] < ALTERNATIONS + 3 or decay.step > 1:
        return decay
    signal = np.abs(later[0]) > 5 * chain.error(later)
    bends = np.diff(np.log(np.where(signal, np.abs(later), np.nan)), 3, axis=1)
    for samples in (later, bends):
        signs = np.sign(samples[0]) * (np.abs(samples[0]) > SIGNIFICANT * chain.error(samples))
        runs = np.convolve(signs * (-1) ** np.arange(len(signs)), np.ones(ALTERNATIONS), "valid")
        if (np.abs(runs) == ALTERNATIONS).any():
            return replace(decay, oscillating=True)
    return decay


def detect_boundary(t: Array, samples: Samples, chain: Chain) -> tuple[str, str]:
    """One of BOUNDARIES, and what to say of it. Raises Unsupported where the energy hangs on a guess."""
    boundary = _mirrored(t, samples, chain) or _rising(t, samples, chain)
    if not boundary:
        boundary, certain = _by_fits(t, samples, chain)
        if not certain:
            return boundary, f"The data may be open or folded. They are taken as {BOUNDARIES[boundary]}."
    return boundary, f"The data look {BOUNDARIES[boundary]}."


def _periods(t: Array) -> list[int]:
    """That these times allow. If they start after 0, they may count from 1, or lack the slices next to the source."""
    first, last, step = int(t[0]), int(t[-1]), Decay(t, t).step
    if not first:
        return list(range(last + step, last, -1))
    return list(dict.fromkeys([last + first + step, last + first, last + step, last]))


def _asymmetry(t: Array, samples: Samples, period: int, sign: int) -> float:
    """Between the slices that this period pairs, which the largest decide."""
    paired = np.isin(period - t, t) & (2 * t != period)
    first, second = samples[0, paired], samples[0, np.searchsorted(t, period - t[paired])]
    return float(np.abs(first - sign * second).sum() / np.abs(first).sum()) if paired.any() else np.inf


def _mirrored(t: Array, samples: Samples, chain: Chain) -> str | None:
    for name, sign in (("periodic", 1), ("antiperiodic", -1)):
        if any(_is_mirrored(t, samples, chain, period, sign) for period in _periods(t)):
            return name
    return None


def _is_mirrored(t: Array, samples: Samples, chain: Chain, period: int, sign: int) -> bool:
    early = np.isin(period - t, t) & (2 * t < period)
    if len(t) < 4 or not early.any():
        return False
    first, second = samples[:, early], samples[:, np.searchsorted(t, period - t[early])]
    difference = first - sign * second
    ratio = sign * second[0, 0] / first[0, 0]
    allowed = 6 * chain.error(difference) + 0.01 * np.abs(first[0])
    return bool(0.5 < ratio < 2 and not (np.abs(difference[0]) > allowed).any())


def _rising(t: Array, samples: Samples, chain: Chain) -> str | None:
    """A folded correlator falls to its end. One that rises again holds a backward state, which is cut off."""
    whole = Decay(t, samples)
    size = samples * np.sign(samples[0])
    rise = size[:, -1] - size[:, size[0].argmin()]
    return "open" if rise[0] > 5 * chain.error(rise) and before_echo(whole, chain) is not whole else None


def _by_fits(times: Array, samples: Samples, chain: Chain) -> tuple[str, bool]:
    """The better of `open` and `folded`, and whether it is far better."""
    try:
        require_samples(chain)
        oscillating = with_oscillation(Decay(times, samples), chain).oscillating
        raw = Series.of("", times, samples, chain)
        kept = signal_of(raw, oscillating)
    except Unsupported:
        return "open", False

    t, step = times[kept], Decay(times, samples).step

    def fitted(period: int, sign: int) -> tuple[float, Estimate | None]:
        with suppress(Unsupported):
            return evidence(Decay(t, samples[:, kept], period, sign, oscillating), chain)
        return np.inf, None

    middle, forms = 2 * int(times[-1]), {"open": fitted(0, 0)}
    if plain := forms["open"][1]:
        echo = np.exp(-(plain.value - 3 * plain.error) * (middle - 2 * t))
        if (echo < np.abs(raw.error / raw.y)[kept] / 10).all():  # the signal ends before the forms differ
            return "open", True
    forms["folded"] = fitted(middle, 1)
    best, second = sorted(forms, key=lambda name: forms[name][0])
    (aic, energy), (other_aic, other) = forms[best], forms[second]
    if not energy:
        return "open", False
    certain = other_aic > aic + DECISIVE
    if not certain and _differ(energy, other):
        raise Unsupported(
            "The data may be open or folded, and the energy depends on which, so none is given. "
            "Pass --boundary open or --boundary folded."
        )
    # A cosh that stops one or three slices short of its middle, and a folded sinh.
    for period, sign in ((middle + 2 * step, 1), (middle + 6 * step, 1), (middle, -1)):
        rival_aic, rival = fitted(period, sign)
        if _differ(energy, rival, 1 if rival_aic < aic - SUGGESTIVE else 2) and rival_aic < aic + SUGGESTIVE:
            raise Unsupported(
                "The data may be a part of a periodic correlator whose period is not known, so no energy is given. "
                "Give all its slices, or pass --boundary."
            )
    return best, certain


def _differ(energy: Estimate, other: Estimate | None, errors: int = 1) -> bool:
    return bool(other and abs(energy.value - other.value) > errors * energy.error)
