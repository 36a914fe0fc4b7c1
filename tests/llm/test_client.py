"""The client and the agent loop, against an endpoint that misbehaves in each of the known ways."""

import json
import traceback
from functools import partial

import pytest

from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Client, Conversation, Tool
from core_architecture.llm.replies import read_json
from core_architecture.llm.settings import Endpoint, LlmSettings
from core_architecture.llm.transcript import read_transcript
from core_architecture.plan.documents import Model, parse_yaml, validate
from tests.llm.server import KEY, SEARCH_KEY, ScriptedServer, Step, call, error, say


class Count(Model):
    quarks: int


GOOD = say({"quarks": 3})
TWICE = Tool("twice", "Repeats a word.", {"word": "Any word."}, lambda word: word * 2)


def ask(client, question="How many quarks has a proton?"):
    conversation = Conversation(client, "planner", "Answer in JSON.", [TWICE], Count.model_json_schema())
    return conversation.ask(question, partial(read_json, Count)).quarks


def test_the_defaults_and_a_model_for_each_role():
    client = Client(LlmSettings(models={"critic": "strict"}), Endpoint.read({"OPENAI_MODEL": " "}))
    assert not client.available
    assert client.endpoint.base_url == "https://api.deepseek.com/v1"
    assert (client.model("planner"), client.model("critic")) == ("deepseek-v4-pro", "strict")


