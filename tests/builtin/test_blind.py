"""Requests that a model wrote without sight of the planner, each with what it meant.

The measurements are model-labelled: each is a plan that a model judged to be what the request meant.
"""

import json
from pathlib import Path

import pytest

from core_architecture import physics
from core_architecture.errors import Refusal
from tests.builtin.expected import Q4X16, assert_measures, planned

SETS = sorted(Path(__file__).with_name("blind").glob("*.json"))
REQUESTS = [case for path in SETS for case in json.loads(path.read_text(encoding="utf-8"))]


def chosen(key):
    return pytest.mark.parametrize(
        "case", [case for case in REQUESTS if key in case], ids=lambda case: case["text"][:50]
    )


@chosen("measurements")
def test_a_request_within_our_scope_is_understood(case):
    plan = planned(case["text"])
    assert_measures(plan, *case["measurements"])
    assert plan.model_dump(exclude_defaults=True).get("quarks") == case.get("quarks")


@chosen("unread")
def test_one_that_is_beyond_the_planner_gives_no_plan(case):
    with pytest.raises(Refusal):
        planned(case["text"])


@chosen("refused")
def test_any_other_is_refused_before_a_solve(case):
    with pytest.raises(Refusal):
        physics.compile_plan(planned(case["text"]), Q4X16)
