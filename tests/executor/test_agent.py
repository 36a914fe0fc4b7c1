"""Generate, critique, rewrite: against a scripted server, through the real client, sandbox and rehearsal."""

import json
import os
import subprocess
import sys

import pytest

from core_architecture import codegen, executor
from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Client
from core_architecture.llm.settings import Endpoint, LlmSettings
from core_architecture.paths import DATA
from tests.executor.scripts import APPROVE, MAIN, PION, PLAQUETTE, WRONG_SIGN, objects, write
from tests.llm.server import KEY, ScriptedServer, call, error, say

pytestmark = pytest.mark.usefixtures("one_rank")


def test_the_compiler_writes_a_standard_task_and_no_model_is_called(planned):
    case = planned(PLAQUETTE)
    with ScriptedServer() as server:
        checks = case.generate(server)
    assert (checks.rehearsal.passed, checks.findings, checks.by_model, server.requests) == (True, [], [], [])
    assert case.read() == codegen.render_code(case.program)["main.py"]

    (case.run.job / "main.py").write_text(case.read() + "print(pion)\n")
    checks = executor.check(case.run, case.context())
    assert (checks.passed, checks.rehearsal) == (False, None)
    assert not (case.run.job / "rehearsal").exists()


def test_a_planted_sign_error_is_mended_through_the_rehearsal_and_the_transcript_replays(planned):
    case = planned(PION)
    with ScriptedServer(write(WRONG_SIGN), write(MAIN), APPROVE) as server:
        checks = case.generate(server, executor="llm")
    assert len(server.requests) == 3
    assert "Reference: FAILED" in server.last_message(1)
    assert (checks.rehearsal.passed, checks.by_model, checks.unverified) == (True, ["main.py"], [])
    assert (case.read(), case.drafts()) == (MAIN, [WRONG_SIGN])

    again = planned(PION, folder="again")
    assert again.generate(executor="llm", client=Client(LlmSettings(replay=case.run.path), Endpoint.read({}))).passed
    assert (again.read(), again.drafts()) == (MAIN, [WRONG_SIGN])


def test_at_the_cap_it_fails_and_keeps_the_last_draft(planned):
    case, crashes = planned(PION), MAIN.replace('job["pion"]', 'job["kaon"]')
    with ScriptedServer(write(crashes), write(WRONG_SIGN), write(MAIN)) as server, pytest.raises(Failure) as failure:
        case.generate(server, executor="llm", rounds=1)
    assert len(server.requests) == 2
    assert "KeyError: 'kaon'" in server.last_message(1)
    assert failure.value.exit_code == 1
    assert "Reference: FAILED" in failure.value.cause
    assert str(case.run.job / "main.py") in failure.value.mend
    assert (case.read(), case.drafts()) == (WRONG_SIGN, [crashes])
    assert not (case.run.job / "rehearsal").exists()

    assert case.generate(rehearse=False).by_model == []
    assert case.drafts() == [crashes, WRONG_SIGN]


def test_the_command_exits_1_at_the_cap(tmp_path):
    (tmp_path / "plan.yaml").write_text(json.dumps({"measurements": [PION]}))
    options = ["--plan", "plan.yaml", "--executor", "llm", "--run-dir", "run", "--non-interactive", "--test"]
    options += ["--ensemble", DATA / "benchmark/gauge/Q4x16.yaml", "--set", "workflow.executor_static_check_rounds=1"]
    with ScriptedServer(write("print(first)\n"), write("print(last)  # [/bold]\n"), write(MAIN)) as server:
        command = [sys.executable, DATA / "run.py", *options]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | server.env, capture_output=True, text=True)
    assert (done.returncode, len(server.requests)) == (1, 2)
    assert "undefined name 'last' [names]" in done.stderr
    assert (tmp_path / "run/job/main.py").read_text() == "print(last)  # [/bold]\n"


def test_static_errors_and_the_critic_drive_rewrites_and_warnings_do_not(planned):
    case, unloaded = planned(PION), MAIN.replace("with light.useGauge(links):", "if True:")
    steps = write(unloaded), write(MAIN), objects("It forgets multigrid."), write(f"import math\n{MAIN}"), APPROVE
    with ScriptedServer(*steps) as server:
        checks = case.generate(server, rehearse=False, executor="llm")
    assert "main.py:22: error" in server.last_message(1)
    assert "It forgets multigrid." in server.last_message(3)
    assert "It forgets multigrid." in server.last_message(4)
    assert [message["role"] for message in server.requests[4]["messages"]] == ["system", "user"]
    assert "main.py:1: warning: 'math' imported but unused" in checks.text()


