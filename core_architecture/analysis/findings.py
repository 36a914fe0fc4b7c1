"""What an analysis finds: numbers, plots and plain statements. Every output is drawn from these."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from core_architecture.analysis.statistics import Array, Chain, Estimate, Samples
from core_architecture.plan.steering import UNSTEERED, Steering
from core_architecture.plan.uncertain import error_of
from core_architecture.text import listing

HBAR_C = 197.3269804  # MeV fm
MAX_ENTRIES = 3000
T = TypeVar("T")
Dimension = Literal["energy", "energy^2", "energy^4", "length", "length^2", ""]
_UNITS = {
    "energy": (-1, HBAR_C, "MeV"),
    "energy^2": (-2, (HBAR_C / 1000) ** 2, "GeV^2"),
    "energy^4": (-4, (HBAR_C / 1000) ** 4, "GeV^4"),
    "length": (1, 1.0, "fm"),
    "length^2": (2, 1.0, "fm^2"),
}
"""The power of the spacing, and the factor that gives the unit."""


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
    dimension: Dimension = ""
    quality: Quality | None = None
    labels: dict[str, Any] = field(default_factory=dict)
    """Of one in a list, such as its q^2."""

    def physical(self, spacing_fm: float | None) -> tuple[float, float, str] | None:
        """The value, its error with that of the spacing, and the unit."""
        if not (spacing_fm and self.dimension):
            return None
        power, factor, unit = _UNITS[self.dimension]
        scale = factor * spacing_fm**power
        return self.estimate.value * scale, math.hypot(*self.budget(spacing_fm).values()) * scale, unit

    def budget(self, spacing_fm: float | None = None) -> dict[str, float]:
        """The parts of its error, in lattice units. The spacing's counts only in physical units."""
        parts = {"statistics": self.estimate.statistical, "choice of fit": self.estimate.spread}
        parts |= {name: abs(shift) for name, shift in self.estimate.external.items()}
        if spacing_fm and self.dimension and error_of(spacing_fm):
            parts["spacing"] = abs(self.estimate.value * _UNITS[self.dimension][0]) * error_of(spacing_fm) / spacing_fm
        return parts


@dataclass(frozen=True)
class Charge:
    quantity: Quantity
    state: str
    """The same for charges of one hadron, with one momentum and the same quarks."""
    weights: dict[str, float]
    """Of each flavour in the current."""
    is_local_vector: bool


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
    staggered: bool = True
    """Whether its series are drawn a little apart in x."""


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
    steering: Steering = UNSTEERED
    charges: list[Charge] = field(default_factory=list)
    lists: dict[str, list[Quantity]] = field(default_factory=dict)
    """As `headline`, for what depends on a label."""
    answers: list[Quantity] = field(default_factory=list)
    """What the line asks for, which is shown first, with `evidence`."""
    evidence: list[Plot] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """The statements that stand in a number's place."""

    def answer(self, key: str, result: Quantity | list[Quantity] | None, plot: Plot | None = None) -> None:
        """Puts it under this key of analysis.json, and before all else that is shown."""
        if not result:
            return
        if isinstance(result, list):
            self.lists[key] = result
        else:
            self.headline[key] = result
        new = result if isinstance(result, list) else [result]
        self.answers += _without(new, self.answers)
        self.quantities = self.answers + _without(self.quantities, self.answers)
        if plot:
            plot.drawn = True
            self.evidence += _without([plot], self.evidence)
            self.plots += _without([plot], self.plots)

    def lacks(self, what: str, reason: object) -> None:
        """Says, in the place of an answer, why there is none."""
        self.unanswered.append(f"No {what}. {reason}")
        self.notes = {self.unanswered[-1]: []} | self.notes

    def found(self, key: str) -> Quantity:
        """What the analysis of its kind has found. If nothing, its statements hold the reason."""
        if key not in self.headline:
            raise Unsupported(self.reason)
        return self.headline[key]

    @property
    def reason(self) -> str:
        """Why the first fit that failed gave no number; or else the last thing that was said."""
        return [*self.failures, *reversed(self.notes), "These data hold no channel that gives it."][0]

    def plot_of(self, y_label: str, channel: str | None = None) -> Plot | None:
        plots = (plot for plot in self.plots if plot.y_label.startswith(y_label))
        return next((plot for plot in plots if channel in (None, plot.channel)), None)

    def say(self, statement: object, channel: str = "") -> None:
        if isinstance(statement, Unsupported) and str(statement) not in self.notes:
            self.failures.append(str(statement))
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


def _without(items: list[T], others: list[T]) -> list[T]:
    known = set(map(id, others))
    return [item for item in items if id(item) not in known]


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
