"""Solve, critique and rewrite, with scripted replies. They test the exchange, and say nothing of a model's accuracy."""

import json
from dataclasses import replace

import pytest

from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Client
from core_architecture.llm.settings import Endpoint, LlmSettings
from core_architecture.plan.model import Plan, read_plan
from core_architecture.plan.request import read_request, write_request
from core_architecture.planner import make_plan, revise_plan
from tests.llm.planning import APPROVED, GOLDEN, context, objection, operator_of, planned, two_point
from tests.llm.server import KEY, SEARCH_KEY, ScriptedServer, Step, call, error, say

K_PLUS, K_MINUS = two_point("sbar g5 u"), two_point("ubar g5 s")


def test_the_critique_mends_a_wrong_first_plan():
    steps = planned(K_PLUS), objection("That is the K+."), planned(K_MINUS), APPROVED
    with ScriptedServer(*steps) as server:
        plan = make_plan("K- correlator", context(server.client(models={"critic": "strict"})))
    assert (operator_of(plan), plan.request) == ("ubar g5 s", "K- correlator")
    assert [body["model"] for body in server.requests] == ["scripted", "strict"] * 2
    assert "u sbar, with charge 1. With these quarks the catalogue has K+: sbar g5 u" in server.last_message(1)
    assert ["response_format" in body for body in server.requests] == [False, True] * 2
    assert "JSON" in server.requests[1]["messages"][0]["content"]  # or `json_object` is rejected
    assert "That is the K+." in server.last_message(2)
    assert [message["role"] for message in server.requests[3]["messages"]] == ["system", "user"]


@pytest.mark.parametrize(
    ("first", "fact"),
    [
        ("two-point of ubar g7 s", "`ubar g7 s`"),
        ("plaquette\ntwo-point of K-; momentum 1", "Line 2, column 18: can't read `momentum 1`.\nThe nearest clause"),
        ("two-point of K-; keep t = 16", "outside a lattice of 16 time slices"),
        ("two-point from K- to K+", "exactly zero"),
        ('two-point of K-; ensemble "../secret.yaml"', "a preset's name"),
        ('quasi-PDF of pion; t_seq 4; ensemble "../secret.yaml"', "a preset's name"),
        ('two-point of K-; save propagators to "mine"', "that the user names"),
        ('two-point of K-; distillation with 4 vectors at t = 0; eigenvectors from "mine"', "that the user names"),
        ("two-point of K-; configurations ../100", "onfigurations"),
        ("two-point of K-\nQUESTION: Or not?", "exactly one"),
        ("QUESTION: Which?\nREFUSAL: None.", "exactly one"),
        ('{"plan": {"measurements": []}}', "is JSON"),
        ("```\ntwo-point of K-\n```\nOr:\n```\ntwo-point of K+\n```", "several blocks"),
        ("# Nothing to do.", "0 measurements"),
    ],
)
def test_mistakes_go_back_as_facts(first, fact):
    with ScriptedServer(say(first), say("two-point of K-"), APPROVED) as server:
        assert operator_of(make_plan("K- correlator", context(server.client()))) == "ubar g5 s"
    assert fact in server.last_message(1)


@pytest.mark.parametrize(
    "answer",
    [
        "# The kaon is the K-.\r\ntwo-point of K-; momentum (0,0,1)\r\n",
        "Here it is:\n```text\nall: momentum (0,0,1)\ntwo-point of K-  # The kaon is the K-.\n```\nGood luck.",
    ],
)
def test_the_critic_gets_the_read_back_of_the_lines_with_their_comments(answer):
    with ScriptedServer(say(answer), APPROVED) as server:
        plan = make_plan("A moving kaon", context(server.client()))
    read_back = write_request(read_request("two-point of K-; momentum (0,0,1)"))
    assert write_request(plan) == read_back
    assert plan.measurements[0].notes[-1] == "The kaon is the K-."
    assert f"A moving kaon\n\nRead-back:\n{read_back}" in server.last_message()
    assert "# The kaon is the K-." in server.last_message()


