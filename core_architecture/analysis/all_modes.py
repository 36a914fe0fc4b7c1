"""What the bias correction of all-mode averaging does: its size, and the variance that it adds to the loose solves'."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core_architecture.analysis.data import TIME_AXES, Data, channel_name, channels
from core_architecture.analysis.findings import Finding, Plot, Series
from core_architecture.analysis.statistics import MIN_FOR_ERRORS, SIGNIFICANT, Array, resample


def describe_correction(finding: Finding, data: Data, correction: Array) -> None:
    """`correction` is the share of `data.values` that the exact sources gave."""
    finding.say("The numbers hold the bias correction of all-mode averaging, and the errors its scatter.")
    whole, part = (values.reshape(len(values), -1) for values in (data.values, correction))
    mean = abs(whole.mean(axis=0))
    has_errors = len(whole) >= MIN_FOR_ERRORS
    # Where the mean is noise or rounding, a fraction of it says nothing.
    clear = mean > SIGNIFICANT * whole.std(axis=0) / np.sqrt(len(whole)) * has_errors
    clear &= (abs(data.values.mean(axis=0)) > 1e-10 * _largest_at_each_time(data.values)).ravel()
    if not clear.any():
        finding.say("No entry has a signal to measure the correction against.")
        return
    size = abs(part.mean(axis=0))[clear] / mean[clear]
    finding.say(f"The correction is typically {np.median(size):.1e} of the signal, and at most {size.max():.1e}.")
    if has_errors:
        added = whole.var(axis=0)[clear] / (whole - part).var(axis=0)[clear] - 1
        advice = " Tighten the sloppy tolerance, or take more exact sources." * bool(np.median(added) > 1)
        finding.say(
            f"It changes the variance by typically {np.median(added):+.1%}, and at most {added.max():+.1%}.{advice}"
        )
    if time := next((axis for axis in TIME_AXES if axis in data.axes), ""):
        first, its_correction = (next(channels(one, time)) for one in (data, replace(data, values=correction)))
        ratio = (resample(its_correction.values) / resample(first.values)).real
        series = Series.of("", np.array(data.axes[time]), ratio, finding.chain)
        finding.plots.append(Plot(channel_name(data, first), time, "bias correction / correlator", [series]))


def _largest_at_each_time(values: Array) -> Array:
    magnitude = np.atleast_1d(abs(values.mean(axis=0)))
    return magnitude.reshape(-1, magnitude.shape[-1]).max(axis=0)
