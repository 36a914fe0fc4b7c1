"""What a run's folder and Slurm's queue say together."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from core_architecture.cluster import jobs
from core_architecture.cluster.status import status
from core_architecture.errors import Failure, Refusal
from core_architecture.store import RunFolder, ledger


def submitted(run, tasks, job_id="7"):
    last = [None, *ledger.entries(run.folder)][-1]
    ledger.claim(run.folder, last, "production", {"tasks": ledger.task_lines(tasks)}).end(job_id=job_id)
    return ledger.entries(run.folder)[-1]


def test_only_a_whole_file_of_this_plan_and_these_links_is_done(pretended, gpu_run):
    run = gpu_run("1:5")
    run.stamp_as_done("12345")
    os.truncate(run.folder.result_path("1"), 1000)
    run.folder.result_path("2").write_bytes(b"")
    run.program.ensemble.gauge_path("3").write_text("other links")
    run.program.ensemble.gauge_path("4").unlink()
    assert [config for config, state in run.states().items() if state == "done"] == ["4", "5"]
    job = run.folder.job / "job.json"
    job.write_text(json.dumps(json.loads(job.read_text()) | {"digest": "another mass"}))
    assert status(run.folder).counts["done"] == 0


def test_a_job_that_slurm_calls_completed_is_not_thereby_done(pretended, gpu_run):
    run = gpu_run("1")
    pretended.hold(run, submitted(run, [["1"]]), "COMPLETED")
    assert run.states() == {"1": "failed"}
    with pytest.raises(Failure, match="0 of 1"):
        status(run.folder).require_complete()


def test_a_result_that_went_stale_is_not_blamed_on_its_tasks_end(pretended, gpu_run):
    run = gpu_run("1:2")
    entry = submitted(run, [["1", "2"]])
    entry.log(0).write_text("lqcd: 1 done in 5 s\nKilled\n")
    pretended.hold(run, entry, "FAILED")
    assert run.states() == {"1": "missing", "2": "failed"}


def test_accounting_tells_what_the_controller_has_forgotten(pretended, gpu_run):
    run = gpu_run("1:2")
    submitted(run, [["1"], ["2"]])
    pretended.answer("sacct", "printf 'JobID|State\\n7_0|TIMEOUT\\n7_1|CANCELLED by 0\\n'")
    assert "time limit" in run.item("1").detail
    assert "cancelled." in run.item("2").detail


def test_while_slurm_is_silent_nothing_is_called_failed_or_submitted(pretended, gpu_run):
    run = gpu_run("1:3")
    submitted(run, [["1"], ["2"]])
    run.stamp_as_done("1")
    pretended.answer("squeue", "echo 'Unable to contact slurm controller' >&2; exit 1")
    assert run.states() == {"1": "done", "2": "unknown", "3": "missing"}
    for action in (run.send, lambda: jobs.cancel(run.folder), lambda: jobs.refuse_if_busy(run.folder)):
        with pytest.raises(Failure, match="Unable to contact"):
            action()
    assert not pretended.calls("sbatch")


def test_a_copy_of_a_run_does_not_own_its_jobs(pretended, gpu_run, tmp_path):
    run = gpu_run("1")
    pretended.hold(run, submitted(run, [["1"]]))
    with pytest.raises(Refusal, match="under way"):
        jobs.refuse_if_busy(run.folder)
    assert jobs.cancel(RunFolder(shutil.copytree(run.folder.path, tmp_path / "copy"))) == []


def test_ten_thousand_configurations_take_three_calls_to_slurm(pretended, gpu_run):
    run = gpu_run("1:10000")
    assert "--array=0-909\n" in (run.folder.job / "production.sh").read_text()
    for start in range(1, 10000, 1000):
        entry = submitted(run, [[str(config)] for config in range(start, start + 1000)], str(start))
    pretended.hold(run, entry)
    run.stamp_as_done("123")
    now = status(run.folder)
    assert {state: count for state, count in now.counts.items() if count} == {"done": 3, "queued": 1000, "failed": 8997}
    assert [call.split()[0] for call in pretended.calls()] == ["squeue", "squeue", "sacct"]
    assert len(now.rows()) == 3
    assert len(json.loads(json.dumps(now.as_json()))["configs"]) == 10000


def test_of_many_commands_with_one_view_of_the_run_one_acts(tmp_path):
    run = RunFolder(tmp_path)
    with ThreadPoolExecutor(16) as pool:
        claims = list(pool.map(lambda n: ledger.claim(run, None, "local", {"tasks": f"{n}\n"}), range(64)))
    (winner,) = filter(None, claims)
    assert [entry.name for entry in ledger.entries(run)] == [winner.name]
    assert os.listdir(run.submissions) == ["001"]


def test_a_command_on_another_host_counts_as_alive_until_it_falls_silent(tmp_path):
    entry = ledger.claim(RunFolder(tmp_path), None, "local", {"tasks": "1\n"})
    entry.record["host"] = "another"
    assert entry.attended
    os.utime(entry.folder / "record.json", (0, 0))
    assert not entry.attended


def test_a_newer_releases_record_is_refused(tmp_path):
    entry = ledger.claim(RunFolder(tmp_path), None, "local", {"tasks": "1\n"})
    (entry.folder / "record.json").write_text('{"version": 2}')
    with pytest.raises(Refusal, match="release"):
        ledger.entries(RunFolder(tmp_path))
