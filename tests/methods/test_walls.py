"""Walls with quark momenta, four-quark currents and coherent sinks, as their compiled jobs measure them."""

import numpy as np
import pytest

import lqcd_master
from core_architecture import codegen, physics
from core_architecture.physics.files import files_to_load, traffic_of
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.request import read_request
from core_architecture.store import RunFolder
from core_architecture.store.extension import Extension
from tests.codegen.bundles import stored, tiny_ensemble
from tests.methods.rehearsed import assert_pyquda_agrees, rehearsed, spoilt_by
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.verify import warm
from tests.verify.golden import ENSEMBLE
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("walls")

MOVING = "with quark momentum (0,0,1) and antiquark momentum (0,0,-1)"
REQUEST = f"""
all: without its two-point functions
walls: two-point of pion; wall source {MOVING}; wall sink with u momentum (1,0,0) and dbar momentum (-1,0,0)
sequential: three-point of pion; current dbar gx d; t_seq 3; wall source {MOVING}; wall sink with dbar momentum (1,0,0)
soft: three-point of pion; current (ubar gx u)(dbar gy d); separations (1,0,0); t_seq 3; wall source {MOVING}; wall sink {MOVING}
coherent: three-point of proton; current dbar gt d; t_seq 3; momentum (0,0,1); 2 sources evenly spaced in time; coherent sinks
"""  # noqa: E501
SOFT = """
all: Coulomb gauge
three-point of pion; current (ubar u)(dbar d); separations (0,0,0), (1,0,0); t_seq 2, 3; \
wall source at t = 4 with quark momentum (0,0,1); wall sink with quark momentum (0,0,-1)
"""
COHERENT = """
all: sources at (0,0,0,1), (1,1,2,4)
c: three-point of pion; current ubar gt u; t_seq {}; coherent sinks
two-point of pion
"""


def compiled(request, ensemble=ENSEMBLE):
    return physics.compile_plan(read_request(request), ensemble)


def measure(folder, request, ensemble, *arguments):
    program, run = compiled(request, ensemble), RunFolder(folder)
    Extension(run, program.plan, ensemble).record_earlier_lists()
    run.save(program.plan, ensemble, {}, {})
    codegen.write_bundle(program, run.job)
    status, output = warm.run(run.main_file, *arguments)
    assert status == 0, output
    return output


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("walls"), REQUEST)


@pytest.mark.parametrize(
    ("fault", "spoilt"),
    [
        (Edit("main.py", r"(getPhase\(\w+\.wave_\w+, x0\))\.conj\(\)", r"\1"), {"walls", "sequential"}),
        (Edit("main.py", r"x0\[3\] \+ t_seq\) %", "x0[3] - t_seq) %"), {"soft"}),
        (Edit("main.py", r" \* sources\.sign\(.*", ""), {"coherent"}),
    ],
)
def test_a_planted_fault_fails_the_rehearsal(run, tmp_path, fault, spoilt):
    found = spoilt_by(fault, run, tmp_path)
    assert found and found <= spoilt


@pytest.mark.slow
def test_pyquda_agrees_on_a_grid_that_is_split_in_space_and_time(on_pyquda, run, tmp_path):  # noqa: F811
    assert assert_pyquda_agrees(on_pyquda, run, tmp_path, ranks=4)["not freed"] == 0


@pytest.mark.parametrize(
    ("line", "solves"),
    [
        (f"two-point of pion; wall source {MOVING}", 1),
        ("two-point of pion; wall source with quark momentum (0,0,1) and antiquark momentum (0,0,1)", 2),
        ("two-point of proton; wall source with quark momentum (0,0,1)", 1),
        (SOFT, 2 + 2 * 2),
    ],
)
def test_equal_waves_share_a_solve_and_none_is_sequential(line, solves):
    cost = compiled(line).cost
    assert (cost.forward, cost.sequential) == (solves, 0)


def test_four_sources_and_three_sinks_take_seven_solves():
    line = "three-point of proton; current ubar gt u - dbar gt d; t_seq 1, 2, 3; 4 sources evenly spaced in time"
    apart, coherent = compiled(line), compiled(f"{line}; coherent sinks")
    assert (apart.cost.forward, apart.cost.sequential) == (4, 12)
    assert (coherent.cost.forward, coherent.cost.sequential) == (4, 3)
    assert coherent.cost.peak_propagators == pytest.approx(apart.cost.peak_propagators + 3, abs=0.1)
    summary = physics.summarize(coherent)
    assert "cross terms" in summary and "gauge fixing" not in summary


def test_the_sinks_walls_are_loaded_from_a_run_that_had_them_as_sources(tmp_path):
    ensemble = tiny_ensemble(tmp_path)
    saving = f"""all: Coulomb gauge; save propagators to "{tmp_path}/walls"
    a: two-point of pion; wall source at t = 4 with quark momentum (0,0,1)
    b: two-point of pion; wall sources at t = 0, 1 with quark momentum (0,0,-1)
    """
    loading = f'all: load propagators from "{tmp_path}/walls"{SOFT}'
    for name, request in {"saving": saving, "loading": loading, "solving": SOFT}.items():
        measure(tmp_path / name, request, ensemble)
    for name, result in stored(tmp_path / "solving").items():
        np.testing.assert_allclose(stored(tmp_path / "loading")[name].corr, result.corr, rtol=1e-8)

    program = compiled(loading, ensemble)
    wanted = {path for path, _ in files_to_load(program, describe_job(program.plan, ensemble, Layout()), "1")}
    assert wanted == set((tmp_path / "walls").rglob("*.lime"))
    assert not program.cost.solves and traffic_of(program)[0].propagators == 6
    lqcd_master.analyze(tmp_path / "loading")
    assert "four-quark" in next((tmp_path / "loading").rglob("report.html")).read_text()


def test_a_set_of_sources_is_one_unit_of_work(tmp_path):
    ensemble, grown = tiny_ensemble(tmp_path), tmp_path / "grown"
    measure(tmp_path / "whole", COHERENT.format("1, 2"), ensemble)

    assert "of 2 sources" in measure(grown, COHERENT.format("2"), ensemble, "--max-sources", "1")
    pieces = list((grown / "results").rglob("c.*.npz"))
    assert len(pieces) == 2
    pieces[0].unlink()  # as if the job had been killed between the two
    assert "of 2 sources" in measure(grown, COHERENT.format("2"), ensemble)
    measure(grown, COHERENT.format("1, 2"), ensemble)

    whole, found = stored(tmp_path / "whole")["c"], stored(grown)["c"]
    np.testing.assert_allclose(found.corr, whole.corr, rtol=1e-9)
    assert (found.attrs["residuals"] > 0).all()