def test_feedback_keeps_the_notes_of_what_it_leaves_alone_and_sends_no_path():
    before = Plan(measurements=[K_MINUS | {"notes": ["Mine."]}], ensemble="/home/me/own.yaml", request="K-")
    with ScriptedServer(say(write_request(before).partition("\n")[2] + "plaquette"), APPROVED) as server:
        ours = replace(context(server.client()), ensemble=lambda name: GOLDEN)
        plan = revise_plan(before, "Add the plaquette", ours)
    assert (plan.ensemble, plan.measurements[0], len(plan.measurements)) == (before.ensemble, before.measurements[0], 2)
    assert "/home" not in json.dumps(server.requests)


def test_the_compilers_warnings_reach_the_critic_and_the_rewrite():
    def loop(size):
        return planned({"name": "loop", "kind": "wilson_loop", "R": [size], "T": [2]})

    with ScriptedServer(loop(5), objection("R is 1."), loop(1), APPROVED) as server:
        make_plan("A 1 x 2 Wilson loop", context(server.client()))
    assert ["Warning:" in server.last_message(n) for n in (1, 2, 3)] == [True, True, False]


@pytest.mark.parametrize(
    ("settings", "steps", "cause"),
    [
        ({"planner_rounds": 2}, [objection("Still wrong.")], "after 2 critiques:\n- Still wrong."),
        ({"max_total_tokens": 330}, [], "330 tokens"),
        ({"retries": 0}, [error(500)], "500"),
        ({"retries": 0}, [say("Looks fine to me!")], "critic's model gave no usable answer"),
    ],
)
def test_a_plan_that_no_critique_passed_is_a_failure_and_is_kept_as_a_draft(tmp_path, settings, steps, cause):
    script = planned(K_PLUS), objection("Wrong."), planned(K_MINUS), *steps
    with ScriptedServer(*script) as server, pytest.raises(Failure, match=cause) as failure:
        make_plan("K- correlator", context(server.client(tmp_path, **settings)))
    assert len(server.requests) == len(script)
    assert failure.value.exit_code == 1
    assert "plan.draft.yaml" in failure.value.mend
    assert operator_of(read_plan(tmp_path / "plan.draft.yaml")) == "ubar g5 s"


def test_a_question_is_put_to_the_user_and_the_answer_joins_the_request():
    told = []
    with ScriptedServer(say("QUESTION: Which kaon?"), planned(K_MINUS), APPROVED) as server:
        plan = make_plan("A kaon", context(server.client(), answers=["the negative one"], told=told))
    assert "The model asks: Which kaon?" in told
    assert all("the negative one" in text for text in (server.last_message(1), server.last_message(2), plan.request))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("**Question:** Which kaon?\x1b[2J", "Which kaon?"),
        ("REFUSAL: It needs quark loops.\nINSTEAD: Take the connected part.", "loops.\nTake the connected"),
    ],
)
def test_an_unattended_question_and_an_impossible_request_are_refusals(answer, words):
    with ScriptedServer(say(answer)) as server, pytest.raises(Refusal) as refusal:
        make_plan("A kaon", context(server.client()))
    assert words in str(refusal.value)
    assert "\x1b" not in str(refusal.value)


@pytest.mark.parametrize("text", [" \r\n", "pion " * 5000])
def test_an_empty_or_endless_request_costs_no_call(text):
    with ScriptedServer() as server, pytest.raises(Refusal, match="characters"):
        make_plan(text, context(server.client()))
    assert not server.requests


def test_a_request_gives_the_same_prompt_however_it_was_saved():
    with ScriptedServer(*[planned(K_MINUS), APPROVED] * 2) as server:
        for text in ("K⁻ with γ₅\n{{ at }} rest", "\ufeffK⁻ with\u00a0γ₅ \r\n\r\n{{ at }} rest\r\n"):
            make_plan(text, context(server.client()))
    assert server.requests[:2] == server.requests[2:]
    assert server.last_message(0).endswith("K⁻ with γ₅\n{{ at }} rest")


def test_a_named_preset_is_described_and_checked_against_but_no_path_is_sent():
    with ScriptedServer(planned(K_MINUS | {"times": [36]}, ensemble="LARGE"), APPROVED) as server:
        plan = make_plan("K- at half the time extent, on large.", context(server.client()))
    assert plan.ensemble == "Large"
    assert all("(24, 24, 24, 72)" in server.last_message(n) for n in (0, 1))
    assert ".lime" not in json.dumps(server.requests)


