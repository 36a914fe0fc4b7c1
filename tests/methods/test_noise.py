"""Noise walls and all-mode averaging, as their compiled jobs measure them."""

import numpy as np
import pytest

from core_architecture import physics
from core_architecture.errors import Refusal
from core_architecture.runtime.positions import exact_sources
from core_architecture.store import RunFolder
from core_architecture.store.extension import Extension
from tests.codegen.bundles import stored, tiny_ensemble
from tests.methods.rehearsed import assert_pyquda_agrees, rehearsed, spoilt_by
from tests.methods.test_walls import compiled, measure
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("noise")

REQUEST = """
all: without its two-point functions
moving: two-point of K+; Z4 noise wall at t = 2; diluted in spin; 2 hits; momentum (0,0,1)
form: three-point of pion; current ubar gt u + 2 dbar gx d; t_seq 3; Z2 noise wall; diluted in spin; transfers (0,0,0), (0,0,1)
loose: two-point of pion; 2 random sources; sloppy tolerance 1e-4
"""  # noqa: E501


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rehearsed(tmp_path_factory.mktemp("noise"), REQUEST)


@pytest.mark.parametrize(
    ("fault", "spoilt"),
    [
        (Edit("runtime/noise.py", r"2j \* np.pi \* turns", "-2j * np.pi * turns"), {"moving", "form"}),
        (Edit("runtime/job.py", r"self._cfg, self._sample.hit\)", "self._cfg, 0)"), {"moving"}),
        (Edit("runtime/assembly.py", r'"sloppy": sloppy,', '"sloppy": sloppy + correction,'), {"loose"}),
    ],
)
def test_a_planted_fault_fails_the_rehearsal(run, tmp_path, fault, spoilt):
    assert spoilt_by(fault, run, tmp_path) == spoilt


@pytest.mark.slow
def test_pyquda_agrees_on_a_grid_that_is_split_in_space_and_time(on_pyquda, run, tmp_path):  # noqa: F811
    assert assert_pyquda_agrees(on_pyquda, run, tmp_path, ranks=4)["set-ups"] == 2  # one multigrid for each quark


@pytest.mark.parametrize(
    ("line", "forward", "sequential"),
    [
        ("two-point of pion; Z4 noise wall; 5 hits", 5, 0),
        ("two-point of K+; Z4 noise wall; 5 hits; momenta (0,0,1), (0,1,0)", 15, 0),
        ("three-point of pion; current ubar gt u; t_seq 3, 4; Z4 noise wall; 3 hits", 3, 6),
        ("three-point of pion; current ubar gt u; t_seq 3, 4; Z4 noise wall; transfers with q^2 <= 1", 8, 2),
        ("three-point of pion; current dbar gt d; t_seq 3; Z4 noise wall; momenta (0,0,1), (0,1,0)", 3, 2),
        ("three-point of pion; current ubar gt u; t_seq 3; 8 random sources; sloppy tolerance 1e-4", 9, 9),
    ],
)
def test_the_solves(line, forward, sequential):
    cost = compiled(f"all: without its two-point functions\n{line}" if sequential else line).cost
    assert (cost.forward, cost.sequential) == (forward, sequential)


def test_memory_does_not_grow_with_the_hits_and_no_caution_takes_noise_for_a_wall():
    few, many = (compiled(f"two-point of pion; Z4 noise wall; diluted in spin; {n} hits; p_z = 0..2") for n in (2, 999))
    assert few.cost.peak_propagators == many.cost.peak_propagators
    assert not [warning for warning in few.warnings if "wall" in warning]
    assert "4 columns, not 12" in physics.summarize(few)


def test_what_would_be_wrong_or_wasteful_is_refused(tmp_path):
    with pytest.raises(Refusal, match="all-mode averaging can't be saved"):
        compiled(f'two-point of pion; sloppy tolerance 1e-4; save propagators to "{tmp_path}"')
    with pytest.raises(Refusal, match="one transfer"):
        compiled("Feynman-Hellmann of pion; current ubar gt u; Z4 noise wall; transfers (0,0,0), (0,0,1)")


def test_a_loose_solve_stops_early_and_with_no_sloppiness_nothing_changes(tmp_path):
    ensemble = tiny_ensemble(tmp_path)
    request = f"""
    all: Z4 noise wall at t = 1, 4; diluted in spin
    plain: two-point of pion
    tight: two-point of pion; sloppy tolerance {ensemble.action("light").tolerance}
    loose: two-point of pion; sloppy tolerance 1e-3; {{}}
    """
    log = measure(tmp_path, request.format("first source exact"), ensemble)
    assert "warning: 1" not in log and "restarted" not in log
    plain, tight, loose = stored(tmp_path).values()
    np.testing.assert_allclose(tight.corr, plain.corr, rtol=1e-9)
    assert loose.attrs["sloppy_residuals"].min() > 1e-5 and loose.attrs["sloppy_residuals"].max() < 1e-2
    assert loose.attrs["residuals"].max() < 1e-11 and not loose.attrs["untrusted_slices"].any()
    sloppy, correction = loose.parts["sloppy"], loose.parts["correction"]
    assert not np.allclose(sloppy, plain.corr, rtol=1e-6, atol=0)
    np.testing.assert_allclose(sloppy[0] + correction[0] / 2, plain.corr[0], rtol=1e-12)

    assert measure(tmp_path, request.format("first 2 sources exact"), ensemble).count("true residual") == 1
    np.testing.assert_allclose(stored(tmp_path)["loose"].corr.mean(axis=0), plain.corr.mean(axis=0), rtol=1e-12)


def test_more_sources_change_the_draw_and_lose_no_solve_and_fewer_hits_are_refused(tmp_path):
    ensemble, line = tiny_ensemble(tmp_path), "two-point of pion; Z4 noise wall at t = {}; diluted in spin; {} hits"
    line += "; averaged over hits; sloppy tolerance 1e-2; 1 exact source with seed {}"
    seed = next(n for n in range(99) if exact_sources(1, n, "1", 2) == [1])
    logs = [measure(tmp_path, line.format(times, 2, seed), ensemble) for times in ("0", "0, 3")]
    assert [log.count("true residual") for log in logs] == [4, 4]
    (found,) = stored(tmp_path).values()
    assert len(found.parts["by_sample"]) == 8 and not found.parts["correction"][0].any()
    with pytest.raises(Refusal, match="with 2 hits"):
        Extension(RunFolder(tmp_path), compiled(line.format("0, 3", 1, seed), ensemble).plan, ensemble).check()