def test_settings_are_read_as_users_type_them():
    text = "Models: {Planner: big}\r\nresponse_format: JSON_Schema\r\nmax_total_tokens: 1e5\r\nreplay: null\r\n"
    settings = validate(LlmSettings, parse_yaml(text, "config.yaml"), "config.yaml")
    assert settings == LlmSettings(models={"planner": "big"}, response_format="json_schema", max_total_tokens=100_000)


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"quarks": 3}\n```',
        'For {u, u, d}:\r\n```JSON\r\n{"quarks": 3}\r\n```\r\nThat is {all}.',
        'Here it is: {"quarks": 3}.',
        '<think>Is it {"quarks": 2}? No.</think>\n{"quarks": 3}',
        'Is it {"quarks": 2}? No.</think>{"quarks": 3}',
    ],
)
def test_a_wrapped_answer_costs_no_second_call(content):
    with ScriptedServer(say(content)) as server:
        assert ask(server.client()) == 3


UNUSABLE = {
    "null": (say(None), "no answer"),
    "empty": (say(""), "no answer"),
    "only thought": (say('<think>{"quarks": 2}'), "no answer"),
    "cut off": (say('{"quarks": 2}', "length"), "cut off"),
    "cut off in silence": (say('{"quarks": 2'), "not one JSON object"),
    "two answers": (say('{"quarks": 2} or {"quarks": 4}'), "not one JSON object"),
    "two blocks": (say('```\n{"quarks": 2}\n```\n```\n{"quarks": 4}\n```'), "several"),
    "a key twice": (say('{"quarks": 2, "quarks": 4}'), "twice"),
    "a wrong type": (say({"quarks": "many"}), "valid integer"),
    "a wrong key": (say({"quark": 2}), "Did you mean `quarks`"),
    "too deep": (say('{"a":' * 5000 + "1" + "}" * 5000), "not one JSON object"),
}


@pytest.mark.parametrize(("bad", "cause"), UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_reply_goes_back_a_bounded_number_of_times(bad, cause):
    with ScriptedServer(bad, GOOD, bad, bad, bad, GOOD) as server:
        assert ask(server.client()) == 3
        assert cause in server.last_message()
        assert all(message["content"] for message in server.requests[-1]["messages"])
        with pytest.raises(Failure, match=f"(?s)3 tries.*{cause}"):
            ask(server.client(retries=2))
    assert len(server.requests) == 5


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_fault_is_retried_and_a_lasting_one_reported(status):
    with ScriptedServer(error(status), GOOD, *[error(status, "Busy.")] * 9) as server:
        assert ask(server.client()) == 3
        with pytest.raises(Failure, match=f"{status}.*Busy.*\nTry again later"):
            ask(server.client(retries=2))
    assert len(server.requests) == 5


def test_retry_after_is_obeyed_but_not_past_the_cap_on_time():
    with ScriptedServer(error(429, retry_after="50"), GOOD) as server, pytest.raises(Failure, match="within 2 s"):
        ask(server.client(max_call_seconds=2))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (error(401), "OPENAI_API_KEY"),
        (error(404), "OPENAI_MODEL"),
        (error(400, "the request exceeds the available context size"), "longer context"),
        (error(400, "this model does not support tools"), "tool_rounds: 0"),
        (Step(b"<html>Log in to the campus network</html>"), "not an answer of its API"),
        (Step({"error": {"message": "No credit."}}), "No credit"),
        (Step({"choices": []}), "not an answer of its API"),
        (say(None, tool_calls=[{"function": None}]), "not an answer of its API"),
    ],
)
def test_a_hopeless_call_is_made_once(step, words):
    with ScriptedServer(step, GOOD) as server, pytest.raises(Failure, match=words):
        ask(server.client())
    assert len(server.requests) == 1


@pytest.mark.parametrize("stall", ["silent", "trickle"])
def test_a_time_out(stall):
    with ScriptedServer(Step(stall=stall)) as server, pytest.raises(Failure, match=r"did not answer within 0\.3 s"):
        ask(server.client(max_call_seconds=0.3, retries=0))


def test_a_dropped_connection():
    with ScriptedServer() as server:
        server.verify_request = lambda *_: False
        with pytest.raises(Failure, match=r"Can't reach 127\.0\.0\.1"):
            ask(server.client(retries=0))


def test_a_missing_certificate_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with ScriptedServer() as server, pytest.raises(Failure, match="SSL_CERT_FILE"):
        ask(server.client())


def test_a_cut_off_reply_is_not_sent_back_but_keeps_the_field_that_deepseek_requires():
    with ScriptedServer(say(None, "length", reasoning_content="Well, " * 999), GOOD) as server:
        ask(server.client())
    assert server.requests[1]["messages"][2] == {
        "role": "assistant",
        "content": "(cut off)",
        "reasoning_content": "(cut off)",
    }


def test_a_rejected_response_format_steps_down_once_and_stays_down():
    rejection = error(400, "This response_format type is unavailable now")
    with ScriptedServer(rejection, GOOD, GOOD, rejection) as server:
        client = server.client(response_format="json_schema", tool_rounds=0)
        assert ask(client) == ask(client) == 3
        with pytest.raises(Failure, match="response_format: text"):
            ask(client)
    assert [body["response_format"]["type"] for body in server.requests] == ["json_schema", *["json_object"] * 3]


def test_the_cap_on_a_reply_goes_by_the_name_that_the_server_wants_and_yields_to_a_lower_one():
    renamed = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    with ScriptedServer(renamed, error(400, "max_tokens is too large: 77."), GOOD) as server:
        ask(server.client(max_reply_tokens=77))
    caps = [(body.get("max_tokens"), body.get("max_completion_tokens")) for body in server.requests]
    assert caps == [(77, None), (None, 77), (None, None)]


def test_the_assistants_message_comes_back_whole_after_a_tool_call():
    step = call("twice", word="ud")
    with ScriptedServer(step, GOOD) as server:
        ask(server.client())
    assert server.requests[1]["messages"][2:] == [
        step.body["choices"][0]["message"],
        {"role": "tool", "tool_call_id": "call_1", "content": "udud"},
    ]


@pytest.mark.parametrize(
    "step",
    [
        call("shell", command="ls"),
        call("twice"),
        call("twice", word=2),
        call("twice", word="u", times="3"),
        say(None, tool_calls=[{"id": "1", "function": {"name": "twice", "arguments": '{"word'}}]),
    ],
)
def test_a_bad_tool_call_is_answered_with_an_error(step):
    with ScriptedServer(step, GOOD) as server:
        assert ask(server.client()) == 3
    assert server.last_message().startswith("Error:")


def test_tool_calls_have_an_end():
    with ScriptedServer(*[call("twice", word="u")] * 9) as server, pytest.raises(Failure, match="tool_rounds"):
        ask(server.client(tool_rounds=2, retries=1))
    assert len(server.requests) == 4


@pytest.mark.parametrize("counted", [True, False])
def test_the_cap_on_tokens_holds_even_if_the_server_counts_none(counted):
    step = say("?") if counted else Step({"choices": say("?").body["choices"]})
    with ScriptedServer(*[step] * 9) as server, pytest.raises(Failure, match="max_total_tokens"):
        ask(server.client(max_total_tokens=200, retries=8))
    assert len(server.requests) == 2


def test_keys_reach_no_file_and_no_message_though_the_server_echoes_them(tmp_path):
    escaped = Step(json.dumps(say(f"Your key is {KEY}").body).replace("sk-", "\\u0073k-").encode())
    steps = escaped, error(401, "x" * 365 + KEY), Step({"organic": [{"title": SEARCH_KEY}]})
    with ScriptedServer(*steps) as server:
        client = server.client(tmp_path, search=True)
        with pytest.raises(Failure) as failure:
            ask(client, f"I pasted {KEY} by mistake.")
        hits = client.search("pion")
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert (server.headers[2]["X-API-KEY"], server.headers[2]["Authorization"]) == (SEARCH_KEY, None)
    seen = [*traceback.format_exception(failure.value), repr(vars(client)), hits, server.requests]
    text = f"{seen}{(tmp_path / 'transcript.jsonl').read_text()}"
    assert "Your key is [key]" in text
    assert KEY[:8] not in text
    assert SEARCH_KEY not in text


@pytest.mark.parametrize(
    ("name", "value"),
    [("OPENAI_API_KEY", ""), ("OPENAI_API_KEY", f"{KEY}\n{KEY}"), ("OPENAI_BASE_URL", "127.0.0.1/v1")],
)
def test_a_bad_variable_is_refused_before_any_call(name, value):
    with ScriptedServer() as server, pytest.raises(Refusal, match=name) as refusal:
        ask(Client(LlmSettings(), Endpoint.read(server.env | {name: value})))
    assert not server.requests
    assert KEY not in str(refusal.value)


def test_a_transcript_holds_each_call_and_replays_only_its_own_questions(tmp_path):
    with ScriptedServer(call("twice", word="γ"), say(None), GOOD, error(401)) as server:
        client = server.client()
        ask(client)
        client.record_in(tmp_path / "run")
        with pytest.raises(Failure):
            ask(client, "And a pion?")
    entries = read_transcript(tmp_path / "run")
    assert [(entry.prompt_tokens, entry.completion_tokens) for entry in entries] == [(100, 10)] * 3 + [(0, 0)]
    assert all(entry.seconds > 0 and entry.model == "scripted" for entry in entries)

    again = Client(
        LlmSettings(replay=tmp_path / "run"), Endpoint.read({"OPENAI_BASE_URL": server.url}), tmp_path / "again"
    )
    with pytest.raises(Failure, match="holds no reply"):
        ask(again, "And a kaon?")
    assert ask(again) == 3
    with pytest.raises(Failure, match="401"):
        ask(again, "And a pion?")
    assert read_transcript(tmp_path / "again") == entries


@pytest.mark.parametrize("text", ['{"version": 2, "role": "planner", "request": {}}', '{"version": 1, "ro', None])
def test_a_newer_cut_or_missing_transcript_is_refused(tmp_path, text):
    if text:
        (tmp_path / "transcript.jsonl").write_text(text)
    with pytest.raises(Refusal, match="transcript"):
        Client(LlmSettings(replay=tmp_path), Endpoint.read({}))


def test_a_users_profile_replaces_single_prompts(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    folder = tmp_path / "lqcd-master/prompts/planner/mine"
    folder.mkdir(parents=True)
    (folder / "answer.md").write_bytes(b"\xef\xbb\xbfSaid: {{ answer }}\r\n")
    client = Client(LlmSettings(profile="mine"), Endpoint.read({}))
    assert client.prompt("planner/answer.md", answer="{{ 1 + 1 }}") == "Said: {{ 1 + 1 }}"
    assert client.prompt("planner/refused.md") == Client(LlmSettings(), Endpoint.read({})).prompt("planner/refused.md")
    with pytest.raises(Refusal, match="Did you mean `mine`"):
        Client(LlmSettings(profile="mien"), Endpoint.read({})).prompt("planner/refused.md")
