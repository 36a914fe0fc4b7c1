"""A heavy quark's late time slices lie far below the tolerance. They are right, or flagged."""

import numpy as np

from core_architecture import codegen
from core_architecture.plan.job import Layout
from core_architecture.runtime.gauge import write_ildg
from tests.codegen.bundles import compiled, rough_links, stored, tiny_ensemble
from tests.verify import warm
from tests.verify.golden import PION, two


def heavy_pion(folder, extent, tolerance, mrhs=12):
    folder.mkdir(exist_ok=True)
    dims = (2, 2, 2, extent)
    ensemble = tiny_ensemble(folder, dims=dims, masses={"light": 6.0}, tolerance=tolerance)
    write_ildg(folder / "tiny.1", rough_links(dims, 0))
    codegen.write_bundle(compiled(two(PION), ensemble=ensemble), folder / "job", Layout(mrhs=mrhs))
    status, log = warm.run(folder / "job/main.py")
    assert status == 0, log
    return stored(folder)["m0"], log


def test_late_slices_depend_neither_on_the_tolerance_nor_on_the_batch(tmp_path):
    tight, _ = heavy_pion(tmp_path / "tight", 32, 1e-14)
    loose, _ = heavy_pion(tmp_path / "loose", 32, 1e-10, mrhs=5)
    assert abs(tight.corr).min() < 1e-26 * abs(tight.corr).max()
    np.testing.assert_allclose(loose.corr, tight.corr, rtol=1e-5)
    assert not loose.attrs["untrusted_slices"].any()


def test_slices_beyond_the_last_refinement_are_flagged_even_where_the_solver_left_zeros(tmp_path):
    found, log = heavy_pion(tmp_path, 128, 1e-6)
    (flags,) = found.attrs["untrusted_slices"]
    assert flags[40:88].all() and not flags[:8].any()
    assert not found.corr[..., 64].any()
    assert "can't be trusted" in log
