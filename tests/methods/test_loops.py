"""Quark loops, as their compiled job measures them."""

import csv

import numpy as np
import pytest

import lqcd_master
from core_architecture import physics
from core_architecture.errors import Refusal
from core_architecture.plan.request import read_request
from core_architecture.runtime.dilution import hadamard
from tests.codegen.bundles import on_engine, stored, tiny_ensemble
from tests.methods.rehearsed import assert_pyquda_agrees, rehearsed, spoilt_by
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.verify.bundles import execute, make_run
from tests.verify.golden import ENSEMBLE
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("loops")

PROBED = "2 hits; hierarchical probing with 4 vectors"
FLOW = "quark flow times 0, 0.02 in steps of 0.02"
REQUEST = f"""
plain: quark loop of ubar u, ubar Vt u + 2 sbar gx Dy s, sbar Vx s; transfer (0,1,1); {PROBED}; twist (1,0.4,0) on s
flowed: quark loop of ubar gx Dt u, ubar g5 u; {FLOW}; {PROBED}; keep each probing vector
line: quark loop of ubar gt W u; lines +z, -t +x; U(1) volume noise; diluted in spin, time interlace 2; seed 9
slices: quark loop of ubar gz g5 u; Z3 noise wall at t = 4, 1; diluted in colour, even-odd, time; transfer (1,0,0)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("loops"), REQUEST)


def cost(request):
    return physics.compile_plan(read_request(request), ENSEMBLE).cost


def test_an_undiluted_hit_costs_one_column_and_hits_cost_no_memory():
    few, many = (f"quark loop of sbar s; {hits} hits" for hits in (3, 600))
    assert (cost(few).noise_columns, cost(few).solves, cost(few).sources) == (3, {"strange": 1}, 3)
    assert (cost(many).noise_columns, cost(many).solves) == (600, {"strange": 50})
    assert cost(few).peak_propagators == cost(many).peak_propagators < 3.5
    summary = physics.summarize(physics.compile_plan(read_request(few), ENSEMBLE))
    assert "1 column a hit for each quark, so 3 in all" in summary and "the loops' noise: 3, in 1" in summary


def test_loops_with_one_noise_share_their_solves():
    both = "all: diluted in spin, colour\nquark loop of ubar u; 4 hits\nb: quark loop of dbar gt W d; line +z; 2 hits"
    assert cost(both).solves == {"light": 4}


def test_no_loop_stands_in_a_gauge_that_the_job_fixes():
    with pytest.raises(Refusal, match="colour rotations"):
        cost("quark loop of ubar u; Coulomb gauge")
    plan = read_request("three-point of pion; current sbar s; t_seq 4; Coulomb gauge; with disconnected diagrams")
    assert {m.kind for m in plan.measurements if not m.gauge_fixing} == {"quark_loop"}


def test_the_mean_over_hits_tends_to_the_exact_trace(tmp_path):
    """Full dilution of spin and colour, with a probing vector for each site, is the trace itself."""
    request = """
    exact: quark loop of ubar u, ubar gz u; diluted in spin, colour; hierarchical probing with 16 vectors
    noisy: quark loop of ubar u, ubar gz u; 96 hits
    """
    execute(make_run(tmp_path, read_request(request), tiny_ensemble(tmp_path, dims=(2, 2, 2, 2))))
    (exact,), hits = (stored(tmp_path)[name].corr for name in ("exact", "noisy"))
    for count in (12, 96):
        error = hits[:count].std(axis=0, ddof=1) / np.sqrt(count)
        assert (abs(hits[:count].mean(axis=0) - exact) < 3 * error).all()
    assert (error[0] < 0.01 * abs(exact[0])).all()


def test_more_hits_keep_the_finished_ones_and_the_analysis_averages_them(tmp_path):
    ensemble = tiny_ensemble(tmp_path, dims=(2, 2, 2, 4))

    def measured(folder, hits, *arguments):
        request = f"loop: quark loop of ubar u; {hits} hits; diluted in spin; hierarchical probing with 2 vectors"
        run = make_run(folder, read_request(f"{request}; keep each probing vector"), ensemble)
        return on_engine(run.main_file, *arguments)

    measured(tmp_path / "grown", 2)
    before = stored(tmp_path / "grown")["loop"].corr
    assert "source 1/1 done" in measured(tmp_path / "grown", 5, "--max-sources", "3")
    assert "source 2/2 done" in measured(tmp_path / "grown", 5)
    measured(tmp_path / "fresh", 5)
    grown, fresh = (stored(tmp_path / name)["loop"].corr for name in ("grown", "fresh"))
    assert np.array_equal(grown[:2], before)
    np.testing.assert_allclose(grown, fresh, rtol=1e-8)

    lqcd_master.analyze(tmp_path / "fresh")
    curves = csv.DictReader((tmp_path / "fresh/analysis/curves.csv").read_text().splitlines())
    means = [float(point["value"]) for point in curves if point["channel"] == "Re"]
    np.testing.assert_allclose(means, fresh.mean(axis=(0, 1)).real.ravel())


@pytest.mark.parametrize(("vectors", "reach"), [(2, 2), (32, 4), (512, 8)])
def test_probing_leaves_no_noise_from_near_sites(vectors, reach):
    sites = np.indices((8, 8, 8, 8))
    overlap = np.mean([hadamard(k, sites) for k in range(vectors)], axis=0)  # with the origin, where all are 1
    distance = np.minimum(sites, 8 - sites).sum(axis=0)
    assert overlap[0, 0, 0, 0] == 1 and not overlap[(distance > 0) & (distance < reach)].any()


@pytest.mark.parametrize(
    ("fault", "spoilt"),
    [
        (Edit("runtime/dilution.py", r"x \+ y, x \+ z", "x + z, x + y"), {"plain", "flowed"}),
        (Edit("runtime/dilution.py", r"t % \(interlace or 1\)", "t // (interlace or 99)"), {"line"}),
        (Edit("main.py", r"(getPhases\(\w+\.transfers\))", r"\1.conj()"), {"plain", "slices"}),
    ],
)
def test_a_planted_fault_fails_the_rehearsal(run, tmp_path, fault, spoilt):
    assert spoilt_by(fault, run, tmp_path) == spoilt


@pytest.mark.slow
def test_pyquda_agrees_on_a_grid_that_is_split_in_space_and_time(on_pyquda, run, tmp_path):  # noqa: F811
    assert assert_pyquda_agrees(on_pyquda, run, tmp_path, ranks=4)["not freed"] == 0
