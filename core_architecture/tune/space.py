"""The variables of a campaign. A range or a list of choices is a map from [0, 1]; an operator is open."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import create_model

from core_architecture.errors import Refusal, concerning
from core_architecture.plan.documents import Model, suggest, validate
from core_architecture.tune.campaign import as_text
from core_architecture.tune.interpolators import Interpolator, operator_of
from core_architecture.tune.record import Values

MAX_VARIABLES = 12
_KEYS: dict[str, Any] = {
    **dict.fromkeys(("from", "to"), (str | float | None, None)),
    **dict.fromkeys(("log", "whole"), (bool, False)),
    "choices": (list[Any] | None, None),
    "operator": (str | None, None),
    "start": (Any, None),
}
_Entry = create_model("_Entry", __base__=Model, **_KEYS)


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    log: bool = False
    whole: bool = False
    starts: tuple[float, ...] = ()

    def at(self, u: float) -> float:
        u = min(max(u, 0.0), 1.0)
        value = self.low * (self.high / self.low) ** u if self.log else self.low + u * (self.high - self.low)
        if self.whole:
            return round(value)
        width = value * math.log(self.high / self.low) if self.log else self.high - self.low
        return min(max(round(float(value), 5 - math.ceil(math.log10(width))), self.low), self.high)

    def place(self, value: float) -> float:
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def slope(self, value: float) -> float:
        """Of the value in its place."""
        return value * math.log(self.high / self.low) if self.log else self.high - self.low

    def checked(self, value: Any) -> float:
        number = typed(value)
        if type(number) not in (int, float) or not self.low <= number <= self.high or (self.whole and number % 1):
            raise Refusal(f"{value!r} is not in its range, {self}.", "Give a number that is.")
        return round(number) if self.whole else float(number)

    def features(self, values: list[float]) -> NDArray[Any]:
        return np.array([[self.place(value)] for value in values])

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}" + ", logarithmic" * self.log + ", whole" * self.whole


@dataclass(frozen=True)
class Choices:
    choices: tuple[Any, ...]
    starts: tuple[Any, ...] = ()

    def at(self, u: float) -> Any:
        return self.choices[min(max(int(u * len(self.choices)), 0), len(self.choices) - 1)]

    def place(self, value: Any) -> float:
        return (self.choices.index(value) + 0.5) / len(self.choices)

    def checked(self, value: Any) -> Any:
        if typed(value) not in self.choices:
            raise Refusal(f"{value!r} is not {self}.", "Give one of these.")
        return self.choices[self.choices.index(typed(value))]

    def features(self, values: list[Any]) -> NDArray[Any]:
        """Numbers lie along a line, and other choices equally far from each other."""
        if all(type(choice) in (int, float) for choice in self.choices):
            return np.array([[self.place(value)] for value in values])
        return np.eye(len(self.choices))[[self.choices.index(value) for value in values]] / math.sqrt(2)

    def __str__(self) -> str:
        return f"one of {', '.join(map(as_text, self.choices))}"


Variable = Range | Choices | Interpolator


@dataclass(frozen=True)
class Space:
    variables: dict[str, Variable]

    @property
    def free(self) -> dict[str, Variable]:
        return {name: v for name, v in self.variables.items() if not (isinstance(v, Choices) and len(v.choices) == 1)}

    @property
    def open(self) -> dict[str, Interpolator]:
        return {name: v for name, v in self.variables.items() if isinstance(v, Interpolator)}

    @property
    def starts(self) -> list[Values]:
        """The first is what the winner has to beat. A variable that has no start stands in its middle."""
        count = max(len(variable.starts) for variable in self.variables.values())
        given = [
            {name: v.starts[n % len(v.starts)] for name, v in self.variables.items() if v.starts} for n in range(count)
        ]
        return [self.at({}) | values for values in given]

    def at(self, places: Mapping[str, float]) -> Values:
        return {
            name: v.starts[0] if isinstance(v, Interpolator) else v.at(places.get(name, 0.5))
            for name, v in self.variables.items()
        }

    def checked(self, values: Values) -> Values:
        for name in values.keys() - self.variables.keys():
            raise Refusal(f"There is no variable `{name}`.", suggest(name, self.variables))
        for name in self.free.keys() - values.keys():
            raise Refusal(f"The variable `{name}` has no value.", "Give one to each.")
        checked = self.at({})
        for name, value in values.items():
            with concerning(name):
                checked[name] = self.variables[name].checked(value)
        return checked

    def are_known(self, points: list[Values], known: list[Values]) -> NDArray[Any]:
        same = np.ones((len(points), len(known)), bool)
        for name, variable in self.free.items() if same.size else ():
            new, old = [values[name] for values in points], [values[name] for values in known]
            same &= (
                variable.same(new, old) if isinstance(variable, Interpolator) else [[a == b for b in old] for a in new]
            )
        return np.asarray(same.any(axis=1))

    def features(self, points: list[Values]) -> NDArray[Any]:
        return np.hstack([v.features([values[name] for values in points]) for name, v in self.free.items()])


def typed(value: Any) -> Any:
    """The files' scalars arrive as text."""
    if isinstance(value, list):
        return [typed(item) for item in value]
    text = str(value).strip().replace("\u2212", "-")
    if isinstance(value, str) and re.fullmatch(r"[+-]?(\d{1,18}\.?\d*|\.\d+)(e[+-]?\d\d?)?", text, re.I | re.A):
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    return {"true": True, "false": False}.get(text.lower(), value)


