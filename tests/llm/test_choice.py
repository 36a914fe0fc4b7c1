"""`--planner auto`: which planner reads a request, and what happens when the two disagree."""

from dataclasses import replace

import pytest

from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Client
from core_architecture.llm.settings import Endpoint, LlmSettings
from core_architecture.plan.model import Plan
from core_architecture.planner import make_plan, revise_plan
from core_architecture.planner.compare import meaning_diff, same_meaning
from tests.llm.planning import APPROVED, LARGE, context, operator_of, planned, two_point
from tests.llm.server import ScriptedServer, error

REQUEST = "Compute the pion two-point function."
PION, SCALAR = two_point("dbar g5 u"), two_point("dbar u")


def test_without_a_key_auto_is_the_built_in_planner_and_llm_is_refused():
    told = []
    with ScriptedServer() as server:
        client = Client(LlmSettings(), Endpoint.read(server.env | {"OPENAI_API_KEY": ""}))
        assert operator_of(make_plan(REQUEST, context(client, "auto", told=told))) == "dbar g5 u"
        with pytest.raises(Refusal, match="OPENAI_API_KEY"):
            make_plan(REQUEST, context(client, "llm"))
        make_plan(REQUEST, context(server.client(), "builtin"))
    assert told == ["Planner: built-in (OPENAI_API_KEY is not set)."]
    assert not server.requests


def test_with_a_key_auto_names_the_model_and_the_second_opinion():
    told = []
    with ScriptedServer(planned(two_point("dbar gx gy gz gt u")), APPROVED) as server:
        plan = make_plan(REQUEST, context(server.client(), "auto", told=told))
    assert operator_of(plan) == "dbar gx gy gz gt u"
    assert told[0].startswith("Planner: scripted at 127.0.0.1")
    assert "in the same way" in told[1]


def test_naming_the_ensemble_that_the_run_has_anyway_is_no_difference():
    with ScriptedServer(planned(PION, ensemble="Large"), APPROVED) as server:
        on_large = replace(context(server.client(), "auto"), ensemble=lambda name: LARGE)
        assert make_plan(REQUEST, on_large).ensemble == "Large"


def test_a_request_beyond_the_built_in_planner_is_the_models_alone():
    told = []
    with ScriptedServer(planned(PION), APPROVED) as server:
        plan = make_plan("Whatever Yukawa predicted, please", context(server.client(), "auto", told=told))
    assert operator_of(plan) == "dbar g5 u"
    assert "no second opinion" in told[1]


@pytest.mark.parametrize("answers", [None, [""]])
def test_plans_that_differ_stop_unless_a_person_chooses(answers):
    told = []
    with ScriptedServer(planned(SCALAR), APPROVED) as server, pytest.raises(Refusal, match="--planner") as refusal:
        make_plan(REQUEST, context(server.client(), "auto", answers, told))
    lines = {" ".join(line.split()) for text in [*told, refusal.value.cause] for line in text.splitlines()}
    assert {"--- builtin", "+++ model", "- - dbar g5 u", "+ - dbar u"} <= lines


@pytest.mark.parametrize(("answers", "chosen"), [(["yes", " Model"], "dbar u"), (["built-in"], "dbar g5 u")])
def test_a_person_chooses_by_name(answers, chosen):
    with ScriptedServer(planned(SCALAR), APPROVED) as server:
        assert operator_of(make_plan(REQUEST, context(server.client(), "auto", list(answers)))) == chosen


def test_feedback_is_cross_checked_too():
    with ScriptedServer(planned(PION | {"momenta": [[0, 1, 0]]}), APPROVED) as server:
        plan = make_plan(REQUEST, context(server.client(), "builtin"))
        with pytest.raises(Refusal, match="differently"):
            revise_plan(plan, "Use momentum (0,0,1).", context(server.client(), "auto"))


@pytest.mark.parametrize("status", [401, 500])
def test_a_failing_endpoint_causes_no_switch(status):
    with ScriptedServer(error(status)) as server, pytest.raises(Failure, match=f"(?s){status}.*--planner builtin"):
        make_plan(REQUEST, context(server.client(retries=0), "auto"))


def plan_of(*measurements, **fields):
    return Plan(measurements=[m | {"name": f"m{n}"} for n, m in enumerate(measurements)], **fields)


@pytest.mark.parametrize(
    ("other", "same"),
    [
        (plan_of(SCALAR | {"notes": ["An a0."]}, PION, configs="1,2,3"), True),
        (plan_of(PION, SCALAR | {"auxiliary": True}, two_point("sbar s", auxiliary=True), configs="1:3"), True),
        (plan_of(PION, configs="1:3"), False),
        (plan_of(PION, SCALAR, two_point("sbar s"), configs="1:3"), False),
        (plan_of(PION, SCALAR | {"sink": {"operators": ["- dbar u"]}}, configs="1:3"), False),
        (plan_of(PION, SCALAR, configs="1:4"), False),
        (plan_of(PION, SCALAR, configs="1:3", ensemble="Large"), False),
        (plan_of(PION, SCALAR, configs="1:3", quarks={"light": 0.1}), False),
    ],
)
def test_what_counts_as_a_difference(other, same):
    plan = plan_of(PION, SCALAR, configs="1:3")
    assert same_meaning(plan, other) == same_meaning(other, plan) == same
    assert same or meaning_diff(plan, other, ("one", "other"))
