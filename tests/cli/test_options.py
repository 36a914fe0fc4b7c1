"""Each option reaches its stage. These stop before the rehearsal."""

import json
import os
import sys
from pathlib import Path

import pytest

from core_architecture.store import RunFolder
from tests.cli.command import PION, RUN_PY, contents, lqcd, spawn, succeed
from tests.llm.server import KEY, ScriptedServer, error, say

HEAVY = {"openai", "pyerrors", "matplotlib", "numba", "submitit", "scipy", "h5py", "prompt_toolkit"}
RUN = RunFolder(Path("run"))


def plan_for(*options, stop="plan"):
    return succeed(*options, "--run-dir", RUN.path, "--non-interactive", "--stop-after", stop)


def imported(*arguments):
    ended = spawn(*arguments, python=(sys.executable, "-X", "importtime", RUN_PY))
    assert ended.code == 0, ended.err
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in ended.err.splitlines()}


def test_help_loads_no_library_of_the_stages():
    assert not imported("--help") & {*HEAVY, "numpy", "yaml", "jinja2"}


def test_writing_the_code_loads_no_heavy_library():
    assert not imported("--task", "proton two-point function", "--non-interactive", "--stop-after", "code") & HEAVY


def test_each_stop_leaves_its_files_and_no_more():
    plan_for("--task", PION)
    assert RUN.summary_file.exists()
    assert not RUN.job.exists()
    assert "resume run" in plan_for("--task", PION, stop="code")
    assert (RUN.job / "main.py").exists()
    assert not (RUN.path / "rehearsal.md").exists()
    assert not RUN.results.exists()


def test_runs_in_one_second_get_a_folder_each(own_settings):
    (own_settings / "config.yaml").write_text("workflow: {runs_dir: mine}\n")
    for _ in range(3):
        succeed("--task", PION, "--non-interactive", "--stop-after", "plan")
    assert len(list(Path("mine").glob("*/plan.yaml"))) == 3


def test_a_request_from_a_file_as_windows_saves_it():
    plan_for("--task", PION)
    typed = RUN.plan()
    Path("task.txt").write_bytes(b"\xef\xbb\xbf\r\n" + PION.encode() + b"\r\n\r\n")
    plan_for("--task", "task.txt")
    assert RUN.plan() == typed


def test_a_plan_file_gives_the_same_program_as_its_request():
    plan_for("--task", "kaon two-point function with momentum (0, 0, 1)", stop="code")
    succeed("--plan", RUN.plan_file, "--run-dir", "again", "--non-interactive", "--stop-after", "code")
    assert contents("again/job") == contents(RUN.job)


def test_a_plan_in_its_own_run_folder_keeps_its_comments():
    RUN.path.mkdir()
    RUN.plan_file.write_text(text := "# my notes\nmeasurements:\n- {name: plaquette, kind: plaquette}\n")
    plan_for("--plan", RUN.plan_file)
    assert RUN.plan_file.read_text() == text


def test_flags_beat_set_which_beats_the_users_file(own_settings):
    (own_settings / "config.yaml").write_text("workflow: {ensemble: C24P29, planner: llm}\n")
    plan_for("--task", PION, "--set", "workflow.planner=llm", "--planner", "BUILTIN")
    assert RUN.ensemble().name == "C24P29"
    plan_for("--task", PION, "--set", "workflow.planner=builtin", "--set", "workflow.ensemble=Q4x16")
    assert RUN.ensemble().name == "Q4x16"


def test_set_and_configs_reach_the_job():
    plan_for("--task", PION, "--set", "ensemble.masses.light=0.25", "--configs", "2:8:3", stop="code")
    job = json.loads((RUN.job / "job.json").read_text())
    assert (job["quarks"]["light"]["mass"], job["configs"]) == (0.25, ["2", "5", "8"])


def test_a_clusters_scripts_need_no_slurm_and_no_gauge_file():
    out = plan_for("--task", PION, "--ensemble", "C24P29", "--cluster", "nvidia", "--configs", "1:9", stop="code")
    assert "production.sh" in out
    assert "Grid" in out
    assert "#SBATCH --partition=gpu" in (RUN.job / "production.sh").read_text()


def test_the_schema_is_json_and_lists_the_measurements():
    schema = json.loads(succeed("--plan-schema"))
    assert schema["required"] == ["measurements"]
    assert "ThreePoint" in schema["$defs"]


def test_the_skills_are_listed():
    assert "pyquda-api" in succeed("--list-skills")


@pytest.mark.parametrize("place", [".env", "home/lqcd-master/.env", "keys.txt"])
def test_a_dotenv_file_sets_the_model_and_its_key_goes_no_further(place, own_settings):
    with ScriptedServer(say("plaquette"), say({"problems": []})) as server:
        lines = [f'export {name}="{value}"' for name, value in server.env.items()]
        Path(place).write_text("\r\n".join(lines), encoding="utf-8-sig")
        out = plan_for("--task", "the plaquette", *(["--dotenv-path", place] if place == "keys.txt" else []))
    assert "Planner: scripted" in out
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert "OPENAI_API_KEY" not in os.environ
    assert "transcript.jsonl" in contents(RUN.path)
    assert not any(KEY.encode() in text for text in contents(RUN.path).values())


def test_a_failed_model_leaves_its_transcript_and_says_where(monkeypatch):
    with ScriptedServer(error(401)) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        ended = lqcd("--task", PION, "--non-interactive")
    (transcript,) = Path("runs").glob("*/transcript.jsonl")
    assert ended.code == 1
    assert str(transcript.parent) in ended.out


def test_doctor_asks_the_model_and_fails_with_it(monkeypatch):
    with ScriptedServer(say("Yes"), say("Yes"), error(401)) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        good, bad = lqcd("doctor"), lqcd("doctor")
    assert (good.code, bad.code) == (0, 1)
    assert good.out.splitlines()[-1].split()[:2] == ["OK", "model"]
    assert "FAIL  model" in bad.out


def test_doctor_reports_bad_settings_as_a_finding():
    ended = lqcd("doctor", "--set", "workflow.planer=llm")
    assert ended.code == 1
    assert ended.out.startswith("FAIL  settings")
    assert "SKIP  model" in ended.out
