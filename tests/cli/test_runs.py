"""A whole run on this machine, and all that may follow it."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import lqcd_master
from core_architecture.runtime.results import Results, read_results, write_results
from core_architecture.store import RunFolder
from tests.cli.command import PION, contents, lqcd, spawn, succeed

pytestmark = pytest.mark.usefixtures("one_rank")
QUICK = "--non-interactive", "--set", "workflow.analyze=false"


def test_a_request_ends_in_results_and_a_report(first_run):
    folder, out = first_run
    assert list(read_results(folder / "results" / "tiny.1.h5").measurements) == ["pion"]
    assert (folder / "analysis" / "report.html").exists()
    assert all(words in out for words in ("Planner: built-in", "rehearsal", "1 of 1 configurations done"))


def test_status_cancel_and_analyze_read_a_finished_run(finished):
    assert json.loads(succeed("status", finished, "--json", "--watch"))["complete"]
    assert "1 of 1 configurations done" in succeed("status", finished, "--watch")
    assert "Nothing is under way" in succeed("cancel", finished)
    succeed("analyze", finished, "--out", "fits")
    assert "pion" in json.loads(Path("fits/analysis.json").read_text())["measurements"]


def test_resume_of_an_accepted_run_needs_no_terminal_and_rewrites_nothing_else(finished):
    result = finished / "results" / "tiny.1.h5"
    before, job = read_results(result).measurements["pion"].corr, contents(finished / "job")
    result.write_bytes(result.read_bytes()[:-100])
    ended = spawn("resume", finished, "--set", "workflow.analyze=false")
    assert ended.code == 0, ended.err
    assert "rehearsal" not in ended.out
    assert np.array_equal(read_results(result).measurements["pion"].corr, before)
    assert contents(finished / "job") == job


def test_resume_with_a_change_needs_consent(finished):
    before = contents(finished)
    ended = spawn("resume", finished, "--configs", "2")
    assert ended.code == 2
    assert "--non-interactive" in ended.err
    assert contents(finished) == before


def test_a_run_gains_a_configuration_and_a_measurement(finished, tiny):
    old = lqcd_master.load(finished)["pion"].values
    task = "pion and kaon two-point functions"
    succeed("--task", task, "--ensemble", tiny, "--configs", "2", "--run-dir", finished, *QUICK)
    new = lqcd_master.load(finished)
    assert new["kaon"].axes["config"] == ["1", "2"]
    assert np.array_equal(new["pion"].values[:1], old)
    np.testing.assert_allclose(*new["kaon"].values, rtol=1e-9)  # the two fields differ by a gauge transformation


@pytest.mark.parametrize(
    ("task", "options", "named"),
    [
        ("kaon two-point function", [], "`pion`, which this plan lacks"),
        (PION, ["--set", "ensemble.masses.light=0.31"], "masses"),
        (PION, ["--set", "ensemble.tolerance=1e-10"], "tolerance"),
        (f"{PION} with momentum (0, 0, 1)", [], "`pion`"),
        (f"{PION} with the source at (1, 0, 0, 0)", [], "a source at (0, 0, 0, 0)"),
        (PION, ["--set", "ensemble.name=other"], "ensemble tiny, not other"),
    ],
)
def test_another_plan_changes_nothing_in_a_run_with_results(finished, tiny, task, options, named):
    before = contents(finished)
    ended = lqcd("--task", task, "--ensemble", tiny, "--run-dir", finished, *options, *QUICK)
    assert ended.code == 2
    assert named in ended.err
    assert contents(finished) == before


def test_other_links_under_the_same_name_never_count_as_done(finished, tiny):
    """Files of one ensemble have one size, and those that were copied together have one time."""
    measured = tiny.with_name("tiny_1.lime").stat()
    shutil.copy(tiny.with_name("tiny_3.lime"), "other_1.lime")
    os.utime("other_1.lime", ns=(measured.st_atime_ns, measured.st_mtime_ns))
    before = contents(finished / "results")
    ended = lqcd("resume", finished, "--set", "ensemble.gauge_file=other_{cfg}.lime", *QUICK)
    assert ended.code != 0
    assert "other links" in ended.err
    assert contents(finished / "results") == before


def test_an_edited_plan_cannot_relabel_results(finished):
    with (finished / "plan.yaml").open("r+") as file:
        text = file.read()
        file.seek(0)
        file.write(text.replace("dbar g5 u", "dbar gt u"))
    ended = lqcd("resume", finished, *QUICK)
    assert ended.code == 2
    assert "other operators" in ended.err


def test_a_mass_taken_out_of_the_plan_is_the_ensembles_again(tiny):
    Path("plan.yaml").write_text("quarks: {light: 0.7}\n" + (rest := "measurements: [{name: p, kind: plaquette}]\n"))
    succeed("--plan", "plan.yaml", "--ensemble", tiny, "--run-dir", "run", "--stop-after", "plan", *QUICK)
    run = RunFolder(Path("run"))
    assert run.ensemble().action("light").mass == 0.7
    run.plan_file.write_text(rest)
    lqcd("resume", run.path, "--set", "cluster.max_local_memory_gb=0.001", *QUICK)  # refused, after the plan is saved
    assert run.ensemble().action("light").mass == 0.3


def test_a_wrong_edit_fails_verify_and_blocks_the_run(finished):
    (finished / "results" / "tiny.1.h5").unlink()
    main = finished / "job" / "main.py"
    main.write_text(main.read_text() + "\nundefined_name\n")
    for command in (["verify", finished], ["resume", finished, *QUICK]):
        ended = lqcd(*command)
        assert ended.code == 1
        assert "undefined_name" in ended.err
    assert not list(finished.glob("results/*.h5"))


def test_the_library_goes_from_words_to_numbers(tiny, capsys):
    plan = lqcd_master.plan("Calculate the plaquette", ensemble=tiny)
    assert not contents(".")
    folder = lqcd_master.compile(
        plan, configs="1,3", settings={"workflow.runs_dir": Path("mine"), "cluster.threads": 1}
    )
    assert folder.parent == Path("mine")
    assert (folder / "rehearsal.md").exists()
    assert not (folder / "results").exists()
    data = lqcd_master.load(lqcd_master.run(folder, settings={"workflow.analyze": False}))["plaquette"]
    stored = [read_results(folder / "results" / f"tiny.{config}.h5").attrs["plaquette"] for config in (1, 3)]
    np.testing.assert_allclose(data.values, stored, rtol=1e-12)
    assert capsys.readouterr() == ("", "")


def test_the_library_refuses_as_the_command_does():
    with pytest.raises(lqcd_master.Refusal, match="99"):
        lqcd_master.plan(f"{PION} with the source at (0, 0, 0, 99)")
    with pytest.raises(lqcd_master.Refusal, match="Did you mean `measurements`"):
        lqcd_master.compile({"measurments": []})


def test_the_library_warns_of_a_doubtful_plan():
    with pytest.warns(UserWarning, match="gauge"):
        lqcd_master.plan(f"{PION} from a wall source")


@pytest.mark.parametrize(("given", "mend"), [("run/results", "/run."), ("run/results/a.h5", "folder of the run")])
def test_analyze_points_from_results_to_their_run(given, mend):
    succeed("--task", PION, "--stop-after", "plan", "--run-dir", "run", "--non-interactive")
    Path("run/results").mkdir()
    write_results(Path("run/results/a.h5"), Results({"gauge_checksum": "0"}, {}))
    ended = lqcd("analyze", given)
    assert ended.code == 2 and mend in ended.err
