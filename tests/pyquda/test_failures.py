"""What goes wrong on a GPU, also on one rank alone, is mended or ends the job with its cause."""

import pytest

from tests.pyquda.runs import SCRIPTS, bundle, edited
from tests.verify.golden import PION, three, two

pytestmark = pytest.mark.xdist_group("pyquda-failures")

NESTED = """\
from pyquda_utils import core, source
from runtime.job import Job

job = Job(__file__)
core.init(job.grid, job.dims, backend="cupy")
latt_info = core.LatticeInfo(job.dims, job.t_boundary, 1.0)
gauge = core.LatticeGauge(latt_info)
with core.getWilson(latt_info, 0.5, 1e-12, 100).useGauge(gauge):
    source.gaussianSmear(source.propagator(latt_info, "point", [0, 0, 0, 0]), gauge, 1.0, 2)
"""


@pytest.fixture(scope="module")
def job(on_pyquda, tmp_path_factory):
    smeared = two(PION, at_sink={"smearing": {"width": 1.0, "steps": 2}})
    job = bundle(tmp_path_factory.mktemp("failing"), three(PION, "ubar gt u", 2), two(PION), smeared)
    return job


@pytest.mark.parametrize("script", ["main.py", "nested.py"])
def test_an_error_on_one_rank_ends_the_job_with_its_cause(on_pyquda, job, tmp_path, script):
    (job / "nested.py").write_text(NESTED)  # as users may still write it
    options = "--job", edited(job / "job.json", grid=[1, 1, 1, 2]), "--results", tmp_path
    ended = on_pyquda(SCRIPTS / "fail.py", "performWuppertalnStep", job / script, *options, ranks=2)
    assert ended.code != 0
    assert "lqcd: error: MemoryError: this GPU is full" in ended.log


def test_a_solve_that_ends_too_soon_is_restarted_on_its_residual(on_pyquda):
    ended = on_pyquda(SCRIPTS / "stall.py")
    outcomes = ended.printed("outcomes")
    for mended in ("stalls", "returns early", "returns with a grown residual"):
        assert outcomes[mended]["distance"] < 1e-10 and outcomes[mended]["residual"] <= 1e-11
        assert outcomes[mended]["tol"] == 1e-12
    assert "a light solve stopped at a true residual of 1.0e-03, and is restarted on it" in ended.log
    assert "a light solve did not converge" in outcomes["never gets there"]
    assert "its true residual is nan" in outcomes["breaks down"]


def test_kernels_that_fail_on_one_rank_are_left_by_all(on_pyquda, job):
    ended = on_pyquda(SCRIPTS / "kernels.py", job, ranks=2)
    report = ended.printed("ranks")
    assert report.pop("nothing") == [{"right": True, "goes on with kernels": True}] * 2
    assert list(report.values()) == [[{"right": True, "goes on with kernels": False}] * 2] * 5
    for step in ("constructor", "compiler", "first launch", "real launch"):
        warning = f"the kernels for m1 failed on rank 1 (RuntimeError: CUDA's {step} failed), so einsum is used"
        assert ended.log.count(warning) == 1
    assert "kernels.cu differs from contractions.py for m1" in ended.log
