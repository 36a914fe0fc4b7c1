"""The measurements that another's analysis can't do without. They are found by their meaning, whatever their names."""

import itertools

from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.registry import KINDS


def companions_of(m: Measurement, measurements: list[Measurement]) -> list[Measurement]:
    """In the order of `m.companions()`."""
    by_meaning = {meaning(other): other for other in reversed(measurements)}
    return [by_meaning[meaning(needed)] for needed in _needed(m)]


def with_companions(measurements: list[Measurement]) -> list[Measurement]:
    """Those that are missing come last."""
    found = list(measurements)
    wanted = [needed for m in measurements for needed in _needed(m)]
    known = set(map(meaning, measurements if wanted else ()))
    for needed in wanted:
        if meaning(needed) not in known:
            known.add(meaning(needed))
            taken = {m.name for m in found}
            choices = itertools.chain([needed.name], (f"{needed.name}_{n}" for n in itertools.count(2)))
            found.append(needed.model_copy(update={"name": next(name for name in choices if name not in taken)}))
    return found


def _needed(m: Measurement) -> list[Measurement]:
    role = {"auxiliary": True, "notes": [f"It serves the disconnected diagrams of {m.name}."]}
    return [KINDS[entry["kind"]].model_validate(entry | role) for entry in m.companions()]
