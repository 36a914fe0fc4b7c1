"""The model's planner behind the real command: exit codes, and what stays in the run folder."""

import pytest

from core_architecture.paths import DATA
from core_architecture.plan.model import read_plan
from tests.cli.command import contents, lqcd
from tests.llm.planning import APPROVED, objection, operator_of, planned, two_point
from tests.llm.server import KEY, ScriptedServer, error, say

PION = say(f"two-point of pion  # Your key is {KEY}.")
WRONG = planned(two_point("dbar u"))
OPTIONS = "--ensemble", DATA / "benchmark/gauge/Q4x16.yaml", "--non-interactive", "--stop-after", "code"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the command a scripted model through .env, and checks that its key gets nowhere else."""
    monkeypatch.chdir(tmp_path)

    def run(steps, *options, folder="run"):
        with ScriptedServer(*steps) as server:
            env = server.env if steps else {"OPENAI_BASE_URL": server.url}
            (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in env.items()))
            ended = lqcd("--task", "Compute the pion two-point function.", "--run-dir", folder, *OPTIONS, *options)
        assert len(server.requests) == len(steps)
        assert KEY not in f"{ended}{contents(folder)}"
        return ended

    return run


def test_a_replay_gives_the_same_run(run):
    assert run([WRONG, objection("That is the a0."), PION, APPROVED]).code == 0
    assert run([], "--set", "llm.replay=run", folder="again").code == 0
    first, again = contents("run"), contents("again")
    for name in ("plan.yaml", "summary.md", "transcript.jsonl", "job/main.py", "job/contractions.py", "job/job.json"):
        assert first[name] == again[name]


def test_a_cap_exits_1_and_its_draft_can_be_run(run, tmp_path):
    ended = run([WRONG, objection("No."), PION, objection("Still no.")], "--set", "llm.planner_rounds=2")
    assert ended.code == 1
    assert set(contents("run")) == {"plan.draft.yaml", "transcript.jsonl"}
    assert lqcd("--plan", "run/plan.draft.yaml", "--run-dir", "run", *OPTIONS).code == 0
    assert operator_of(read_plan(tmp_path / "run/plan.yaml")) == "dbar g5 u"


@pytest.mark.parametrize(
    ("steps", "code", "words"),
    [
        ([say("QUESTION: Which [/bold]pion?")], 2, "Which [/bold]pion?"),
        ([say("REFUSAL: Too hard.")], 2, "Too hard."),
        ([WRONG, APPROVED], 2, "differently"),
        ([error(401, f"Bad key {KEY}")], 1, "OPENAI_API_KEY"),
        ([say(None)] * 4, 1, "no usable answer"),
    ],
)
def test_a_run_without_a_sound_plan_keeps_only_its_transcript(run, steps, code, words):
    ended = run(steps, *["--debug"] * (code == 1))
    assert ended.code == code
    assert words in " ".join(ended.err.split())
    assert set(contents("run")) == {"transcript.jsonl"}
