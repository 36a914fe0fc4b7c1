"""Gluonic operators, as their compiled job measures them."""

import numpy as np
import pytest

import lqcd_master
from core_architecture import physics
from core_architecture.plan.request import read_request
from tests.codegen.bundles import stored, tiny_ensemble
from tests.methods.rehearsed import assert_pyquda_agrees, rehearsed, spoilt_by
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.verify.bundles import execute, make_run
from tests.verify.golden import ENSEMBLE
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("gluons")

FLOWED = "links Wilson flow to t = 0.04 in steps of 0.02"
FLOW = "Wilson flow; 1 step of 0.02; observables E, E_temporal, Q; links 1 stout step, rho 0.1"
REQUEST = f"""
pairs: gluon operator Ftx W Fzx, Fxy W Fzt; lines 0, +z, +2z, -t +x; momenta (0,0,0), (0,1,1); {FLOWED}
bare: gluon operator Fxy W Fyx; lines 0; traceless
glueball: plaquette; temporal planes; on each time slice; {FLOWED}
plaquette: plaquette; temporal planes; {FLOWED}
slices: {FLOW}; on each time slice; momenta (0,0,0), (1,0,0)
whole: {FLOW}
traceless: {FLOW}; traceless
loops: Wilson loops; planes zx; R = 0..2; T = 0..2
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("gluons"), REQUEST)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("measured")
    execute(make_run(folder, read_request(REQUEST), tiny_ensemble(folder)))
    return folder


def test_the_slices_add_up_to_what_quda_gives(measured):
    corr = {name: result.corr for name, result in stored(measured).items()}
    at_rest = corr["slices"][:, 0]
    np.testing.assert_allclose(at_rest[:2].mean(axis=-1), corr["whole"][:2], rtol=1e-11)
    np.testing.assert_allclose(at_rest[2].sum(axis=-1), corr["whole"][2], rtol=1e-9)
    np.testing.assert_allclose(corr["traceless"][:2], corr["whole"][:2], rtol=1e-11)
    assert corr["glueball"].mean() == pytest.approx(corr["plaquette"], rel=1e-12)
    assert (corr["loops"][0] == 1).all() and (corr["loops"][:, 0] == 1).all()


def test_the_analysis_reads_no_scale_from_slices_and_no_potential_from_empty_loops(measured):
    lqcd_master.analyze(measured)
    report = "".join(path.read_text() for path in measured.rglob("report.html"))
    assert report.count("No t0 or w0") == 2  # of `whole` and `traceless`
    assert "three values of T" in report


def test_one_flow_serves_all_that_is_measured_on_its_links(run):
    assert run.main_file.read_text().count(".wilsonFlow(") == 1
    program = physics.compile_plan(read_request(REQUEST), ENSEMBLE)
    assert not program.cost.solves and program.cost.peak_propagators < 2.5
    assert "then the Wilson flow to t = 0.04, in 2 steps of 0.02" in physics.summarize(program)


@pytest.mark.parametrize(
    ("fault", "spoilt"),
    [
        (Edit("runtime/gluons.py", r"column\.conj\(\)\)\.get\(\)\.conj\(\)", "column).get()"), {"pairs", "slices"}),
        (Edit("runtime/gluons.py", r"tuple\(reversed\(path\)\)", "tuple(path)"), {"pairs"}),
        (Edit("main.py", r"\.flow_steps,", ".flow_steps + 1,"), {"pairs", "glueball", "plaquette"}),
        (Edit("main.py", "traceless=True", "traceless=False"), {"bare", "traceless"}),
    ],
)
def test_a_planted_fault_fails_the_rehearsal(run, tmp_path, fault, spoilt):
    assert spoilt_by(fault, run, tmp_path) == spoilt


@pytest.mark.slow
def test_pyquda_agrees_on_a_grid_that_is_split_in_space_and_time(on_pyquda, run, tmp_path):  # noqa: F811
    assert assert_pyquda_agrees(on_pyquda, run, tmp_path, ranks=4)["not freed"] == 0
