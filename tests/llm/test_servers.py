"""Mocks of what OpenAI, vLLM, Ollama and DeepSeek do, after their source and their maintainers' words."""

import json
from functools import partial

import pytest

from core_architecture.cluster.settings import load_settings
from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Conversation
from core_architecture.llm.replies import read_json
from core_architecture.llm.settings import LlmSettings
from core_architecture.plan.documents import validate
from core_architecture.planner import make_plan
from tests.cli.command import PION, lqcd
from tests.llm.planning import APPROVED, context
from tests.llm.server import ScriptedServer, Step, call, error, say
from tests.llm.test_client import GOOD, TWICE, Count, ask

SENTENCE = "The pion's operator is `dbar g5 u`, with momenta (0, 0, 1) and t_seq = 12. "
CHARACTERS_A_TOKEN = 2.5  # as such dense text has


def settings(*assignments):
    return validate(LlmSettings, load_settings(assignments).section("llm"), "llm")


def reasoning_model(body):
    if "tools" in body and body.get("reasoning_effort") != "none":
        return error(400, "Function tools with reasoning_effort are not supported for this model.")
    return GOOD


def test_a_model_that_takes_tools_only_without_reasoning():
    parameters = settings("llm.parameters.reasoning_effort=none").parameters
    with ScriptedServer(reasoning_model, reasoning_model) as server:
        with pytest.raises(Failure, match=r"llm\.parameters\.reasoning_effort"):
            ask(server.client())
        assert ask(server.client(parameters=parameters)) == 3


def test_parameters_arrive_with_their_types():
    typed = "{top_p: 0.9, seed: 7, stop: [END, 007], user: null, chat_template_kwargs: {enable_thinking: False}}"
    with ScriptedServer(GOOD) as server:
        ask(server.client(parameters=settings(f"llm.parameters={typed}").parameters))
    sent = {key: value for key, value in server.requests[0].items() if key not in ("model", "messages", "tools")}
    right = {"top_p": 0.9, "seed": 7, "stop": ["END", "007"], "chat_template_kwargs": {"enable_thinking": False}}
    assert json.dumps(sent, sort_keys=True) == json.dumps(right, sort_keys=True)


@pytest.mark.parametrize(("name", "mend"), [("max_tokens", "max_reply_tokens"), ("Stream", "read whole")])
def test_a_parameter_that_the_client_sets_is_refused(name, mend):
    with pytest.raises(Refusal, match=mend):
        settings(f"llm.parameters.{name}=1")


@pytest.mark.parametrize("response_format", ["json_object", "json_schema"])
def test_a_format_never_keeps_a_model_from_its_tools(response_format):
    def constrained(body):
        return say({"quarks": 0}) if "response_format" in body else call("twice", word="u")

    with ScriptedServer(constrained, GOOD, GOOD) as server:
        assert ask(server.client(response_format=response_format)) == 3
        ask(server.client(response_format=response_format, tool_rounds=0))
    assert server.requests[-1]["response_format"]["type"] == response_format


@pytest.mark.parametrize(
    "complaint",
    [
        "This model's maximum context length is 8192 tokens. However, you requested 32100 tokens (100 in the "
        "messages, 32000 in the completion).",
        "'max_tokens' or 'max_completion_tokens' is too large: 32000. This model's maximum context length is 8192.",
    ],
)
def test_the_cap_on_a_reply_fits_a_short_context(complaint):
    def vllm(body):
        return error(400, complaint) if body.get("max_tokens", body.get("max_completion_tokens", 0)) > 8092 else GOOD

    with ScriptedServer(*[vllm] * 4) as server:
        assert ask(server.client(max_reply_tokens=settings().max_reply_tokens)) == 3
        client = server.client(max_reply_tokens=32_000)
        assert ask(client) == ask(client) == 3
    assert [body.get("max_tokens") for body in server.requests] == [None, 32_000, None, None]


def count(messages):
    return int(sum(len(message["content"]) for message in messages) / CHARACTERS_A_TOKEN)


def counting(step, fingerprint=None, **usage):
    return Step(step.body | {"usage": usage, "system_fingerprint": fingerprint})


def ollama(step, length=4096, keeps=2050):
    def answer(body):
        system, *others = body["messages"]
        while len(others) > 1 and count([system, *others]) > length:
            others.pop(0)
        tokens = count([system, *others])
        cached = {"cached_tokens": count([system])}
        return counting(
            step, "fp_ollama", prompt_tokens=keeps if tokens > length else tokens, prompt_tokens_details=cached
        )

    return answer


def ask_at_length(server, system, question):
    """With so many tokens in each."""
    system, question = (SENTENCE * int(n * CHARACTERS_A_TOKEN / len(SENTENCE)) for n in (system, question))
    return Conversation(server.client(), "planner", system, [TWICE]).ask(question, partial(read_json, Count)).quarks


@pytest.mark.parametrize(
    ("steps", "system", "question"),
    [
        ([ollama(GOOD)], 4000, 200),
        ([ollama(GOOD, keeps=4096)], 4000, 200),
        ([ollama(say("?" * 500)), ollama(GOOD)], 3600, 400),
    ],
    ids=["to half", "to the context", "the request is dropped"],
)
def test_a_silent_cut_of_the_prompt_is_a_failure(steps, system, question):
    with ScriptedServer(*steps) as server, pytest.raises(Failure, match=r"(?s)has cut.*OLLAMA_CONTEXT_LENGTH"):
        ask_at_length(server, system, question)
    assert not server.steps


def test_a_cut_is_seen_behind_a_gateway_too():
    with ScriptedServer(counting(GOOD, prompt_tokens=2050)) as server, pytest.raises(Failure, match="has cut"):
        ask_at_length(server, 4000, 200)


@pytest.mark.parametrize(
    "steps",
    [
        [ollama(say("?" * 500), 32_768), ollama(GOOD, 32_768)],
        [counting(GOOD, prompt_tokens=1500, prompt_tokens_details={"cached_tokens": 4000})],
        [counting(GOOD, prompt_tokens=1500, cache_read_input_tokens=4000)],
        [counting(GOOD, "fp_ollama", prompt_tokens=12)],
    ],
    ids=["counted within", "counted beside", "under another name", "not counted"],
)
def test_a_cached_prompt_is_no_cut(steps):
    with ScriptedServer(*steps) as server:
        assert ask_at_length(server, 4000, 1500) == 3


def test_a_blank_reply_is_a_passing_fault():
    with ScriptedServer(Step(b"\n\n\n"), GOOD, Step(b""), GOOD) as server:
        assert ask(server.client()) == 3
        with pytest.raises(Failure, match=r"blank reply.*\nTry again later"):
            ask(server.client(retries=0))
    assert server.requests[0] == server.requests[1]


def test_doctor_makes_the_calls_of_planning(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    right = say("two-point of pion"), APPROVED
    with ScriptedServer(*right, *right, reasoning_model) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        make_plan(PION, context(server.client(models={"critic": "strict"})))
        good, bad = lqcd("doctor", "--set", "llm.models.critic=strict"), lqcd("doctor")
    for body in server.requests:
        body["messages"][1]["content"] = body["messages"][1]["content"].partition("Request:")[2].partition("\n\n")[0]
    assert server.requests[:2] == server.requests[2:4]
    assert (good.code, bad.code) == (0, 1)
    assert "reasoning_effort" in bad.out
