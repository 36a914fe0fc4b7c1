"""Free quarks have every symmetry on their one configuration, so the reference must show what is predicted."""

import numpy as np
import pytest

from core_architecture.analysis.data import Data, channels, chosen, members, take
from core_architecture.analysis.symmetry import mirror_image, parts
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.model import Plan
from core_architecture.verify.reference import evaluate
from tests.analysis.made import two_point

FREE = {"name": "free", "dims": (2, 2, 4, 6), "csw": 0, "masses": {"light": 0.3, "strange": 0.5}, "gauge_file": "none"}
MESONS = ["sbar g5 u", "sbar gt g5 u", "sbar gz g5 u", "sbar gz u", "sbar gt u", "sbar 1 u", "sbar gz gt u"]
PROTON, MOVING = "(u C g5 d) u", {"momenta": [[0, 0, 0], [0, 0, 1]]}
THREE = {"kind": "three_point", "t_seq": [3], "transfers": [[0, 0, 0], [0, 0, 1]]}
CURRENTS = ["ubar gt u", "ubar gz g5 u", "ubar gz u", "ubar g5 u", "ubar Vt u"]
CASES = [
    two_point("mesons", MESONS, pairs="matrix", **MOVING),
    two_point("rho", "dbar gi u", **MOVING),
    two_point("baryons", [PROTON, "(u C d) g5 u"], pairs="matrix", projectors=["P+", "P-", "1"], **MOVING),
    two_point("delta", "(u C gi u) u", spin="3/2", projectors=["P+", "P-"]),
    two_point("line", "sbar gt g5 W u", "sbar g5 u", line={"paths": ["0", "+1z", "+1t"]}, **MOVING),
    two_point("derivatives", ["sbar g5 u", "sbar gt g5 Dt u", "sbar gz g5 Dz u"], pairs="matrix", **MOVING),
    two_point("moments", "sbar g5 u", currents=["ubar gt Dt u", "ubar gt Dz u", "ubar gz Dz Dt u"], **THREE),
    two_point("charges", PROTON, currents=CURRENTS, projectors=["P+", "P+ i g5 gz"], **THREE),
    two_point("form_factor", "sbar g5 u", currents=CURRENTS, **THREE),
]


def free_data(case, boundary="antiperiodic"):
    (m,), ensemble = Plan(measurements=[case]).measurements, Ensemble(**FREE, t_boundary=boundary)
    links = np.broadcast_to(np.eye(3, dtype=complex), (4, *ensemble.dims[::-1], 3, 3)).copy()
    axes = {"config": ["1"], **m.stored_axes(ensemble.dims)}
    return m, ensemble, Data(evaluate(m, ensemble, links, "1")[None], axes, "free", m)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_part_that_is_left_out_vanishes(case):
    m, _, data = free_data(case)
    size, left_out = np.abs(data.values).max(), 0
    for one in channels(data, "t", "tau"):
        for part in {"re", "im"} - set(parts(m, members(one))):
            left_out += 1
            assert np.abs(take(one.values, part)).max() < 1e-10 * size, chosen(one)
    assert left_out


@pytest.mark.parametrize("boundary", ["antiperiodic", "periodic"])
@pytest.mark.parametrize("case", CASES[:6], ids=lambda case: case["name"])
def test_the_mirror_image_in_time(case, boundary):
    m, ensemble, data = free_data(case, boundary)
    for one in channels(data, "t"):
        sign, partner = mirror_image(m, members(one), ensemble.boundary_sign)
        assert bool(sign) == (chosen(one).get("displacement") != "+1t")
        image = data.select(**chosen(one) | {"projector": partner}) if partner else one
        if sign:
            assert one.values[0, 1:] == pytest.approx(sign * image.values[0, :0:-1], abs=1e-10), chosen(one)
