"""The compiler against the reference, on seeded random plans. LQCD_RANDOM_PLANS=200 asks for more of them."""

import os

import numpy as np
import pytest

from core_architecture import physics
from core_architecture.errors import Refusal
from core_architecture.plan.model import Plan
from core_architecture.runtime.compare import compare
from core_architecture.runtime.results import read_results
from core_architecture.verify.expected import from_reference, from_result
from core_architecture.verify.field import ROUGH, tiny_fields
from tests.verify.bundles import make_run, measure
from tests.verify.plans import SMALL, random_plan

LINKS = tiny_fields(SMALL)[ROUGH]
SEEDS = range(int(os.environ.get("LQCD_RANDOM_PLANS", "8")))


def compiles(m, expected):
    """A draw may be exactly zero, which the compiler must refuse, and the reference confirm."""
    try:
        physics.compile_plan(Plan(measurements=[m]), SMALL)
    except Refusal as refusal:
        assert "zero" in refusal.cause
        assert (np.hypot(expected["re"], expected["im"]) <= 1e-13 * np.array(expected["size"])).any()
        return False
    return True


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=pytest.mark.slow if seed > 1 else ()) for seed in SEEDS])
def test_the_bundle_equals_the_reference(seed, tmp_path):
    drawn = random_plan(seed).measurements
    expected = {m.name: from_reference(m, SMALL, LINKS) for m in drawn}
    kept = [m for m in drawn if compiles(m, expected[m.name])]
    plan = Plan(measurements=kept or pytest.skip("all three draws are exactly zero"))
    expected = {m.name: expected[m.name] for m in plan.measurements}
    run = make_run(tmp_path, plan, SMALL)

    split = measure(run, LINKS, tuple(2 if mu == seed % 4 else 1 for mu in range(4)))
    assert not compare(expected, split).problems
    if seed < 2:  # one rank is the simpler case
        whole = measure(run, LINKS)
        assert not compare(expected, whole).problems
        entries = {name: from_result(stored) for name, stored in read_results(whole).measurements.items()}
        assert not compare(entries, split).problems
