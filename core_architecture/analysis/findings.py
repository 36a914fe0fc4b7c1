"""What an analysis finds: numbers, plots and plain statements. Every output is drawn from these."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

from core_architecture.analysis.statistics import Array, Chain, Estimate, Samples
from core_architecture.text import listing

HBAR_C = 197.3269804  # MeV fm
MAX_ENTRIES = 3000
T = TypeVar("T")


class Unsupported(Exception):
    """The data support no number. The message says why, and is shown in the number's place."""


@dataclass(frozen=True)
class Quality:
    """Of the fit with the greatest weight in an average."""

    model: str
    window: tuple[float, float]
    chi2: float
    dof: int
    p_value: float
    weight: float
    fits: int


@dataclass(frozen=True)
class Quantity:
    name: str
    channel: str
    estimate: Estimate
    dimension: Literal["energy", "length", ""] = ""
    quality: Quality | None = None

    def physical(self, spacing_fm: float | None) -> tuple[float, float, str] | None:
        """The value, its error without that of the spacing, and the unit."""
        if not (spacing_fm and self.dimension):
            return None
        scale, unit = (HBAR_C / spacing_fm, "MeV") if self.dimension == "energy" else (spacing_fm, "fm")
        return self.estimate.value * scale, self.estimate.error * scale, unit


@dataclass(frozen=True)
class Series:
    label: str
    x: Array
    y: Array
    error: Array

    @classmethod
    def of(cls, label: str, x: Array, samples: Samples, chain: Chain) -> Series:
        return cls(label, x, samples[0].copy(), chain.error(samples))


@dataclass(frozen=True)
class Band:
    """A fit's result, between y - error and y + error along x."""

    x: Array
    y: Array
    error: Array


@dataclass
class Plot:
    channel: str
    x_label: str
    y_label: str
    series: list[Series]
    band: Band | None = None
    style: Literal["points", "log", "line"] = "points"
    drawn: bool = True
    """If not, it goes to the CSV file only."""


@dataclass
class Finding:
    """All that is known of one measurement."""

    name: str
    kind: str
    chain: Chain
    formula: str = ""
    headline: dict[str, Quantity] = field(default_factory=dict)
    quantities: list[Quantity] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """Each statement, with the channels that it holds for."""
    exceptional: list[str] = field(default_factory=list)

    def say(self, statement: object, channel: str = "") -> None:
        channels = self.notes.setdefault(str(statement), [])
        if channel and channel not in channels[-1:]:
            channels.append(channel)

    def within_limit(self, channels: Iterable[T]) -> Iterator[T]:
        """A measurement can have a million channels, and a run should not end in hours of fits."""
        for channel in channels:
            if len(self.plots) + len(self.quantities) >= MAX_ENTRIES:
                self.say(
                    f"Later channels are left out, past {MAX_ENTRIES:,} results and curves. `load` gives them all."
                )
                return
            yield channel

    @property
    def statements(self) -> list[str]:
        return [f"{text} [{listing(channels, 3, '; ')}]" if channels else text for text, channels in self.notes.items()]


@dataclass
class Analysis:
    title: str
    folder: Path
    """Where the files go."""
    findings: list[Finding]
    differences: list[Quantity]
    notes: list[str]
    provenance: dict[str, str]
    spacing_fm: float | None = None
    request: str = ""
    rehearsal: str = ""
    ensemble: str = ""
    """Its name in pyerrors."""


def with_error(value: float, error: float) -> str:
    """0.41620(12), with two digits of the error."""
    if math.isnan(value):
        return ""
    if not error > 1e-9 * abs(value):
        return f"{value:.10g}"
    power = math.floor(math.log10(max(abs(value), error)))
    if not -4 <= power <= 5:
        return f"{with_error(value / 10.0**power, error / 10.0**power)}e{power}"
    places = max(0, 1 - math.floor(math.log10(float(f"{error:.1e}"))))
    digits = f"{error:.{places}f}" if error >= 0.995 else f"{error * 10**places:.0f}"
    return f"{value:.{places}f}({digits})"
