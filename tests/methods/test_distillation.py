"""Distillation, and hadrons with their own momenta, as their compiled jobs measure them."""

import itertools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core_architecture import codegen, physics
from core_architecture.analysis.data import Data
from core_architecture.analysis.gathered import Vacuum
from core_architecture.analysis.kinds.distillation import subtracted
from core_architecture.cpu.lattice import laplacian
from core_architecture.cpu.lattice.gauge import Gauge
from core_architecture.cpu.lattice.geometry import Geometry
from core_architecture.errors import Refusal
from core_architecture.physics.distillation import expansion
from core_architecture.plan.request import read_request
from core_architecture.runtime.gauge import write_ildg
from tests.codegen.bundles import GOLDEN, HEAVY, rough_links, stored, tiny_ensemble
from tests.methods.rehearsed import assert_pyquda_agrees, rehearsed, spoilt_by
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.verify import warm
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("distillation")

VECTORS = "distillation with 6 vectors at t = 3; distillation links 2 stout steps, rho 0.1"
REQUEST = f"""
rho: two-point of ubar gz u - dbar gz d, [pi+](0,0,1) [pi-](0,0,-1); matrix; diagrams apart; {VECTORS}
lines: two-point from dbar gi Dx Dy u to dbar gi W u; lines 0, +z -x; momenta (0,0,0), (1,0,1); {VECTORS}
proton: two-point of proton; open spin indices; momentum (0,0,1); {VECTORS}
tau: perambulators of u; {VECTORS}
pair: two-point from (dbar g5 u)(dbar g5 u) to [pi+](0,0,1) [pi+](0,1,-1); point source at (1,0,2,3)
"""
PION = "pion: two-point of pion; momenta (0,0,0), (0,0,1); distillation with 4 vectors at t = 1, 4"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("distillation"), REQUEST)


@pytest.mark.slow
def test_it_runs_through_pyquda_on_two_ranks(on_pyquda, run, tmp_path):  # noqa: F811
    assert_pyquda_agrees(on_pyquda, run, tmp_path, ranks=2)


@pytest.mark.parametrize(
    ("fault", "spoilt"),
    [
        (Edit("runtime/networks.py", r"outer\(\[1, 1, -1, -1\]", "outer([1, 1, 1, 1]"), {"rho", "lines", "pair"}),
        (Edit("runtime/distillation/correlators.py", r"m\.vacuum = values", "m.vacuum = -values"), {"rho"}),
    ],
)
def test_a_planted_fault_fails_the_rehearsal(run, tmp_path, fault, spoilt):
    assert spoilt_by(fault, run, tmp_path) == spoilt


def bundle(folder, request, ensemble):
    codegen.write_bundle(physics.compile_plan(read_request(request), ensemble), folder / "job")
    return folder / "job"


def measure(folder, request, ensemble, *arguments, expect=0):
    status, output = warm.run(bundle(folder, request, ensemble) / "main.py", *arguments)
    assert status == expect, output
    return output


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A run's folder, its ensemble, and the folder of its vectors."""
    folder = tmp_path_factory.mktemp("finished")
    ensemble = tiny_ensemble(folder)
    measure(folder, PION, ensemble)
    (kept,) = (folder / "results/distillation").iterdir()
    return folder, ensemble, kept


def test_with_all_the_vectors_it_is_the_sum_over_point_sources(tmp_path):
    ensemble = tiny_ensemble(tmp_path).model_copy(update={"dims": (2, 2, 2, 4)})
    write_ildg(tmp_path / "tiny.1", rough_links(ensemble.dims, 1))
    sites = ", ".join(f"({x},{y},{z},3)" for x, y, z in itertools.product(range(2), repeat=3))
    lines = ["all: momentum (0,0,1)"]
    for hadron in ("kaon", "proton"):
        lines.append(f"{hadron}: two-point of {hadron}; distillation with 24 vectors at t = 3")
        lines.append(f"{hadron}_points: two-point of {hadron}; point sources at {sites}")
    measure(tmp_path, "\n".join(lines), ensemble)
    found = stored(tmp_path)
    for hadron in ("kaon", "proton"):
        np.testing.assert_allclose(found[hadron].corr[0], found[f"{hadron}_points"].corr.sum(axis=0), rtol=1e-8)


def test_no_result_depends_on_the_phases_or_the_order_of_the_vectors(finished, tmp_path):
    folder, ensemble, kept = finished
    vectors = np.load(kept / "1.eigenvector.npy")
    phases = np.exp(1j * np.random.default_rng(1).uniform(0, 7, (6, 4, 1, 1, 1, 1)))
    np.save(tmp_path / "1.eigenvector.npy", (phases * vectors)[:, ::-1])
    measure(tmp_path, f'{PION}; eigenvectors from "{tmp_path}"', ensemble)
    np.testing.assert_allclose(stored(tmp_path)["pion"].corr, stored(folder)["pion"].corr, rtol=1e-8)


