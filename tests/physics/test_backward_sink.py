"""The sign of a baryon whose sink lies before its source, as docs/conventions.md states it."""

import numpy as np
import pytest

from core_architecture.plan.request import read_request
from core_architecture.verify.field import ROUGH, tiny_fields
from core_architecture.verify.reference import evaluate
from tests.methods.golden import ensemble_of


@pytest.mark.parametrize(
    ("boundary", "sign", "t0"), [("antiperiodic", -1, 0), ("antiperiodic", -1, 4), ("periodic", 1, 4)]
)
def test_it_mirrors_the_forward_one_on_free_links(boundary, sign, t0):
    ensemble = ensemble_of("noise-pion").model_copy(update={"dims": (2, 2, 2, 6), "t_boundary": boundary})
    free = np.zeros_like(tiny_fields(ensemble)[ROUGH]) + np.eye(3)

    def corr(clauses):
        line = f"three-point of (u C g5 d) u; currents dbar d, dbar gt d; point source at (0,0,0,{t0}); {clauses}"
        return evaluate(read_request(line).measurements[0], ensemble, free, "1").squeeze()

    forward, backward = corr("t_seq 2; projector P+"), corr("t_seq 4; projector P-")
    assert np.abs(forward[:, 1]).min() > 1e-9
    np.testing.assert_allclose(backward[:, 5], sign * np.array([1, -1]) * forward[:, 1], rtol=1e-6)
