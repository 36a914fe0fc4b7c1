"""Whether two plans ask for the same numbers, and how they differ."""

import difflib

from core_architecture.plan.documents import dump_yaml
from core_architecture.plan.ensemble import parse_configs
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan


def same_meaning(one: Plan, other: Plan) -> bool:
    """Names, notes, spelling, the order of measurements and further auxiliary ones don't count."""
    return _setting(one) == _setting(other) and not _unshared(one, other) and not _unshared(other, one)


def plan_diff(old: Plan, new: Plan, labels: tuple[str, str] = ("before", "after")) -> str:
    """A unified diff of the two files, but for the words of the request."""
    before, after = (dump_yaml(plan.model_copy(update={"request": ""})).splitlines() for plan in (old, new))
    return "\n".join(difflib.unified_diff(before, after, *labels, lineterm=""))


def meaning_diff(one: Plan, other: Plan, labels: tuple[str, str]) -> str:
    """The same, of only those measurements that the other plan lacks."""
    return plan_diff(
        one.model_copy(update={"measurements": _unshared(one, other)}),
        other.model_copy(update={"measurements": _unshared(other, one)}),
        labels,
    )


def _setting(plan: Plan) -> tuple[object, ...]:
    quarks = {flavour: (q.bare_mass, q.csw, q.tolerance, q.t_boundary) for flavour, q in plan.quarks.items()}
    return (plan.ensemble or "").lower(), set(parse_configs(plan.configs or "")), quarks


def _unshared(plan: Plan, other: Plan) -> list[Measurement]:
    shared = set(map(meaning, other.measurements))
    own = [m for m in plan.measurements if not m.auxiliary and meaning(m) not in shared]
    return [m.model_copy(update={"name": m.kind, "notes": []}) for m in own]
