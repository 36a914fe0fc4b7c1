"""Compares a request's plan with measurements that are written out."""

from core_architecture.errors import Refusal
from core_architecture.paths import DATA
from core_architecture.plan.ensemble import read_ensemble
from core_architecture.plan.fingerprint import meaning
from core_architecture.planner.builtin import plan_request
from tests.verify.golden import plan_of

Q4X16 = read_ensemble(DATA / "benchmark/gauge/Q4x16.yaml")


def planned(request):
    return plan_request(request, lambda name: Q4X16)


def asked(plan):
    return [meaning(m) for m in plan.measurements if not m.auxiliary]


def assert_measures(plan, *measurements):
    found = [m.model_dump(exclude_defaults=True, exclude={"notes"}) for m in plan.measurements]
    assert asked(plan) == asked(plan_of(*measurements)), found


def share_understood(cases):
    """Of (text, plan). Each text must give its plan or be refused."""
    understood = []
    for text, meant in cases:
        try:
            plan = planned(text)
        except Refusal:
            plan = None
        assert not plan or (asked(plan), plan.quarks) == (asked(meant), meant.quarks), text
        understood.append(bool(plan))
    return sum(understood) / len(understood)


def smeared(width, steps, **options):
    return {"smearing": {"width": width, "steps": steps, **options}}