def test_the_lowest_of_a_groups_unsorted_vectors_are_taken_with_their_perambulators(finished, tmp_path):
    _, ensemble, kept = finished
    order, tau = [2, 3, 0, 1], np.zeros((6, 6, 4, 4, 4, 4), np.complex64)
    for t0 in (1, 4):
        tau[t0] = np.load(kept / f"1.light.t00{t0}.perambulator.npy")[..., order, :][..., order]
    np.save(tmp_path / "1.perambulator.npy", tau)
    np.save(tmp_path / "1.eigenvector.npy", np.load(kept / "1.eigenvector.npy")[:, order].astype(np.complex64))
    fewer = PION.replace("4 vectors", "3 vectors")
    read = fewer.replace("pion:", "read:") + f'; eigenvectors from "{tmp_path}"; perambulators from "{tmp_path}"'
    measure(tmp_path, f"{fewer}\n{read}", ensemble)
    np.testing.assert_allclose(stored(tmp_path)["read"].corr, stored(tmp_path)["pion"].corr, rtol=1e-4)


def test_files_that_do_not_fit_the_gauge_field_or_the_quark_are_refused(finished, tmp_path):
    _, ensemble, kept = finished
    reading = f'{PION}; eigenvectors from "{kept}"; perambulators from "{kept}"'
    smeared = f"{reading}; distillation links 1 stout step, rho 0.1"
    assert "are not eigenvectors" in measure(tmp_path / "links", smeared, ensemble, expect=1)
    heavier = tiny_ensemble(tmp_path, masses=HEAVY | {"light": 0.61})
    assert "is not the light quark's perambulator" in measure(tmp_path / "mass", reading, heavier, expect=1)
    np.save(tmp_path / "1.eigenvector.npy", np.load(kept / "1.eigenvector.npy")[:, 1:])
    higher = PION.replace("4 vectors", "3 vectors") + f'; eigenvectors from "{tmp_path}"'
    assert "are not the lowest" in measure(tmp_path / "higher", higher, ensemble, expect=1)


@pytest.mark.skipif(not os.environ.get("LQCD_PUBLIC_FILES"), reason="LQCD_PUBLIC_FILES is not set")
def test_easydistillations_own_vectors_give_the_numbers_of_ours(tmp_path):
    public = Path(os.environ["LQCD_PUBLIC_FILES"])
    files = {"gauge_file": f"{public}/gauge/pyquda/{{cfg}}.lime", "configs": ["weak_field"]}
    ensemble = tiny_ensemble(tmp_path).model_copy(update={"dims": (4, 4, 4, 8), **files})
    line = "two-point of pion; distillation with 3 vectors; distillation links 10 stout steps, rho 0.12"
    measure(tmp_path, f'ours: {line}\ntheirs: {line}; eigenvectors from "{public}/distillation"', ensemble)
    found = stored(tmp_path, "weak_field")
    np.testing.assert_allclose(found["theirs"].corr, found["ours"].corr, rtol=1e-6)


def test_the_engines_sparse_eigensolver_finds_the_dense_ones_vectors(monkeypatch):
    dims = 4, 2, 4, 2
    gauge = Gauge(Geometry(dims), rough_links(dims, 3).reshape(4, -1, 3, 3))
    values, vectors = laplacian.lowest(gauge, 4, 1e-12)
    monkeypatch.setattr(laplacian, "DENSE", 0)
    sparse_values, sparse_vectors = laplacian.lowest(gauge, 4, 1e-12)
    np.testing.assert_allclose(sparse_values, values, rtol=1e-12)
    np.testing.assert_allclose(abs(sparse_vectors), abs(vectors), atol=1e-9)


def test_a_cut_through_a_degenerate_eigenvalue_is_refused(tmp_path):
    ensemble = tiny_ensemble(tmp_path)
    write_ildg(tmp_path / "tiny.1", np.broadcast_to(np.eye(3, dtype=complex), (4, *ensemble.dims[::-1], 3, 3)))
    assert "cut through the degenerate eigenvalue 2" in measure(tmp_path, PION, ensemble, expect=1)


