"""Plots as PNG, drawn without pyplot, so that they need no display and disturb no notebook."""

from __future__ import annotations

import io
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core_architecture.analysis.findings import Finding, Plot, Series
from core_architecture.analysis.kinds import analysis_of
from core_architecture.analysis.spectrum import EFFECTIVE_MASS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")  # Okabe and Ito's
_MARKERS = "osD^v<>p"


def draw(plot: Plot) -> bytes:
    figure = _figure(5.2, 3.3)
    axes = figure.add_axes((0.17, 0.15, 0.8, 0.76))
    for n, series in enumerate(plot.series):
        apart = (
            0.4 * plot.staggered * (n / len(plot.series) - 0.5) * (len(plot.series) > 1)
        )  # so that error bars don't hide each other
        _series(axes, replace(series, x=series.x + apart), series.label, n, plot.style)
    _band(axes, plot, 1 if len(plot.series) == 1 else 7)
    _finish(axes, [plot], plot.x_label, plot.y_label)
    return _png(figure)


def draw_overview(findings: list[Finding]) -> bytes | None:
    """The first correlator and effective mass of each of the first two-point functions."""
    pairs = []
    for finding in findings:
        n = next((n for n, plot in enumerate(finding.plots) if plot.y_label.startswith(EFFECTIVE_MASS)), 0)
        if n and getattr(analysis_of(finding.kind), "IN_OVERVIEW", False):
            pairs.append((finding.name[:40], finding.plots[n - 1 : n + 1]))
    pairs = pairs[: len(_COLOURS)]
    if not pairs:
        return None
    figure = _figure(10.4, 4.2)
    for side, label in enumerate(("correlator", EFFECTIVE_MASS)):
        axes = figure.add_axes((0.08 + 0.49 * side, 0.13, 0.41, 0.76))
        for n, (name, plots) in enumerate(pairs):
            _series(axes, plots[side].series[0], name if side == 0 else "", n, plots[side].style)
            _band(axes, plots[side], n)
        _finish(axes, [plots[side] for _, plots in pairs], "t", label)
    return _png(figure)


def _figure(width: float, height: float) -> Figure:
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=110)


def _series(axes: Axes, series: Series, label: str, n: int, style: str) -> None:
    colour, y, error = _COLOURS[n % 8], series.y, np.nan_to_num(series.error)
    low, high = y - error, y + error
    if style == "log":  # by hand: a logarithmic axis takes far longer to label
        y, low, high = (
            np.log10(v) for v in (np.abs(y), np.maximum(np.abs(y) - error, np.abs(y) / 30), np.abs(y) + error)
        )
    line = "-" if style == "line" else "none"
    axes.plot(series.x, y, color=colour, marker=_MARKERS[n % 8], markersize=3.5, linestyle=line, lw=0.8, label=label)
    if error.any():
        axes.vlines(series.x, low, high, color=colour, lw=1)


def _band(axes: Axes, plot: Plot, n: int) -> None:
    if band := plot.band:
        axes.fill_between(band.x, band.y - band.error, band.y + band.error, color=_COLOURS[n], alpha=0.3, lw=0)
        axes.plot(band.x, band.y, color=_COLOURS[n], lw=0.8)


def _finish(axes: Axes, plots: list[Plot], x_label: str, y_label: str) -> None:
    axes.set_xlabel(x_label)
    axes.set_ylabel(f"log10 |{y_label}|" if plots[0].style == "log" else y_label)
    axes.spines[["top", "right"]].set_visible(False)
    if all((series.x == np.round(series.x)).all() for plot in plots for series in plot.series):
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    if y_label.startswith(EFFECTIVE_MASS) and all(plot.band for plot in plots):
        # Close in on the plateaus, which the first slices and the noisy last ones would dwarf.
        spans = [span for plot in plots for span in _span(plot)]
        axes.set_ylim(min(spans), max(spans))
    lines = [line for line in axes.lines if line.get_label() and not str(line.get_label()).startswith("_child")]
    if lines:
        labels = [str(line.get_label()).lstrip("_") for line in lines]
        legend = axes.legend(lines, labels, loc=(0, 1), ncols=4, frameon=False, fontsize=8, handletextpad=0)
        for text in legend.get_texts():
            text.set_parse_math(False)


def _span(plot: Plot) -> tuple[float, float]:
    assert plot.band
    series, value, error = plot.series[0], plot.band.y[0], plot.band.error[0]
    near = (series.x >= min(plot.band.x[0] + 3, plot.band.x[1] - 2)) & (series.x < plot.band.x[1])
    reach = (np.abs(series.y - value) + series.error)[near]
    width = 4 * max(error, *np.quantile(np.append(reach[np.isfinite(reach)], error), [0.6]))
    return max(value - width, 0), value + 1.5 * width


def _png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # in a user's name
        figure.savefig(stream, format="png", pil_kwargs={"compress_level": 3})
    return stream.getvalue()
