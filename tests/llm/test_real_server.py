"""llama.cpp with a model of 360 million parameters. It tests the protocol; no physics is expected of such a model."""

import contextlib
import json
import os
import socket
import subprocess
import time
from urllib.request import Request, urlopen

import pytest

from core_architecture.errors import Failure, LqcdError
from core_architecture.llm import Client, Conversation, Tool
from core_architecture.llm.settings import Endpoint, LlmSettings
from core_architecture.llm.transcript import read_transcript
from core_architecture.llm.truncation import fewest_tokens
from core_architecture.planner import builtin, make_plan
from core_architecture.planner.compare import same_meaning
from tests.llm.planning import context
from tests.llm.test_tools import MOST_TOKENS, STANDARD, exchange_with_a_look_up

pytestmark = pytest.mark.model_server
KEY = "sk-llama-0123456789abcdef"
SMALL = {"profile": "brief", "temperature": 0, "max_reply_tokens": 200, "retries": 1, "planner_rounds": 1}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    program, model = os.environ.get("LQCD_LLAMA_SERVER"), os.environ.get("LQCD_SMALL_MODEL")
    if not (program and model):
        pytest.skip("needs the variables that .ci/model-server prints")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --jinja --ctx-size 2048 --parallel 1 --threads 1"
    options += (
        " --flash-attn off --cache-type-k f32 --cache-type-v f32"  # conda-forge's build is slow in half precision
    )
    with (
        log.open("w") as file,
        subprocess.Popen([program, "-m", model, *options.split()], stdout=file, stderr=file) as server,
    ):
        try:
            while "server is listening" not in log.read_text(errors="replace"):
                assert server.poll() is None, log.read_text(errors="replace")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
            assert "error parsing grammar" not in log.read_text(errors="replace")
        finally:
            server.kill()


def client(url, folder=None, key=KEY, **settings):
    env = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": key, "OPENAI_MODEL": "small"}
    return Client(LlmSettings(**SMALL | settings), Endpoint.read(env), folder)


def outcome(request, client):
    try:
        return make_plan(request, context(client, "auto"))
    except LqcdError as error:
        return str(error)


@pytest.mark.parametrize(
    ("text", "response_format"),
    [
        ("Calculate the pion two-point correlator", "json_object"),
        ("Measure the plaquette", "json_schema"),
    ],
)
def test_the_exchange_ends_in_the_right_plan_or_a_clear_failure_and_replays(url, tmp_path, text, response_format):
    settings = {"tool_rounds": 0, "response_format": response_format}
    result = outcome(text, client(url, tmp_path, **settings))
    entries = read_transcript(tmp_path)
    assert 1 <= len(entries) <= 4
    assert all(entry.reply and entry.prompt_tokens > 50 and entry.completion_tokens > 0 for entry in entries)
    if isinstance(result, str):
        assert result.startswith(("The model ", "The plan still has", "The planner's model", "The critic's model"))
    else:
        assert same_meaning(result, builtin.plan_request(text))
        assert entries[-1].role == "critic"
    assert outcome(text, client(url, key="", replay=tmp_path, **settings)) == result
    assert not any(KEY in path.read_text() for path in tmp_path.iterdir())
    print(f"{text} ({len(entries)} calls): {result if isinstance(result, str) else 'right'}")


def test_the_server_takes_our_tools_and_their_results(url):
    tool = Tool("look_up_hadron", "The operator of a hadron.", {"name": "Its name."}, lambda name: "dbar g5 u")
    example = '<tool_call>\n{"name": "look_up_hadron", "arguments": {"name": "pion"}}\n</tool_call>'
    ours = client(url, max_reply_tokens=40, tool_rounds=1, retries=0)
    conversation = Conversation(ours, "planner", f"Reply only with a call, such as {example}", [tool])
    with contextlib.suppress(Failure):  # such a model may never stop calling
        conversation.ask("Look up the pion.", str)
    assert [message["role"] for message in conversation.messages[2:5]] == ["assistant", "tool", "assistant"]
    assert conversation.messages[3]["content"] == "dbar g5 u"


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"key": "sk-wrong"}, "401.*OPENAI_API_KEY"), ({"profile": "default"}, "400.*longer context")],
)
def test_a_wrong_key_and_too_long_a_prompt_are_explained(url, settings, words):
    with pytest.raises(Failure, match=f"(?s){words}"):
        make_plan("Measure the plaquette", context(client(url, **settings)))


def test_the_longest_standard_task_by_a_real_tokenizer(url):
    def post(path, body):
        with urlopen(Request(url + path, json.dumps(body).encode(), {"Authorization": f"Bearer {KEY}"})) as response:
            return json.load(response)

    bodies = exchange_with_a_look_up(max(STANDARD, key=len))
    prompts = [post("/apply-template", body)["prompt"] for body in bodies]
    tokens = sum(len(post("/tokenize", {"content": prompt})["tokens"]) for prompt in prompts)
    print(f"{tokens} tokens, {len(json.dumps(bodies)) / tokens:.2f} characters a token")
    assert tokens <= MOST_TOKENS
    assert sum(fewest_tokens(body["messages"]) for body in bodies) < 0.8 * tokens  # or a whole prompt would seem cut
