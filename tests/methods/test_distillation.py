"""Distillation, and hadrons with their own momenta, as their compiled jobs measure them."""

import pytest

from tests.methods.rehearsed import assert_pyquda_agrees, rehearsed, spoilt_by
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("distillation")

VECTORS = "distillation with 6 vectors at t = 3; distillation links 2 stout steps, rho 0.1"
REQUEST = f"""
rho: two-point of ubar gz u - dbar gz d, [pi+](0,0,1) [pi-](0,0,-1); matrix; diagrams apart; {VECTORS}
lines: two-point from dbar gi Dx u to dbar gi W Dy u; lines 0, +z -x; momenta (0,0,0), (1,0,1); {VECTORS}
proton: two-point of proton; open spin indices; momentum (0,0,1); {VECTORS}
tau: perambulators of u; {VECTORS}
pair: two-point from (dbar g5 u)(dbar g5 u) to [pi+](0,0,1) [pi+](0,1,-1); point source at (1,0,2,3)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("distillation"), REQUEST)


@pytest.mark.slow
def test_it_runs_through_pyquda_on_two_ranks(on_pyquda, run, tmp_path):  # noqa: F811
    assert_pyquda_agrees(on_pyquda, run, tmp_path, ranks=2)


def test_planted_faults_fail_the_rehearsal(run, tmp_path):
    fault = Edit("runtime/networks.py", r"np\.outer\(\[1, 1, -1, -1\]", "np.outer([1, 1, 1, 1]")
    assert spoilt_by(fault, run, tmp_path) == {"rho", "lines", "pair"}


def test_a_wrong_vacuum_value_fails_the_rehearsal(run, tmp_path):
    fault = Edit("runtime/distillation/correlators.py", r"m\.vacuum = values", "m.vacuum = values.conj()")
    assert spoilt_by(fault, run, tmp_path) == {"rho"}
