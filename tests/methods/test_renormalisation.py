"""Momentum propagators and vertices, as their compiled job measures them."""

import csv
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lqcd_master
from core_architecture import physics
from core_architecture.plan.request import read_request
from core_architecture.runtime.itinerary import MOST_KEPT, itinerary
from tests.codegen.bundles import on_engine, stored, tiny_ensemble
from tests.methods.rehearsed import assert_pyquda_agrees, rehearsed, spoilt_by
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.verify.bundles import make_run
from tests.verify.golden import ENSEMBLE
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("renormalisation")

MOM = "four-momenta (1,1,1,1.5), (0,1,2,0.5)"
SMOM = "four-momentum in (1,1,0,0.5) and out (0,1,1,0.5)"
REQUEST = f"""
all: Landau gauge
S: momentum propagator of u; {MOM}
local: vertex of ubar d, ubar gz g5 d, ubar Vt u, ubar gx Dt d; {MOM}
line: vertex of sbar gt W u; lines +2z, -t +x; {SMOM}; twist (1,0.4,0) on u; twist (1,0.4,0) on s
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("vertices"), REQUEST)


def compiled(request):
    return physics.compile_plan(read_request(f"all: Landau gauge\n{request}"), ENSEMBLE)


def listed(momenta):
    return ", ".join(f"({n},{n},{z},{t})" for n, z, t in momenta)


@pytest.mark.parametrize("count", [2, 200])
def test_each_momentum_is_solved_once_in_a_memory_that_does_not_grow(count):
    first, second = (listed((n, z, 0.5) for n in range(count)) for z in (0, 1))
    vertex = "vertex of ubar d; all 16 gammas; with its propagators"
    mom = compiled(f"{vertex}; four-momenta {first}").cost
    smom = compiled(
        f"{vertex}; four-momenta in {first} and out {second}\nb: vertex of ubar u; four-momenta {second}"
    ).cost
    assert (mom.solves, smom.solves) == ({"light": count}, {"light": 2 * count})
    assert mom.peak_propagators < 3.3 and smom.peak_propagators == pytest.approx(mom.peak_propagators + 1, abs=0.02)


def solves_along(stops):
    kept = [[], *(stop.kept for stop in stops)]
    return sum(len(set(stop.pair) - set(before)) for stop, before in zip(stops, kept, strict=False))


@given(st.lists(st.tuples(*[st.tuples(st.integers(0, 7))] * 2), max_size=40))
def test_any_pairs_are_each_visited_once(pairs):
    stops = itinerary(pairs)
    assert sorted(stop.pair for stop in stops) == sorted(set(pairs))
    assert all(len(stop.kept) <= MOST_KEPT for stop in stops)


MOMENTA = [(n,) for n in range(9)]
WEBS = {
    "star": [(MOMENTA[0], p) for p in MOMENTA],
    "two stars": list(itertools.product(MOMENTA[:2], MOMENTA[2:])),
    "ring": list(itertools.pairwise([*MOMENTA, MOMENTA[0]])),
    "triangles": [pair for n in (0, 3, 6) for pair in itertools.permutations(MOMENTA[n : n + 3], 2)],
}


@pytest.mark.parametrize("web", WEBS)
@given(data=st.data())
def test_the_usual_webs_of_pairs_take_no_second_solve(web, data):
    pairs = data.draw(st.permutations(WEBS[web] + [(p, p) for p in MOMENTA]))
    assert solves_along(itinerary(pairs)) == len(MOMENTA)


def test_the_job_keeps_the_ward_identity_and_makes_the_solves_that_it_counts(tmp_path):
    """sum_mu (exp(i q_mu) - 1) G[V_mu](p', p) = S(p) - S(p') with q = p' - p, here for q along z."""
    request = """
    all: Landau gauge
    V: vertex of ubar Vz u; four-momenta in (1,0,0,0.5) and out (1,0,1,0.5), (1,0,-1,0.5)
    S: momentum propagator of u; four-momenta (1,0,0,0.5), (1,0,1,0.5), (1,0,-1,0.5)
    """
    run = make_run(tmp_path, read_request(request), tiny_ensemble(tmp_path, dims=(2, 2, 4, 4)))
    counter = "import runtime.waves as w\nright = w.solve\nw.solve = lambda *a: print('solving') or right(*a)\n"
    run.main_file.write_text(run.main_file.read_text().replace("job.run(", f"{counter}job.run("))
    assert on_engine(run.main_file).count("solving") == 3
    (V,), S = (stored(tmp_path)[name].corr for name in "VS")
    for n, q in enumerate((np.pi / 2, -np.pi / 2)):
        np.testing.assert_allclose((np.exp(1j * q) - 1) * V[n], S[0] - S[n + 1], atol=1e-9)


def test_the_analysis_gives_each_entry_its_mean(tmp_path):
    request = f"V: vertex of ubar d; {SMOM}; Landau gauge"
    on_engine(make_run(tmp_path, read_request(request), tiny_ensemble(tmp_path, dims=(2, 2, 2, 2))).main_file)
    lqcd_master.analyze(tmp_path)
    means = [
        float(row["value"]) for row in csv.DictReader((tmp_path / "analysis/results.csv").read_text().splitlines())
    ]
    np.testing.assert_allclose(np.reshape(means, (-1, 2)) @ [1, 1j], stored(tmp_path)["V"].corr.ravel())


def test_a_wave_that_breaks_the_boundary_is_warned_of():
    (warning,) = [
        text
        for text in compiled("momentum propagator of u; four-momenta (1,1,1,1), (1,1,1,1.5)").warnings
        if "nt" in text.split()
    ]
    assert "half-whole" in warning and warning.endswith("(1, 1, 1, 1).")


@pytest.mark.parametrize(
    ("fault", "spoilt"),
    [
        (Edit("runtime/waves.py", r"self\.outgoing, self\.incoming", "self.incoming, self.outgoing"), {"line"}),
        (Edit("runtime/waves.py", r"g5, g5 @ np", "gamma(0), g5 @ np"), {"local", "line"}),
        (Edit("runtime/waves.py", r"swapaxes\(1, 2\)", "transpose(0, 3, 1, 2)"), {"S"}),  # in colour alone
    ],
)
def test_a_planted_fault_fails_the_rehearsal(run, tmp_path, fault, spoilt):
    assert spoilt_by(fault, run, tmp_path) == spoilt


@pytest.mark.slow
def test_pyquda_agrees_on_a_grid_that_is_split_in_space_and_time(on_pyquda, run, tmp_path):  # noqa: F811
    assert assert_pyquda_agrees(on_pyquda, run, tmp_path, ranks=4)["not freed"] == 0