def test_a_draft_that_the_critic_rejected_is_taken_up_again(planned):
    case = planned(PION)
    with ScriptedServer(write(MAIN), objects("It is slow.")) as server, pytest.raises(Failure, match="It is slow"):
        case.generate(server, rehearse=False, executor="llm", rounds=0)
    assert "has not accepted" in executor.check(case.run, case.context(), rehearse=False).text()
    with ScriptedServer(objects("It is still slow."), write(f"# Faster.\n{MAIN}"), APPROVE) as server:
        assert case.generate(server, rehearse=False, executor="llm").accepted
        case.generate(server, rehearse=False, executor="llm")
    assert len(server.requests) == 3
    assert MAIN.strip() in server.requests[1]["messages"][0]["content"]
    assert case.read() == f"# Faster.\n{MAIN}"


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        (call("read_source", file="contractions.py"), "def pion("),
        (call("read_source", file="runtime/job.py"), "class Job"),
        (call("read_source", file="../run.yaml"), "There is no file"),
        (call("read_source", file="kernels.cu"), "There is no file"),
        (call("wick_terms", measurement="pion"), "C(t)"),
        (call("pyquda_signature", name="invertQuark"), "no function"),
        (call("read_skill", name="gauge-fields"), "Gribov"),
    ],
)
def test_the_models_tools(planned, step, answer):
    with ScriptedServer(step, write(MAIN), APPROVE) as server:
        planned(PION).generate(server, rehearse=False, executor="llm")
    assert answer in server.last_message(1)


def test_a_key_that_the_server_echoes_reaches_no_file(planned):
    case = planned(PION)
    with ScriptedServer(write(f"# {KEY}\n{MAIN}"), error(401, KEY)) as server, pytest.raises(Failure) as failure:
        case.generate(server, rehearse=False, executor="llm")
    assert KEY not in str(failure.value)
    assert not [path for path in case.run.path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_the_llm_executor_needs_a_key(planned):
    with pytest.raises(Refusal, match="OPENAI_API_KEY"):
        planned(PION).generate(executor="llm")


def test_a_persons_edits_last_until_the_plan_asks_for_other_code(planned):
    case, told = planned(PION), []
    case.generate(rehearse=False)
    edited = case.read() + "# Mine.\n"
    (case.run.job / "main.py").write_text(edited)
    moved = planned(PION | {"source": PION["source"] | {"positions": [[0, 0, 0, 3]]}})
    assert moved.generate(rehearse=False, tell=told.append).by_model == []
    assert (moved.read(), moved.drafts()) == (edited, [])
    assert "Keeping job/main.py" in told[0]

    planned(PION, PLAQUETTE).generate(rehearse=False, tell=told.append)
    assert "drafts/main.1.py" in told[1]
    assert "# Mine." not in case.read()
    planned(PLAQUETTE).generate(rehearse=False)
    assert case.drafts() == [edited]


@pytest.mark.parametrize(("how", "text"), [(executor.revise, "Say {{ done }}."), (executor.repair, "out of memory")])
def test_feedback_or_a_failed_job_starts_a_rewrite(planned, how, text):
    case = planned(PLAQUETTE)
    case.generate(rehearse=False)
    with ScriptedServer(write(case.read() + 'print("done")\n'), APPROVE) as server:
        checks = case.rewrite(how, server, text)
    assert text in server.last_message(0)
    assert text in server.last_message(1)
    assert (checks.rehearsal.passed, checks.by_model) == (True, ["main.py"])
    assert '\n+print("done")\n' in checks.diff


def test_a_failed_rewrite_puts_the_earlier_code_back(planned):
    case = planned(PLAQUETTE)
    case.generate(rehearse=False)
    before = case.read()
    with ScriptedServer(write("import socket\n")) as server, pytest.raises(Failure, match=r"(?s)socket.*is back"):
        case.rewrite(executor.revise, server, "Report by mail.", rounds=0)
    assert (case.read(), case.drafts()) == (before, ["import socket\n"])
    assert executor.guard(case.run, case.context()) is None
    assert (case.run.job / "rehearsal").exists()


def test_feedback_is_refused_if_it_changes_the_physics_or_there_is_no_model(planned):
    case = planned(PION)
    case.generate(rehearse=False)
    with ScriptedServer(say("CANNOT: a kaon is another plan.")) as server, pytest.raises(Refusal, match="another plan"):
        case.rewrite(executor.revise, server, "Make it a kaon.")
    with pytest.raises(Refusal, match="needs a language model"):
        case.rewrite(executor.revise, None, "Make it faster.")
    with pytest.raises(Refusal, match="30,000 characters"):
        case.rewrite(executor.revise, None, "x" * 30_000)
    assert case.drafts() == []
