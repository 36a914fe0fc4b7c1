"""A key goes only to the endpoint that was named in the same place. No test here calls the default endpoint."""

import itertools
from pathlib import Path

import pytest

import lqcd_master
from core_architecture.errors import Refusal
from core_architecture.llm.wire import Wire
from core_architecture.orchestrator.keys import KEY, MODEL, SEARCH_KEY, URL, read_endpoint
from tests.cli.command import lqcd
from tests.llm import server as scripted

DEFAULT = "https://api.deepseek.com/v1"
SHELL = {KEY: "sk-of-the-shell", URL: "http://shell.invalid/v1"}
FILE = {KEY: "sk-of-the-file", URL: "http://file.invalid/v1"}
PARTS = [(), (KEY,), (URL,), (KEY, URL)]
PLAN = "--task", "the plaquette", "--non-interactive", "--stop-after", "plan"


@pytest.fixture
def arrange(tmp_path, monkeypatch):
    """Fills the shell and one file, and returns what --dotenv-path would be."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    (tmp_path / "home/lqcd-master").mkdir(parents=True)

    def arrange(shell, file, place=".env"):
        for name, value in shell.items():
            monkeypatch.setenv(name, value)
        Path(place).write_text("".join(f"{name}={value}\n" for name, value in file.items()))
        return Path(place) if place == "named" else None

    return arrange


@pytest.mark.parametrize("place", [".env", "home/lqcd-master/.env", "named"])
@pytest.mark.parametrize(("in_shell", "in_file"), list(itertools.product(PARTS, PARTS)))
def test_a_key_and_its_address_come_from_one_place(arrange, place, in_shell, in_file):
    named = arrange({name: SHELL[name] for name in in_shell}, {name: FILE[name] for name in in_file}, place)
    endpoint = read_endpoint(named)
    if in_shell == (KEY, URL) and not (named and in_file):
        assert (endpoint.key, endpoint.base_url) == (SHELL[KEY], SHELL[URL])
    elif (in_shell, in_file) == ((URL,), (KEY,)):
        assert not endpoint.key
    elif KEY in in_file:
        assert (endpoint.key, endpoint.base_url) == (FILE[KEY], FILE[URL] if URL in in_file else DEFAULT)
    else:
        assert not endpoint.key


def test_a_blank_address_is_none(arrange):
    assert not read_endpoint(arrange(SHELL | {URL: " "}, {})).key


@pytest.mark.parametrize(
    ("shell", "model", "search_key"),
    [
        ({MODEL: "shell's", SEARCH_KEY: "s"}, "shell's", ""),
        ({MODEL: "shell's", SEARCH_KEY: "s", KEY: "another program's"}, "file", ""),
        ({SEARCH_KEY: "s", **SHELL}, "deepseek-v4-pro", "s"),
    ],
)
def test_the_model_and_the_search_follow_the_key(arrange, shell, model, search_key):
    endpoint = read_endpoint(arrange(shell, FILE | {MODEL: "file"}))
    assert (endpoint.model, endpoint.search_key) == (model, search_key)


@pytest.mark.parametrize(
    "lines",
    [
        {KEY: "${OPENAI_API_KEY}"},
        {"MINE": "${OPENAI_API_KEY}", KEY: "${MINE}"},
        {URL: "${OPENAI_BASE_URL:-http://file.invalid}"},
        {MODEL: "${OPENAI_API_KEY}"},
        {SEARCH_KEY: "${OPENAI_API_KEY}"},
    ],
)
def test_a_file_takes_nothing_from_the_shell(arrange, lines):
    with pytest.raises(Refusal, match="from the shell"):
        read_endpoint(arrange(SHELL, lines, "named"))


def test_a_file_may_refer_to_its_own_lines(arrange):
    lines = {"OTHER": "${HOME}", "MINE": "sk-mine", KEY: "${MINE}"}
    assert read_endpoint(arrange({"MINE": "sk-of-the-shell"}, lines)).key == "sk-mine"


@pytest.mark.parametrize("file", [{}, {URL: FILE[URL], KEY: ""}])
def test_the_shells_key_alone_turns_no_model_on(arrange, monkeypatch, file):
    monkeypatch.setattr(Wire, "chat", lambda *_: pytest.fail("A model was called."))
    arrange({KEY: SHELL[KEY]}, file)
    said = "the shell's OPENAI_API_KEY is not used"
    planned, refused = lqcd(*PLAN), lqcd(*PLAN, "--planner", "llm")
    assert (planned.code, refused.code) == (0, 2)
    for text in (planned.out, refused.err, lqcd("doctor").out):
        assert said in " ".join(text.split())
    assert lqcd_master.plan("the plaquette").measurements[0].name == "plaquette"


def test_nothing_of_the_shells_reaches_the_files_endpoint(arrange):
    others = dict.fromkeys([KEY, "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"], SHELL[KEY])
    others["OPENAI_CUSTOM_HEADERS"] = f"Authorization: Bearer {SHELL[KEY]}\nX-Api-Key: {SHELL[KEY]}"
    with scripted.ScriptedServer(scripted.say("plaquette"), scripted.say({"problems": []})) as server:
        arrange(others, server.env)
        assert lqcd(*PLAN).code == 0
    assert server.headers[0].get_all("Authorization") == [f"Bearer {scripted.KEY}"]
    assert SHELL[KEY] not in f"{[str(headers) for headers in server.headers]}{server.requests}"
