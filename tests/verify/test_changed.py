"""An edited program is compared with the compiler's, on a second tiny job and on the first real source."""

import json

import numpy as np
import pytest

from core_architecture.plan.documents import dump_yaml
from core_architecture.runtime.agreement import agreement
from core_architecture.runtime.pieces import Piece, write_piece
from core_architecture.store import RunFolder
from core_architecture.verify.second import second_job
from core_architecture.verify.shrink import shrink
from tests.cli.command import lqcd, succeed
from tests.cluster.runs import negate_where, plan_of, two_point
from tests.verify.golden import ENSEMBLE

HEAVY_PION = two_point("cbar g5 c") | {"momenta": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
UNATTENDED = "--non-interactive", "--set", "workflow.analyze=false"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr("core_architecture.cpu.launch.mpiexec", lambda: None)  # two ranks have their own tests
    (tmp_path / "plan.yaml").write_text(dump_yaml(plan_of(HEAVY_PION)))
    options = "--ensemble", "Q4x16", "--run-dir", tmp_path / "run", "--stop-after", "code"
    succeed("--plan", tmp_path / "plan.yaml", *options, *UNATTENDED)
    return RunFolder(tmp_path / "run")


def statuses(run):
    return {check["name"]: check["status"] for check in json.loads(run.rehearsal_record.read_text())["checks"]}


@pytest.mark.parametrize(
    ("condition", "words"), [("job.dims[3] > 8", "opposite sign"), ("p == 2", "Only p = (0, 0, 1) is wrong")]
)
def test_the_second_job_catches_what_the_first_is_too_small_for(run, condition, words):
    negate_where(run, condition)
    assert lqcd("verify", run.path).code == 1
    assert [name for name, status in statuses(run).items() if status == "failed"] == ["The compiler's program"]
    assert words in run.rehearsal_report.read_text()


@pytest.mark.slow
def test_a_fault_at_the_real_size_stops_a_local_run_and_the_compilers_code_pays_nothing(run):
    compiled = run.main_file.read_text()
    negate_where(run, "job.dims[3] > 12 and p == 2")
    ended = lqcd("resume", run.path, *UNATTENDED)
    assert statuses(run)["The compiler's program"] == "passed"
    assert ended.code == 1
    assert "Only p = [0, 0, 1] is wrong" in " ".join(ended.err.split())
    assert not list(run.results.rglob("*"))

    run.main_file.write_text(compiled)
    succeed("verify", run.path)
    assert "The compiler's program" not in statuses(run)
    assert not run.compiled.exists()


@pytest.mark.slow
def test_a_harmless_edit_runs(run):
    negate_where(run, "job.dims[3] > 100")
    succeed("resume", run.path, *UNATTENDED)
    assert run.compiled.is_dir()
    assert run.result_path("100").exists()


def test_the_second_job_is_larger_in_every_list():
    lists = {"momenta": [[0, 0, n] for n in range(1, 6)], "t_seq": [4, 6, 8, 10], "currents": ["ubar gt W u"]}
    line = {"paths": [f"+{n}z" for n in range(1, 6)]}
    plan = plan_of(two_point(times=range(4)) | lists | {"kind": "three_point", "line": line})
    first, tiny = shrink(plan, ENSEMBLE, (1, 1, 1, 1))
    second, longer = second_job(plan, ENSEMBLE, tiny.dims)
    few, more = first.measurements[0].axes(tiny.dims), second.measurements[0].axes(longer.dims)
    assert longer.dims[:3] != tiny.dims[:3]
    assert {axis for axis in few if len(more[axis]) > len(few[axis])} == {"source", "t_seq", "p", "displacement", "tau"}


@pytest.mark.parametrize(("error", "untrusted", "agrees"), [(1e-8, False, True), (1e-4, False, False), (1, True, True)])
def test_a_late_time_counts_by_its_own_size_unless_no_solve_resolves_it(tmp_path, error, untrusted, agrees):
    entry = {"axes": {"t": list(range(32))}, "reduce": {}, "masses": ["light"], "gauge_fixing": None}
    job = {"quarks": {"light": {"tolerance": 1e-12}}, "measurements": {"pion": entry}}
    late, decay = np.arange(32) == 30, np.exp(-np.arange(32.0))
    for name, corr in (("changed", decay * (1 + error * late)), ("compiled", decay)):
        write_piece(tmp_path / name / "partial/a.1/pion.0.npz", Piece(corr, 0.0, late & untrusted, 0.0, ""))
    assert (not agreement(job, tmp_path / "changed", tmp_path / "compiled").problems) == agrees
    assert agreement(job, tmp_path / "nothing", tmp_path / "compiled").problems
