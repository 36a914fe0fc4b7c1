"""Gauge observables: means, the static potential, the flow scales t0 and w0, and the history of Q."""

from __future__ import annotations

import numpy as np

from core_architecture.analysis.data import TIME_AXES, Data, channel_name, channels, take
from core_architecture.analysis.decay import Decay
from core_architecture.analysis.findings import Band, Finding, Plot, Quantity, Series, Unsupported
from core_architecture.analysis.reweighting import as_measured, product
from core_architecture.analysis.spectrum import find_energy
from core_architecture.analysis.statistics import MIN_FOR_ERRORS, Array, Estimate, Samples, resample
from core_architecture.analysis.symmetry import Part
from core_architecture.plan.gamma import DIRECTIONS
from core_architecture.plan.kinds.wilson_loop import WilsonLoop
from core_architecture.plan.shape import Site

FLOW_REFERENCE = 0.3


def find_means(finding: Finding, data: Data) -> None:
    """Of every entry, with the history of the first; or a curve for each channel that has a time axis."""
    imaginary = np.abs(data.values.imag).max() > 1e-10 * np.abs(data.values).max()
    both: tuple[Part, ...] = ("re", "im") if imaginary else ("re",)
    time = next((axis for axis in TIME_AXES if axis in data.axes), "")
    for one in finding.within_limit(channels(data, time)):
        for part in both:
            channel, values = channel_name(data, one, part if imaginary else ""), take(one.values, part)
            if time:
                series = Series.of("", np.array(one.axes[time]), resample(values), finding.chain)
                finding.plots.append(Plot(channel, time, "mean", [series]))
                finding.say("Its form in time is not known, so it is plotted and not fitted.")
            elif "mean" in finding.headline:
                _mean(finding, "mean", channel, values)
            else:
                finding.headline["mean"] = _mean(finding, "mean", channel, values)
                _history(finding, channel, "value", values, finding.headline["mean"].estimate)


def _mean(finding: Finding, name: str, channel: str, values: Array) -> Quantity:
    if finding.chain.size < MIN_FOR_ERRORS:
        finding.say(f"No errors are given: they need {MIN_FOR_ERRORS} configurations.")
    finding.quantities.append(Quantity(name, channel, Estimate.of(resample(values), finding.chain)))
    return finding.quantities[-1]


def _history(finding: Finding, channel: str, name: str, values: Array, mean: Estimate) -> None:
    x = np.arange(1, len(values) + 1)
    series = Series("", x, as_measured(values, finding.chain.weights)[finding.chain.order], np.full(len(x), np.nan))
    band = Band(x[[0, -1]], np.full(2, mean.value), np.full(2, mean.error)) if np.isfinite(mean.error) else None
    finding.plots.append(Plot(channel, "configuration, in order", name, [series], band, "line"))


def find_potential(finding: Finding, data: Data, loop: WilsonLoop, dims: Site) -> None:
    """W(R, T) decays in T with the energy V(R)."""
    if np.count_nonzero(data.axes.get("T", [])) < 3 or "R" not in data.axes:
        finding.say(Unsupported("The potential needs three values of T > 0 for each R."))
        return
    most_r, most_t = (min(dims[DIRECTIONS.index(plane[side])] for plane in loop.planes) // 2 for side in range(2))
    if max(loop.R) > most_r or max(loop.T) > most_t:
        finding.say("The potential leaves out loops longer than half the lattice.")
    order = np.argsort(loop.T)
    potential = {}
    for r in sorted(r for r in loop.R if 0 < r <= most_r):
        decay = Decay(np.array(loop.T)[order], resample(data.select(R=r).values.real[:, order]))
        if energy := find_energy(finding, f"R {r}", decay.where((decay.t > 0) & (decay.t <= most_t)), "potential"):
            energy.labels["R"], potential[r] = r, energy.estimate
    if potential:
        values, errors = np.array([(v.value, v.error) for v in potential.values()]).T
        finding.plots.insert(0, Plot("", "R", "V(R)", [Series("", np.array(list(potential)), values, errors)]))


def analyze_flow(finding: Finding, data: Data, dims: Site) -> None:
    order = np.argsort(data.axes["flow_time"])
    t = np.array(data.axes["flow_time"])[order]
    flowed = {name: data.select(observable=name).values.real[:, order] for name in data.axes["observable"]}
    for name, values in flowed.items():
        mean = _mean(finding, name, f"flow time {t[-1]:g}", values[:, -1])
        if name == "Q":
            finding.headline["Q"] = mean
            _topology(finding, mean, values[:, -1])
        finding.plots.append(
            Plot("", "flow time", name, [Series.of("", t, resample(values), finding.chain)], drawn=False)
        )
    if "E" in flowed or {"E_spatial", "E_temporal"} <= set(flowed):
        energy = flowed["E"] if "E" in flowed else flowed["E_spatial"] + flowed["E_temporal"]
        _scales(finding, t, resample(t**2 * energy), min(dims))


def _topology(finding: Finding, mean: Quantity, charge: Array) -> None:
    _mean(finding, "Q^2", mean.channel, product(charge, charge, finding.chain.weights))
    _history(finding, mean.channel, "Q", charge, mean.estimate)
    if len(charge) >= MIN_FOR_ERRORS and np.ptp(as_measured(charge, finding.chain.weights).round()) == 0:
        finding.say("Q stays in one sector, so its errors say nothing of the others.")


def _scales(finding: Finding, t: Array, curve: Samples, side: int) -> None:
    """t^2 E = 0.3 at t0, and t d/dt t^2 E = 0.3 at w0^2."""
    plot = Plot("", "flow time", "t^2 E", [Series.of("", t, curve, finding.chain)], style="line")
    finding.plots.insert(0, plot)
    if finding.chain.size < MIN_FOR_ERRORS or len(t) < 4:
        finding.say(f"No t0 or w0: they need {MIN_FOR_ERRORS} configurations and four flow times.")
        return
    from scipy.interpolate import CubicSpline

    for name, values in (("t0", curve), ("w0", t * CubicSpline(t, curve, axis=1)(t, 1))):
        try:
            root = _crossing(t, values)
        except Unsupported as reason:
            finding.say(f"No {name}: {reason}")
            continue
        length = Quantity("sqrt(t0)" if name == "t0" else name, "", Estimate.of(np.sqrt(root), finding.chain), "length")
        found = [Quantity(name, "", Estimate.of(root, finding.chain)), length] if name == "t0" else [length]
        finding.quantities += found
        finding.headline[name] = found[0]
        if np.sqrt(8 * root[0]) > side / 2:
            finding.say(f"At {name} the flow's radius is past half the lattice, so the volume distorts it.")


def _crossing(t: Array, values: Samples) -> Samples:
    """The first time at which the curve rises through the reference."""
    from scipy.interpolate import CubicSpline

    mean = CubicSpline(t, values[0])
    roots = [root for root in mean.solve(FLOW_REFERENCE, extrapolate=False) if mean(root, 1) > 0]
    if not roots:
        raise Unsupported(f"the curve does not rise through {FLOW_REFERENCE} within these flow times.")
    root = roots[0]
    if np.diff(t)[max(np.searchsorted(t, root) - 1, 0)] > root / 2:
        raise Unsupported("the flow times lie too far apart to interpolate.")
    return root - (CubicSpline(t, values, axis=1)(root) - FLOW_REFERENCE) / mean(root, 1)
