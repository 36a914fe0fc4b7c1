"""The measurements of all lines in one list, with distinct names and no needless repetition."""

import itertools
from dataclasses import dataclass, replace

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Piece
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.quantities.names import QUANTITIES

MAX_MEASUREMENTS = 256


@dataclass(frozen=True)
class Made:
    measurement: Measurement
    head: Piece
    has_name: bool
    """Whether its line gives it one."""
    added: bool
    """Whether its line needs it, and does not ask for it."""


def named(made: list[Made]) -> list[Made]:
    """Those that were added come last. One with no name of its own is left out if another gives its numbers,
    unless it has a part of its own in the analysis."""
    names: set[str] = set()
    for one in made:
        if one.has_name and one.measurement.name in names:
            raise one.head.refusal(f"two measurements are named `{one.measurement.name}`.", "Rename one.")
        names |= {one.measurement.name} if one.has_name else set()
    known = {meaning(one.measurement) for one in made if one.has_name}
    steered = {(meaning(one.measurement), _part(one.measurement)) for one in made if one.has_name}
    measurements = []
    for one in sorted(made, key=lambda one: one.added):
        m = one.measurement
        if one.has_name:
            measurements.append(one)
        elif meaning(m) not in known or (any(_part(m)) and (meaning(m), _part(m)) not in steered):
            steered.add((meaning(m), _part(m)))
            known.add(meaning(m))
            choices = itertools.chain([m.name], (f"{m.name}_{n}" for n in itertools.count(2)))
            name = next(choice for choice in choices if choice not in names)
            names.add(name)
            measurements.append(replace(one, measurement=m.model_copy(update={"name": name})))
    if len(measurements) > MAX_MEASUREMENTS:
        raise Refusal(f"The request has more than {MAX_MEASUREMENTS} measurements.", "Split it into several runs.")
    asked: dict[str, list[str]] = {}
    for one in made:
        if one.measurement.quantities and not (one.has_name or one.measurement.joins_a_mass):
            asked.setdefault(meaning(one.measurement), []).extend(one.measurement.quantities)
    return [_giving(one, asked.pop(meaning(one.measurement), [])) if asked else one for one in measurements]


def _part(m: Measurement) -> tuple[str, bool]:
    return repr(m.fit) if m.fit else "", m.joins_a_mass


def _giving(one: Made, asked: list[str]) -> Made:
    """It gives the quantities of the lines that were left out for it."""
    m = one.measurement
    quantities = [name for name in QUANTITIES if name in asked or name in (m.quantities or ())]
    return replace(one, measurement=m.model_copy(update={"quantities": quantities or None}))
