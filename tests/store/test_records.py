"""No lost or damaged record is a dead end."""

import json
import os
import shutil

import pytest

from core_architecture.cluster import jobs
from core_architecture.cluster.scripts import write_scripts
from core_architecture.cluster.status import status as look
from core_architecture.store import RunFolder, ledger
from core_architecture.store.authorship import read_authorship
from core_architecture.store.bundle import bundle_digest
from core_architecture.store.damage import mend_records
from core_architecture.store.verdicts import job_has_passed
from tests.cli.command import contents, lqcd, succeed
from tests.store.runs import QUICK, status

RECORDS = ["progress.yaml", "verdicts.json", "authorship.json", "submissions/001/record.json"]
HARMS = {
    "lost": lambda path: path.unlink(),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "garbled": lambda path: path.write_bytes(b"\xff{[" + path.read_bytes()[:20]),
}
CASES = [(name, harm) for name in RECORDS for harm in HARMS]
CASES += [(name, harm) for name in ("plan.yaml", "run.yaml", "submissions/001/tasks") for harm in ("lost", "zeroed")]
CASES += [("submissions/001/ending.json", "garbled")]


def submitted(run, pretended):
    """Production, in the queue, after a test job that has passed."""
    digest = bundle_digest(run.folder.job)
    test = ledger.claim(run.folder, None, "test", {"tasks": "1\n", ledger.PASSED: "damaged"}, digest=digest)
    test.end(job_id="9")
    run.send()
    production = ledger.entries(run.folder)[-1]
    pretended.hold(run, production)
    return production


@pytest.mark.parametrize(("name", "harm"), CASES)
def test_status_names_it_and_resume_mends_it_with_no_new_consent(run, name, harm):
    record = run.submissions / "001/record.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"folder": str(record.parent)}))  # not a copy's
    before = contents(run.path)
    HARMS[harm](run.path / name)
    now = status(run)
    assert now["complete"] and [name in text for text in now["damage"]] == [True]
    assert "damaged" in succeed("status", run.path)

    succeed("resume", run.path, "--set", "workflow.analyze=false")
    assert status(run)["damage"] == []
    after = contents(run.path)
    assert [path for path in before if before[path] != after.get(path)] in ([], [name] * ("submissions" in name))


def test_a_mistake_in_an_edit_is_shown_and_not_undone(run):
    run.plan_file.write_text(run.plan_file.read_text() + "colour: red\n")
    ended = lqcd("resume", run.path, *QUICK)
    assert ended.code == 2 and "unknown key `colour`" in ended.err and "delete the file" in ended.err


def test_a_released_run_outlives_all_its_records_and_its_job(released):
    """It has no spares."""
    run = released("custom")
    results, step = contents(run.results), run.custom_code()
    for name in ("verdicts.json", "authorship.json", "job/job.json", "job/contractions.py", RECORDS[-1]):
        HARMS["zeroed"](run.path / name)
    assert len(status(run)["damage"]) >= 4
    succeed("resume", run.path, *QUICK, "--set", "workflow.sandbox.allow_unsandboxed=true")
    now = status(run)
    assert (now["complete"], now["damage"], job_has_passed(run)) == (True, [], True)
    assert (contents(run.results), run.custom_code()) == (results, step)


def test_a_released_run_without_its_settings_says_how_to_give_them_again(released):
    run = released("partial")
    ensemble = run.ensemble().model_dump_json(exclude_none=True)
    run.state_file.unlink()
    assert f"--plan {run.plan_file} --run-dir {run.path}" in lqcd("status", run.path).err
    (run.path.parent / "tiny.yaml").write_text(ensemble)
    succeed("--plan", run.plan_file, "--ensemble", "tiny.yaml", "--run-dir", run.path, *QUICK, "--stop-after", "plan")
    assert status(run)["counts"]["done"] == 1


def test_code_of_unknown_origin_is_trusted_no_more_than_a_models(released):
    run = released("partial")
    run.authorship_file.unlink()
    assert read_authorship(run).by_model == []
    run.main_file.write_text(run.main_file.read_text() + "# changed\n")
    assert read_authorship(run).by_model == ["main.py"]


@pytest.mark.parametrize(
    "lose", [lambda entry: (entry.folder / "record.json").unlink(), lambda entry: shutil.rmtree(entry.folder)]
)
def test_jobs_whose_entry_is_lost_are_found_and_not_submitted_twice(pretended, gpu_run, lose):
    run = gpu_run("1:2")
    lose(submitted(run, pretended))
    mend_records(run.folder)
    assert run.item("1").detail == "job 1, whose record is lost"
    run.send()
    assert len(pretended.calls("sbatch")) == 1

    (pretended.folder / "queue").write_text("")
    run.send()
    assert len(pretended.calls("sbatch")) == 2


def test_a_moved_run_keeps_its_jobs_and_its_copy_has_none(pretended, gpu_run, tmp_path):
    run = gpu_run("1")
    submitted(run, pretended)
    copy = RunFolder(shutil.copytree(run.folder.path, tmp_path / "copy"))
    moved = RunFolder(run.folder.path.rename(tmp_path / "moved"))
    assert (look(moved).configs["1"].state, look(copy).configs["1"].state) == ("queued", "missing")
    assert jobs.cancel(copy) == []


def test_a_copy_of_hard_links_writes_nothing_into_the_first_run(gpu_run, tmp_path):
    run = gpu_run("1")
    before = contents(run.folder.path)
    copy = RunFolder(shutil.copytree(run.folder.path, tmp_path / "copy", copy_function=os.link))
    write_scripts(copy, run.program, run.cluster)
    assert str(run.folder.path) not in copy.script("production").read_text()
    assert contents(run.folder.path) == before
