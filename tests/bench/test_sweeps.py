import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from core_architecture.bench.generated.lattices import LATTICES, provide
from core_architecture.bench.summary import Summary
from core_architecture.plan.documents import dump_yaml
from tests.bench.conftest import SMALL
from tests.cli.command import ROOT, RUN_PY, contents, lqcd, succeed
from tests.cluster.slurm.site import CLUSTER, running_site, until
from tests.llm.server import KEY, ScriptedServer, error, say


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


@pytest.mark.usefixtures("one_rank")
def test_a_sweep_that_is_killed_resumes_without_repeating_a_finished_task():
    options = ["bench", "run", "--tasks", "loop-1x1,loop-2x2,loop-4x1", "--workers", "1", "--out", "sweep"]
    with subprocess.Popen([sys.executable, RUN_PY, *options], start_new_session=True) as process:
        until(lambda: Path("sweep/runs/loop-2x2.1").exists() or process.poll() is not None)
        os.killpg(process.pid, signal.SIGKILL)
    finished = contents("sweep/attempts")
    assert list(finished) == ["loop-1x1.1.json"]

    assert "2 of 3 tasks to do" in succeed(*options, "--workers", 2)
    assert finished.items() <= contents("sweep/attempts").items()
    assert sorted(os.listdir("sweep/runs")) == ["loop-1x1.1", "loop-2x2.1", "loop-2x2.2", "loop-4x1.1"]
    assert (summary("sweep")["exact"], summary("sweep")["attempts"]) == (3, 3)


def test_a_sweep_keeps_its_seed_and_gains_tasks(sweep):
    before = contents(sweep / "attempts")
    succeed("bench", "run", "--suite", "generated", "--tasks", "refusal-2", "--out", sweep)
    assert before.items() < contents(sweep / "attempts").items()
    assert (summary(sweep)["settings"]["seed"], summary(sweep)["tasks"]) == (3, 3)


def test_the_product_is_given_no_answer(sweep):
    answer = json.loads((sweep / "answers/meson-2.json").read_text())
    assert set(json.loads((sweep / "tasks/meson-2.json").read_text())) == {
        "version",
        "id",
        "family",
        "text",
        "ensemble",
    }
    assert not any(repr(answer["re"][0]).encode() in file for file in contents(sweep / "runs").values())


@pytest.mark.usefixtures("one_rank")
def test_a_model_is_scored_on_each_repeat_with_its_tokens_and_rounds():
    def loop(size):
        return say(f"loop: Wilson loops; R = {size}; T = 1"), say({"problems": []})

    with ScriptedServer(*loop(1), *loop(2), error(401)) as server:
        Path("keys").write_text("".join(f"{name}={value}\n" for name, value in server.env.items()))
        options = "--planner", "llm", "--model", "candidate", "--dotenv-path", "keys", "--repeats", 3
        succeed("bench", "run", "--tasks", "loop-1x1", *options, "--out", "sweep")
    found = summary("sweep")
    assert [found[name] for name in ("attempts", "exact", "silently_wrong", "failed")] == [3, 1, 1, 1]
    assert found["rounds"] == {"planner": 3, "critic": 2}
    assert found["tokens"]["prompt"] > 0
    assert {request["model"] for request in server.requests} == {"candidate"}
    assert not any(KEY.encode() in file for file in contents("sweep").values())
    assert "candidate" in succeed("bench", "compare", "sweep")


@pytest.mark.usefixtures("one_rank")
def test_on_the_users_ensemble_the_reference_scripts_give_the_answers():
    ensemble, _ = provide(LATTICES[2].model_copy(update={"t_boundary": "periodic"}), Path("gauge"))
    Path("own.yaml").write_text(dump_yaml(ensemble))
    options = "--ensemble", "own.yaml", "--set", "ensemble.masses.strange={kappa: 0.12, csw: 0.9}"
    options += "--set", "ensemble.masses.light=0.4"  # the lattice's own is nearly critical, and slow to solve
    succeed("bench", "run", "--tasks", "2pt-K", *options, "--out", "sweep", "--require", 100)
    assert json.loads(Path("sweep/answers/2pt-K.json").read_text())["shape"] == [8]
    assert "kappa: 0.12" in Path("sweep/runs/2pt-K.1/run.yaml").read_text()

    succeed("bench", "run", "--suite", "extended", "--tasks", "a0", *options, "--out", "uncovered")
    assert (summary("uncovered")["exact"], summary("uncovered")["unscored"]) == (0, 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--tasks", "2pt-pion"], "Did you mean `2pt-pi`"),
        (["--planner", "llm"], "OPENAI_API_KEY is not set"),
        (["--model", "any"], "would not be used"),
        (["--seed", 1], "is fixed"),
        (["--set", "ensemble.csw=0"], "its own ensemble only"),
        (["--set", "workflow.plannner=llm"], "unknown key"),
        (["--suite", "generated", "--ensemble", "demo"], "draws its own lattices"),
        (["--ensemble", "demo", "--configs", "1:3"], "one configuration"),
        (["--ensemble", "C24P29"], "--cluster"),
        (["--ensemble", "Q4x16", "--configs", "7"], "gauge file is missing"),
        (["--cluster", "nvidia", "--set", "cluster.nodes=2"], "one node"),
    ],
)
def test_what_would_spoil_every_task_is_refused_first(options, words):
    ended = lqcd("bench", "run", "--out", "sweep", *options)
    assert (ended.code, words in ended.err, os.listdir()) == (2, True, []), ended.err


def test_no_folder_of_something_else_is_touched(sweep):
    before = contents(".")
    for arguments, words in [
        (["run", "--out", "."], "neither empty nor"),
        (["run", *SMALL, "--seed", 4, "--out", sweep], "another value of: seed"),
        (["score", "."], "no sweep.json"),
        (["compare", sweep, "."], "summary.json"),
    ]:
        ended = lqcd("bench", *arguments)
        assert (ended.code, words in ended.err) == (2, True), ended.err
    assert contents(".") == before


def test_the_recorded_experiments_can_be_compared():
    folders = sorted(path.parent for path in ROOT.glob("experiments/*/summary.json"))
    shown = succeed("bench", "compare", *folders)
    for folder in folders:
        recorded = Summary.model_validate(summary(folder))
        assert folder.name in shown
        assert recorded.right + len(recorded.failures) == recorded.attempts


@pytest.mark.slow
@pytest.mark.slurm
def test_a_sweep_runs_as_a_slurm_array(monkeypatch):
    Path("site.yaml").write_text(yaml.safe_dump(CLUSTER))
    options = "--tasks", "loop-1x1,loop-2x2", "--ensemble", "Q4x16", "--cluster", "site.yaml", "--require", 100
    with running_site(accounting=False) as site:
        for name, value in site.environment.items():
            monkeypatch.setenv(name, value)
        for _ in range(2):
            succeed("bench", "run", *options, "--out", "sweep")
            assert len(site.submitted()) == 1
    assert summary("sweep")["exact"] == 2
