"""Requests that a model wrote without sight of the planner, each with what it meant.

The measurements are model-labelled: each is a plan that a model judged to be what the request meant.
"""

import json
from pathlib import Path

import pytest

from core_architecture import physics
from core_architecture.errors import Refusal
from core_architecture.plan.model import Plan
from tests.builtin.expected import Q4X16, planned, share_understood
from tests.verify.golden import plan_of

SETS = sorted(Path(__file__).with_name("blind").glob("*.json"))
REQUESTS = [case for path in SETS for case in json.loads(path.read_text(encoding="utf-8"))]


def _plan(case):
    return Plan(measurements=plan_of(*case["measurements"]).measurements, quarks=case.get("quarks", {}))


def test_none_is_misread_and_nine_in_ten_are_understood():
    cases = [case for case in REQUESTS if "measurements" in case]
    meant = [_plan(case) for case in cases]
    assert share_understood(zip((case["text"] for case in cases), meant, strict=True)) >= 0.91


@pytest.mark.parametrize(
    "text", [case["text"] for case in REQUESTS if "measurements" not in case], ids=lambda t: t[:50]
)
def test_any_other_is_refused_before_a_solve(text):
    with pytest.raises(Refusal):
        physics.compile_plan(planned(text), Q4X16)
