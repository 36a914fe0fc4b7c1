"""A user's edits of job/ are never lost, and their results count only once they have passed the rehearsal."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import lqcd_master
from core_architecture.cluster.status import status
from core_architecture.runtime.results import read_results
from core_architecture.store import RunFolder
from core_architecture.verify import rehearsal
from core_architecture.verify.report import Outcome
from tests.cli.command import lqcd, succeed
from tests.codegen.bundles import on_engine

pytestmark = pytest.mark.usefixtures("one_rank")
QUICK = "--non-interactive", "--set", "workflow.analyze=false"
PLAQUETTE = {"name": "p", "kind": "plaquette"}
STEP = "def {}(latt_info, gauge, propagators, x0):\n    return [{}]\n"
RUN = RunFolder(Path("run"))


@pytest.fixture
def start(tiny):
    def start(*options, measurements=(PLAQUETTE,)):
        Path("plan.yaml").write_text(json.dumps({"measurements": measurements}))
        return lqcd("--plan", "plan.yaml", "--ensemble", tiny, "--run-dir", RUN.path, *QUICK, *options)

    return start


def edit(name, old, new):
    text = (RUN.job / name).read_text()
    assert old in text
    (RUN.job / name).write_text(text.replace(old, new))


def by_hand():
    return on_engine(RUN.job / "main.py")


def result():
    return read_results(RUN.result_path("1"))


def test_results_of_a_wrong_edit_are_measured_again(start):
    start("--stop-after", "code")
    edit("main.py", "gauge.plaquette()[0]", "2 * gauge.plaquette()[0]")
    assert "has not passed the rehearsal" in by_hand()
    assert not result().measurements["p"].attrs["verified"]
    assert "has not passed the rehearsal" in status(RUN).configs["1"].detail

    (RUN.job / "main.py").unlink()
    assert "1 of 1 configurations done" in succeed("resume", RUN.path, *QUICK)
    np.testing.assert_allclose(result().measurements["p"].corr, result().attrs["plaquette"])
    assert result().measurements["p"].attrs["verified"]


def test_results_of_an_edit_count_once_it_passes_and_outlast_it(start):
    start("--stop-after", "code")
    edit("runtime/measurement.py", "np.asarray(corr)", "np.array(corr)")
    by_hand()
    assert not status(RUN).complete
    succeed("verify", RUN.path)
    assert status(RUN).complete

    assert "Keeping job/runtime/measurement.py" in start("--stop-after", "code", "--configs", "1,2").out
    assert "np.array(corr)" in (RUN.job / "runtime/measurement.py").read_text()
    shutil.rmtree(RUN.job)
    start("--stop-after", "code")
    assert status(RUN).complete


def test_the_compilers_results_count_until_its_code_fails(start, monkeypatch):
    start("--stop-after", "code")
    assert "warning" not in by_hand()
    assert status(RUN).complete
    monkeypatch.setattr(rehearsal._Rehearsal, "_one_rank", lambda _: Outcome("failed", "A fault of the compiler."))
    assert lqcd("verify", RUN.path).code == 1
    assert not status(RUN).complete


def test_results_of_code_that_was_never_rehearsed_are_unverified(start):
    start("--stop-after", "code")
    by_hand()
    assert not result().measurements["p"].attrs["verified"]
    with pytest.warns(UserWarning, match="UNVERIFIED: `p`"):
        lqcd_master.load(RUN.path)
    assert "UNVERIFIED: `p`" in succeed("analyze", RUN.path)
    assert "UNVERIFIED" in (RUN.path / "analysis/report.html").read_text()

    succeed("verify", RUN.path)
    assert "UNVERIFIED" not in succeed("analyze", RUN.path)


def test_a_finished_custom_step_can_gain_a_second(start):
    one, two = ({"name": name, "kind": "custom", "description": name} for name in ("one", "two"))
    start("--stop-after", "code", measurements=[one])
    (RUN.job / "custom.py").write_text(STEP.format("one", 1))
    start("--stop-after", "code", measurements=[one])
    by_hand()

    (RUN.job / "custom.py").write_text(STEP.format("one", 1) + STEP.format("two", 2), encoding="utf-8-sig")
    ended = start("--stop-after", "code", measurements=[one, two])
    assert ended.code == 0, ended.err
    by_hand()
    old, new = result().measurements.values()
    assert (old.corr.item(), new.corr.item(), status(RUN).complete) == (1, 2, True)
    assert old.attrs["code"] != new.attrs["code"]  # the first was kept

    edit("custom.py", "[1]", "[3]")
    assert "`one` with other code in custom.py" in start("--stop-after", "code", measurements=[one, two]).err


def test_an_edited_script_is_kept_or_saved(start):
    Path("site.yaml").write_text("{scheduler: slurm, engine: cpu, ranks_per_node: 1}")
    options = "--cluster", "site.yaml", "--stop-after", "code"
    start(*options)
    for name in ("test.sh", "production.sh"):
        edit(name, "ulimit", "echo mine; ulimit")
    ended = start(*options, "--configs", "1:3")
    assert "Keeping job/test.sh" in ended.out + ended.err and "drafts/production.1.sh" in ended.out + ended.err
    edited = [path for path in sorted(RUN.path.glob("*/*.sh")) if "echo mine" in path.read_text()]
    assert edited == [RUN.path / "drafts/production.1.sh", RUN.job / "test.sh"]
    assert "--array=0-2" in (RUN.job / "production.sh").read_text()


def test_a_replaced_plan_is_kept_and_status_follows_the_new_one(start):
    assert start().code == 0
    assert json.loads(succeed("status", RUN.path, "--json"))["complete"]
    RUN.plan_file.write_text(RUN.plan_file.read_text() + "# mine\n")
    assert start("--stop-after", "plan", measurements=[PLAQUETTE, {"name": "l", "kind": "polyakov_loop"}]).code == 0
    assert (RUN.path / "drafts" / "plan.1.yaml").read_text().endswith("# mine\n")
    assert json.loads(succeed("status", RUN.path, "--json"))["counts"]["missing"] == 1
