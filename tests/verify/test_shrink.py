"""The tiny plan is valid and small. test_blind_spots.py shows that no fault hides in it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_architecture.cpu.lattice.observables import plaquette
from core_architecture.plan.fields import path_steps
from core_architecture.plan.model import Plan
from core_architecture.verify.field import OTHER, ROTATED, ROUGH, tiny_fields
from core_architecture.verify.reference.background import Background
from core_architecture.verify.shrink import shrink
from tests.verify.golden import ENSEMBLE, PION, PROTON, along_z, plan_of, three, two
from tests.verify.plans import SMALL, random_plan

WHOLE = (1, 1, 1, 1)


def shrunk(*measurements, ensemble=ENSEMBLE, grid=WHOLE):
    plan, tiny = shrink(plan_of(*measurements), ensemble, grid)
    return plan.measurements, tiny


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_any_plan_stays_valid(seed):
    small, tiny = shrink(random_plan(seed), SMALL, WHOLE)
    Plan.model_validate(small.model_dump()).check(tiny)


@pytest.mark.parametrize(
    ("real", "grid", "dims"),
    [
        ((24, 24, 24, 72), WHOLE, (4, 4, 6, 8)),
        ((24, 24, 24, 72), (1, 1, 2, 4), (4, 6, 4, 8)),
        ((24, 24, 24, 72), (2, 2, 2, 2), (4, 4, 12, 8)),
        ((8, 12, 16, 16), WHOLE, (4, 6, 10, 8)),
    ],
)
def test_sides_are_unequal_and_can_be_split(real, grid, dims):
    assert shrunk(two(PION), ensemble=ENSEMBLE.model_copy(update={"dims": real}), grid=grid)[1].dims == dims


def test_flavours_that_share_a_mass_get_distinct_ones():
    degenerate = ENSEMBLE.with_quarks({"strange": ENSEMBLE.masses["light"]})
    _, tiny = shrunk(two("sbar g5 u"), ensemble=degenerate)
    assert tiny.action("light").mass != tiny.action("strange").mass


def test_equal_lists_stay_equal_and_rest_stays_rest():
    moving = {"momenta": [[0, 0, 1], [0, 0, 2], [0, 0, 3]]}
    (a, b, c), _ = shrunk(
        two(PROTON, **moving), three(PROTON, "ubar gt u", 6, **moving), two(PION, momenta=[[0, 0, 1]])
    )
    assert a.momenta == b.momenta != c.momenta
    assert {*a.momenta} & {*c.momenta}, "shared work must be rehearsed on lists that overlap"
    assert b.transfers == [(0, 0, 0)]


def test_lengths_fit_and_keep_their_shape():
    staples = {"paths": [f"+{n}z +4x -{n + 2}z" for n in range(1, 200)]}
    (scan, tmd, loop, flow), _ = shrunk(
        two(PION, "dbar g5 W u", line=along_z(10)),
        two(PION, "dbar g5 W u", line=staples),
        {"kind": "wilson_loop", "R": [9], "T": [10]},
        {"kind": "flow", "step": 0.01, "steps": 5000},
    )
    assert scan.line.paths == ["0", "+1z", "+4z"]
    assert all(list(dict.fromkeys(path_steps(path))) == [2, 0, 6] for path in tmd.line.paths)
    assert sum(len(path_steps(path)) for path in tmd.line.paths) < 50
    assert max(loop.R + loop.T) <= 4
    assert flow.measured_steps == [0, 2, 3]


@pytest.mark.parametrize("path", ["+5t +x -2t +y -3t", "+2x +2y " * 128])
def test_a_path_stays_on_its_time_slice_and_within_the_longest(path):
    (m,), _ = shrunk(two(PION, "dbar g5 W u", line={"paths": [path]}))
    steps = path_steps(m.line.paths[0])
    assert steps.count(3) == steps.count(7)


def test_every_direction_of_a_scan_is_kept():
    star = {"paths": [f"{sign}{n}{axis}" for axis in "xyz" for sign in "+-" for n in range(1, 9)]}
    (m,), _ = shrunk(two(PION, "dbar g5 W u", line=star))
    assert {path_steps(path)[0] for path in m.line.paths} == {0, 1, 2, 4, 5, 6}


def test_the_fields_are_rough_and_the_rotation_is_a_gauge_transformation():
    _, tiny = shrunk(two(PION))
    fields = tiny_fields(tiny)
    mean = {name: plaquette(Background(tiny, links).engine_gauge(links))[0] for name, links in fields.items()}
    assert 0.4 < mean[ROUGH] < 0.65
    assert mean[ROTATED] == pytest.approx(mean[ROUGH], abs=1e-14) != mean[OTHER]
    assert abs(np.trace(fields[ROTATED], axis1=-2, axis2=-1).mean() / 3) < 0.1
