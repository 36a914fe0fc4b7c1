"""Twists, static quarks, a Dirichlet boundary and anisotropy change how a correlator is read."""

import numpy as np
import pytest

from benchmark.analysis import made_ensemble, write_run
from core_architecture.plan.request import read_request
from tests.analysis.made import T, agrees, analysed, cosh, make_run, noisy, result, t, two_point

pytestmark = pytest.mark.usefixtures("undrawn")
MOMENTA = [[0, 0, n] for n in (-1, 0, 1, 2)]


def moving(added=0.0, xi=1):
    return noisy(np.array([cosh(np.hypot(0.3, np.pi / 8 * (p[2] + added) / xi)) for p in MOMENTA]))


def test_the_dispersion_relation_counts_the_twist(tmp_path):
    run = make_run(tmp_path, (two_point("pion", momenta=MOMENTA, twists={"d": [0, 0, 0.6]}), moving(added=-0.3)))
    assert agrees(result(analysed(run.path)["measurements"]["pion"], "c^2"), 1)


def test_an_anisotropic_slope_is_not_called_the_speed_of_light(tmp_path):
    action = {"xi_0": 2, "nu": 1.1, "csw_spatial": 1, "csw_temporal": 1}
    run = make_run(tmp_path, (two_point("pion", momenta=MOMENTA), moving(xi=2)), csw=None, anisotropy=action)
    found = analysed(run.path)
    assert agrees(result(found["measurements"]["pion"], "c^2 / xi^2"), 1 / 4)
    assert "physical" not in found["measurements"]["pion"]["energy"] and "1 / a_t" in str(found["notes"])


@pytest.mark.parametrize(
    ("line", "late"),
    [("B-; static b quark", T // 2), ("pion; Dirichlet boundary in time; point source at (0,0,0,16)", 13)],
)
def test_what_runs_forwards_only_is_not_folded(tmp_path, line, late):
    plan, values = read_request(f"c: two-point of {line}"), noisy(np.where(t < late, np.exp(-0.3 * t), 5e-3))
    run = write_run(tmp_path, plan, made_ensemble(100, T), {"c": values})
    assert agrees(analysed(run.path)["measurements"]["c"]["energy"], 0.3)


def test_a_ratio_takes_no_two_point_function_of_another_twist(tmp_path):
    three = two_point("c3", kind="three_point", currents=["ubar gt u"], t_seq=[8], twists={"u": [0, 0, 1]})
    run = make_run(tmp_path, (three, noisy(np.ones(T))), (two_point("c2"), noisy(cosh(0.3))))
    assert "with the same quarks" in str(analysed(run.path)["measurements"]["c3"]["notes"])
