"""A trial's numbers, from its run: analysis.json, the correlator, and the times in its logs. No model has a say."""

from __future__ import annotations

import json
import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core_architecture import analysis
from core_architecture.analysis.export import read_observables
from core_architecture.analysis.findings import Unsupported
from core_architecture.analysis.fitting import MIN_FOR_FITS
from core_architecture.analysis.statistics import MIN_FOR_ERRORS
from core_architecture.errors import Refusal
from core_architecture.plan.documents import suggest
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.store import RunFolder, ledger
from core_architecture.store.files import read_bytes
from core_architecture.tune.excited_fraction import excited_share
from core_architecture.tune.goals import Goal
from core_architecture.tune.record import Result

EXCITED = "excited_fraction"
_UNFITTED = (EXCITED, "mean", "Q", "t0", "w0", "topological_susceptibility")
_OF_KIND = {
    "three_point": ["bare_charge", "bare_matrix_element"],
    "flow": ["t0", "w0", "Q"],
    **{kind: ["mean"] for kind in ("plaquette", "polyakov_loop", "quark_loop", "custom")},
}
_OF_QUANTITY = {
    "dispersion_relation": ["c_squared", "xi"],
    "decay_constant": ["bare_decay_constant", "decay_constant"],
    "pcac_mass": ["bare_pcac_mass", "pcac_mass"],
    "charge": ["charge", "over_vector_charge"],
    "form_factors": ["radius_squared"],
    "static_potential": ["r0", "r1", "string_tension"],
    "flow_scales": ["topological_susceptibility"],
    "phase_shift": ["scattering_length"],
}


def keys_of(m: Measurement) -> list[str]:
    """The single numbers that its analysis can give."""
    keys = ["energy", EXCITED] if m.operators and not m.insertions else list(_OF_KIND.get(m.kind, []))
    for quantity in m.quantities or ():
        keys += _OF_QUANTITY.get(quantity, [])
    return keys


def require_given(goal: Goal, plan: Plan, ensemble: Ensemble, times: tuple[int, int]) -> None:
    if not goal.line:
        return
    if goal.line not in (names := [m.name for m in plan.measurements]):
        raise Refusal(f"The goal is {goal.name}, but the request has no line `{goal.line}`.", suggest(goal.line, names))
    if goal.key not in (keys := keys_of(plan[goal.line])):
        raise Refusal(
            f"The line `{goal.line}` gives no `{goal.key}`.", suggest(goal.key, keys) if keys else "Name another."
        )
    if len(ensemble.configs) < (needed := MIN_FOR_ERRORS if goal.key in _UNFITTED else MIN_FOR_FITS):
        cause = f"{goal.name} needs {needed} configurations, and the campaign has {len(ensemble.configs)}."
        raise Refusal(cause, "Give it more.")
    kept = plan[goal.line].stored_axes(ensemble.dims).get("t", [])
    if goal.key == EXCITED and not (times[0] < times[1] and {*times, times[1] + 1} <= set(kept)):
        cause = f"{goal.name} needs the slices {times[0]} < {times[1]} < {times[1] + 1} of its line."
        raise Refusal(cause, "Keep them, or give the campaign other `times`.")


@dataclass
class Scores:
    """Of a finished run. Whatever lacks support raises `Unsupported`."""

    run: RunFolder
    times: tuple[int, int]

    def result(self, goal: Goal) -> Result:
        if not goal.line:
            return self.seconds
        found = self._number(goal.line, goal.key)
        if not goal.part:
            return found
        vague = math.sqrt(0.5 / (len(self.run.ensemble().configs) - 1))  # the relative error of an error
        if goal.part == "error":
            return Result(value=found.error, error=vague * found.error)
        cost = found.error**2 * self.seconds.value
        return Result(value=cost, error=math.hypot(2 * vague * cost, found.error**2 * self.seconds.error))

    def energy(self, line: str, is_fitted: bool) -> Any:
        """As a pyerrors `Obs`: the fit's, or else the effective one at the late time."""
        if not is_fitted:
            return excited_share(self._data[line], *self.times).energy
        if (fitted := read_observables(self.run.analysis).get(line, {}).get("energy")) is None:
            raise Unsupported(f"The analysis in {self.run.path} gives no {line}.energy with an error.")
        return fitted

    def has_plateau(self, line: str) -> bool:
        return "energy" in self._analysis.get(line, {})

    def observable(self, goal: Goal) -> Any:
        """As a pyerrors `Obs`. None for a time or an error, which has no samples."""
        if goal.is_scale:
            return None
        if goal.key == EXCITED:
            return excited_share(self._data[goal.line], *self.times).fraction
        return read_observables(self.run.analysis).get(goal.line, {}).get(goal.key)

    @cached_property
    def seconds(self) -> Result:
        """From the median configuration, since the first also pays for compiling and tuning kernels."""
        times = np.array(list(dict(re.findall(r"^lqcd: (\S+) done in (\d+\.\d+) s$", self._log, re.M)).values()), float)
        if not len(times):
            raise Unsupported("Its logs hold no time.")
        count, median = len(self.run.ensemble().configs), float(np.median(times))
        scatter = 1.48 * float(np.median(np.abs(times - median)))  # a normal distribution's width, from its quartiles
        return Result(value=count * median, error=count * 1.25 * scatter / math.sqrt(len(times)))

    @property
    def residual(self) -> float | None:
        return max(map(float, re.findall(r"true residual (\d\.\de-\d+)", self._log)), default=None)

    def _number(self, line: str, key: str) -> Result:
        if key == EXCITED:
            return result_of(excited_share(self._data[line], *self.times).fraction)
        entry = self._analysis.get(line, {})
        found = entry.get(key) or {}
        if found.get("value") is None or found.get("error") is None:
            reasons = [note["text"] for note in entry.get("notes", [])]
            raise Unsupported(" ".join([f"The analysis gives no {line}.{key}.", *reasons[:3]]))
        return Result(value=found["value"], error=found["error"])

    @cached_property
    def _analysis(self) -> dict[str, Any]:
        folder = analysis.analyze(self.run.path).folder
        return dict(json.loads((folder / "analysis.json").read_text())["measurements"])

    @cached_property
    def _data(self) -> dict[str, analysis.Data]:
        return analysis.load(self.run.path)

    @cached_property
    def _log(self) -> str:
        """By the files, since the ledger of a copied folder lists no tasks."""
        entries = [entry for entry in ledger.entries(self.run) if entry.stage != "test"]
        logs = [log for entry in entries for log in sorted(entry.folder.glob("[0-9]*.log"))]
        return "\n".join(read_bytes(log).decode(errors="replace") for log in logs)


def result_of(observable: Any) -> Result:
    return Result(value=observable.value, error=observable.dvalue)