def test_new_operators_on_a_finished_run_need_no_solve_and_no_quda(finished, tmp_path):
    folder, ensemble, _ = finished
    request = f"{PION}\nnew: two-point of dbar Dz u; momentum (1,0,0); distillation with 4 vectors at t = 4"
    for way in ("with", "without"):
        shutil.copytree(folder / "results", tmp_path / way / "results")
    assert "kept" not in measure(tmp_path / "with", request, ensemble)
    command = [sys.executable, "-m", "runtime.distillation"]
    subprocess.run(command, cwd=bundle(tmp_path / "without", request, ensemble), check=True)
    with_quda, without = (stored(tmp_path / way)["new"] for way in ("with", "without"))
    np.testing.assert_allclose(without.corr, with_quda.corr, rtol=1e-12)
    assert without.attrs["residuals"] == with_quda.attrs["residuals"] > 0

    job = bundle(tmp_path / "without", f"{request}\ntwo-point of kaon; distillation with 4 vectors at t = 4", ensemble)
    assert "has not kept" in subprocess.run(command, cwd=job, capture_output=True, text=True).stdout


def test_only_a_damaged_slice_is_solved_for_again(finished, tmp_path):
    folder, ensemble, kept = finished
    copy = shutil.copytree(kept, tmp_path / "results/distillation" / kept.name)
    np.load(copy / "1.light.t004.perambulator.npy", mmap_mode="r+")[2, 0, 0, 0, 0] *= 2
    output = measure(tmp_path, PION, ensemble)
    assert "damaged" in output and "from t = 4 kept" in output and "from t = 1 kept" not in output
    np.testing.assert_allclose(stored(tmp_path)["pion"].corr, stored(folder)["pion"].corr, rtol=1e-10)


def cost_of(request):
    return physics.compile_plan(read_request(request), GOLDEN).cost


def test_only_annihilation_that_does_not_cancel_solves_on_every_slice():
    ending = "distillation with 6 vectors at t = 0, 8"
    assert cost_of(f"two-point of ubar gz u - dbar gz d; {ending}").solves == {"light": 2 * 2}
    assert cost_of(f"two-point of ubar gz u + dbar gz d; {ending}").solves == {"light": 16 * 2}
    assert cost_of(f"two-point of ubar g5 u; {ending}\ntwo-point of kaon; {ending}").solves == {
        "light": 32,
        "strange": 4,
    }


def test_memory_does_not_grow_with_the_source_slices(tmp_path):
    job = bundle(tmp_path, "two-point of pion; distillation with 9 vectors at t = 0..5", tiny_ensemble(tmp_path))
    Edit("main.py", "job = Job", "import gc, tracemalloc\njob = Job").plant(job, "tracing")
    report = r"\g<0>\n        gc.collect(); print('held', tracemalloc.get_traced_memory()[0]); tracemalloc.start()"
    Edit("main.py", r"add_diagrams\(pion.*", report).plant(job, "report")
    held = list(map(int, re.findall(r"held (\d+)", warm.run(job / "main.py")[1])))
    one_perambulator = 6 * 16 * 9**2 * 16
    assert len(held) == 6 and 0 < held[-1] < held[1] + one_perambulator


@pytest.mark.parametrize("operator", ["proton", "[proton](0,0,1) [pi+](0,0,-1)", "[p](0,0,1)_0 [n](0,0,-1)_1"])
def test_a_baryons_cost_grows_as_the_fourth_power_of_the_vectors(operator):
    plans = (read_request(f"two-point of {operator}; distillation with {count} vectors") for count in (32, 64))
    few, many = (expansion(plan.measurements[0])[0].order for plan in plans)
    assert 8 < many.flops / few.flops <= 16
    assert many.largest / few.largest <= 8


def test_a_tensor_that_fits_no_gpu_is_refused():
    with pytest.raises(Refusal, match="put each hadron in a bracket"):
        cost_of("two-point of (dbar g5 u)(dbar g5 u); distillation with 190 vectors")


def test_the_analysis_leaves_the_covariance_of_the_two_ends():
    (m,) = read_request("two-point of sbar s; distillation with 6 vectors at t = 2").measurements
    ends = 50 + np.random.default_rng(2).normal(size=(9, 2, 1, 4))
    corr = np.roll(ends[:, :1], -2, axis=-1) * ends[:, 1:, :, 2:3]
    data = Data(
        corr, {"config": list("abcdefghi"), "sink_operator": ["sbar s"], "p": [(0, 0, 0)], "t": [0, 1, 2, 3]}, ""
    )
    vacuum = {config: Vacuum(values, [2]) for config, values in zip(data.axes["config"], ends, strict=True)}
    covariances = [np.cov(ends[:, 0, 0, (2 + t) % 4], ends[:, 1, 0, 2])[0, 1] for t in range(4)]
    np.testing.assert_allclose(subtracted(data, m, vacuum).values.mean(axis=0).ravel(), covariances, rtol=1e-8)
