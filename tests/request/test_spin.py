"""A spin's name means the same on the upper and on the lower components."""

import numpy as np
import pytest

from core_architecture.plan.gamma import G_MU, ONE, P_MINUS, P_PLUS
from core_architecture.plan.language import parse_spin
from core_architecture.plan.request import read_request
from tests.builtin.expected import planned

SIGMA = {axis: -1j * G_MU[(k + 1) % 3] @ G_MU[(k + 2) % 3] for k, axis in enumerate("xyz")}


def projector_of(plan):
    return parse_spin(plan.measurements[0].spin_projectors[-1])


def test_sigma_generates_rotations():
    """[J_z, v_x] = i v_y for any vector."""
    assert np.allclose((SIGMA["z"] @ G_MU[0] - G_MU[0] @ SIGMA["z"]) / 2, 1j * G_MU[1])


@pytest.mark.parametrize(
    ("state", "half"),
    [("proton", P_PLUS), ("proton; negative parity", P_MINUS), ("(u C g5 d) g5 u; positive parity", P_MINUS)],
)
@pytest.mark.parametrize(
    ("clause", "spin"),
    [
        ("spin up", ONE + SIGMA["z"]),
        ("spin down along x", ONE - SIGMA["x"]),
        ("polarised along y", SIGMA["y"]),
        ("polarised along -z", -SIGMA["z"]),
        ("each polarisation", SIGMA["z"]),
    ],
)
def test_a_clause_projects_on_the_spin_that_it_names(state, half, clause, spin):
    assert np.allclose(projector_of(read_request(f"two-point of {state}; {clause}")), half @ spin)


def test_so_do_prose_and_a_charges_default():
    up = planned("Proton two-point function, negative parity, spin up")
    assert np.allclose(projector_of(up), P_MINUS @ (ONE + SIGMA["z"]))
    charge = read_request("axial charge of proton; negative parity; t_seq 4")
    assert np.allclose(projector_of(charge), P_MINUS @ SIGMA["z"])