def read_space(vary: dict[str, Any], masses: Mapping[str, float]) -> Space:
    """An end of a range may be given from one of the ensemble's `masses`, as in `light + 0.5`."""
    variables = {}
    for name, data in vary.items():
        entry = validate(_Entry, data, f"The variable `{name}`").model_dump()
        with concerning(f"The variable `{name}`"):
            variables[name] = _variable(entry, masses)
    space = Space(variables)
    if not 0 < len(space.free) <= MAX_VARIABLES:
        raise Refusal(f"{len(space.free)} variables can vary.", f"Give 1 to {MAX_VARIABLES} a range or some choices.")
    return space


def _variable(entry: dict[str, Any], masses: Mapping[str, float]) -> Variable:
    given = {key for key, value in entry.items() if value is not None and value is not False} - {"start"}
    start = entry["start"]
    if given == {"operator"} and start:
        starts = tuple(map(str, start if isinstance(start, list) else [start]))
        return Interpolator(entry["operator"], tuple(map(operator_of, starts)))
    if given == {"choices"} and entry["choices"]:
        choices = typed(entry["choices"])
        distinct = tuple(choice for n, choice in enumerate(choices) if choice not in choices[:n])
        return Choices(distinct, () if start is None else (Choices(distinct).checked(start),))
    if given - {"log", "whole"} != {"from", "to"}:
        raise Refusal(
            "It is no range, list or operator.", "Give `from` and `to`, some `choices`, or `operator` and `start`."
        )

    low, high = (_end(entry[key], masses) for key in ("from", "to"))
    if entry["whole"]:
        low, high = math.ceil(low), math.floor(high)
    if not low < high:
        raise Refusal(f"The range from {entry['from']} to {entry['to']} is empty.", "Give `from` below `to`.")
    if entry["log"] and low <= 0:
        raise Refusal("A logarithmic range can't reach zero.", "Give `from` above it.")
    shape = low, high, entry["log"], entry["whole"]
    return Range(*shape, () if start is None else (Range(*shape).checked(start),))


def _end(given: Any, masses: Mapping[str, float]) -> float:
    parts = re.fullmatch(r"([a-z]+)([+-].+)?", str(given).lower().replace(" ", ""))
    origin, number = (masses[parts[1]], parts[2] or 0) if parts and parts[1] in masses else (0.0, given)
    if type(typed(number)) not in (int, float):
        raise Refusal(
            f"`{given}` is no number.", "Give one, or a mass of the ensemble and a step, as in `light + 0.5`."
        )
    return float(f"{origin + typed(number):.12g}")