def test_the_runs_own_ensemble_may_be_named_and_feedback_keeps_a_preset():
    steps = planned(K_PLUS, ensemble="Q4x16"), APPROVED, planned(K_MINUS), APPROVED
    with ScriptedServer(*steps) as server:
        plan = make_plan("K+ on Q4x16", context(server.client()))
        assert plan.ensemble is None
        plan = revise_plan(plan.model_copy(update={"ensemble": "Large"}), "Take the K-", context(server.client()))
    assert plan.ensemble == "Large"


def test_the_critic_is_told_the_sources_momentum():
    decay = K_MINUS | {"kind": "three_point", "currents": ["sbar gt s"], "t_seq": [6], "transfers": [[0, 0, 1]]}
    with ScriptedServer(planned(decay), APPROVED) as server:
        make_plan("A form factor", context(server.client()))
    assert "source (0, 0, -1) -> sink (0, 0, 0)." in server.last_message()


def test_the_critic_sees_the_masses_that_a_plan_replaces_and_the_kinds_that_it_must_weigh():
    flow = {"name": "flow", "kind": "flow", "step": 0.02, "steps": 50, "at": [25, 50]}
    custom = {"name": "own", "kind": "custom", "description": "The mean plaquette."}
    with ScriptedServer(planned(flow, quarks={"charm": 0.7}), APPROVED, planned(custom), APPROVED) as server:
        for request in ("A flow", "Something else"):
            make_plan(request, context(server.client()))
    assert all(
        words in server.last_message(1) for words in ("charm 0.4159", "charm quark mass 0.7", "flow_time=2 (0.5, 1.0)")
    )
    assert ["Polyakov loop" in server.requests[n]["messages"][0]["content"] for n in (1, 3)] == [False, True]


def test_feedback_starts_a_rewrite_and_is_shown_as_a_diff():
    told = []
    with ScriptedServer(planned(K_PLUS), APPROVED, planned(K_MINUS), APPROVED) as server:
        ours = context(server.client(), told=told)
        plan = revise_plan(make_plan("A kaon", ours), "I meant the K-", ours)
    assert plan.request == "A kaon\nThen: I meant the K-"
    assert all(
        "two-point of sbar g5 u;" in server.last_message(n) and "I meant the K-" in server.last_message(n)
        for n in (2, 3)
    )
    changes = [" ".join(line.split()) for line in told[-1].splitlines()[2:] if line[0] in "+-"]
    assert changes == ["- - sbar g5 u", "+ - ubar g5 s"] * 2


def test_a_run_with_tools_a_search_and_a_question_replays_with_no_server_and_no_key(tmp_path):
    steps = [
        call("look_up_hadron", name="K-"),
        call("web_search", query="kaon"),
        Step({"organic": [{"title": "Kaon"}]}),
        say("QUESTION: At rest?"),
        planned(K_PLUS),
        objection("That is the K+."),
        planned(K_MINUS),
        APPROVED,
    ]
    with ScriptedServer(*steps) as server:
        plan = make_plan("K-", context(server.client(tmp_path / "first", search=True), answers=["yes"]))
    client = Client(
        LlmSettings(replay=tmp_path / "first"), Endpoint.read({"OPENAI_BASE_URL": server.url}), tmp_path / "again"
    )
    assert make_plan("K-", context(client, answers=["yes"])) == plan
    assert len({(tmp_path / run / "transcript.jsonl").read_bytes() for run in ("first", "again")}) == 1


def test_keys_that_are_pasted_or_echoed_reach_no_plan_file_or_message(tmp_path):
    told = []
    echo = say(f"two-point of K-  # {KEY} {SEARCH_KEY}")
    with ScriptedServer(echo, APPROVED, echo, objection(KEY), error(401, f"Bad key {KEY}")) as server:
        ours = context(server.client(tmp_path, search=True), told=told)
        plan = make_plan(f"K- {KEY}", ours)
        with pytest.raises(Failure, match=r"Bad key \[key\]") as failure:
            revise_plan(plan, SEARCH_KEY, ours)
    files = [path.read_text() for path in tmp_path.iterdir()]
    assert len(files) == 2
    assert not any(key in f"{plan}{told}{failure.value}{files}{server.requests}" for key in (KEY, SEARCH_KEY))
