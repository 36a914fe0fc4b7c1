"""What a campaign aims at: targets to match, one number to minimise or maximise, or two for a Pareto front."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from core_architecture.analysis.findings import HBAR_C
from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model, validate
from core_architecture.plan.uncertain import error_of, uncertain

MAX_MATCHES = 3
Aim = Literal["match", "minimise", "maximise"]


@dataclass(frozen=True)
class Goal:
    aim: Aim
    name: str
    """`seconds`, or `<line>.<key>` with perhaps `.error` or `.cost`."""
    target: float = 0.0
    """In lattice units."""
    target_error: float = 0.0

    @property
    def line(self) -> str:
        return "" if self.name == "seconds" else self.name.split(".")[0]

    @property
    def key(self) -> str:
        return self.name.split(".")[1] if self.line else ""

    @property
    def part(self) -> str:
        return "".join(self.name.split(".")[2:])

    @property
    def is_timed(self) -> bool:
        return self.name == "seconds" or self.part == "cost"

    @property
    def is_scale(self) -> bool:
        """Positive, and spread over decades, so that its logarithm is the smoother."""
        return self.name == "seconds" or bool(self.part)

    @property
    def sign(self) -> int:
        """Times this, less is better."""
        return -1 if self.aim == "maximise" else 1

    def __str__(self) -> str:
        return f"match {self.name} to {self.target:.6g}" if self.aim == "match" else f"{self.aim} {self.name}"


class _Entry(Model):
    match: str | None = None
    to: str | float | None = None
    minimise: str | list[str] = []
    maximise: str | list[str] = []


def read_goals(given: Any, spacing_fm: float | None) -> list[Goal]:
    goals = []
    for data in given if isinstance(given, list) else [given]:
        if isinstance(data, dict):
            data = {re.sub("mize$", "mise", str(key).lower()): value for key, value in data.items()}
        entry = validate(_Entry, data, "The campaign's `goal`")
        if (entry.match is None) != (entry.to is None):
            raise Refusal("`match` and `to` go together.", "Write goal: {match: eta.energy, to: 689 MeV}.")
        if entry.match is not None:
            name = _name(entry.match)
            goals.append(Goal("match", name, *_target(str(entry.to), name, spacing_fm)))
        goals += [Goal("minimise", _name(name)) for name in _listed(entry.minimise)]
        goals += [Goal("maximise", _name(name)) for name in _listed(entry.maximise)]

    matches = sum(goal.aim == "match" for goal in goals)
    if not (0 < len(goals) == matches <= MAX_MATCHES or (not matches and len(goals) in (1, 2))):
        raise Refusal(
            f"The campaign has {matches} goals to match, and {len(goals) - matches} to minimise or maximise.",
            f"Give up to {MAX_MATCHES} of the first kind, or else one or two of the second.",
        )
    if len({goal.name for goal in goals}) < len(goals):
        raise Refusal("Two goals name the same number.", "Name each once.")
    return goals


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def _name(text: str) -> str:
    if text.strip().lower() == "seconds":
        return "seconds"
    if not (parts := re.fullmatch(r"(\w+\.\w+)(\.error|\.cost)?", text.strip(), re.IGNORECASE)):
        raise Refusal(
            f"`{text}` names no number.", "A goal is <line>.<key>, <line>.<key>.error, <line>.<key>.cost or seconds."
        )
    return parts[1] + (parts[2] or "").lower()


def _target(text: str, name: str, spacing_fm: float | None) -> tuple[float, float]:
    """In lattice units, with its own error and the spacing's."""
    number, unit, *_ = *re.split(r"([mg]ev)$", text.strip().lower()), ""
    try:
        target = uncertain(number)
    except ValueError:
        raise Refusal(f"The target `{text}` is no number.", "Write it as 0.95, 689 MeV or 2.9839(4) GeV.") from None
    if not unit:
        return float(target), target.error
    if not re.search(r"(energy|mass|decay_constant)$", name):
        raise Refusal(f"{name} is no energy, so its target can't be {text}.", "Give it in lattice units.")
    if not spacing_fm:
        raise Refusal(
            f"The target {text} needs the lattice spacing, and the ensemble has none.",
            "Give it in lattice units, or --set ensemble.spacing_fm=VALUE.",
        )
    scale = (1000 if unit == "gev" else 1) / HBAR_C
    return scale * target * spacing_fm, scale * math.hypot(target.error * spacing_fm, target * error_of(spacing_fm))
