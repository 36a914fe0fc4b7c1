"""Feynman-Hellmann correlators, as the plan states them and the reference evaluates them."""

import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.request.reader import read_request
from core_architecture.verify.field import ROUGH
from tests.methods.operators import FIELDS, TINY, assert_golden, assert_same, evaluated, on_tiny


def test_golden_answer():
    assert_golden("feynman-hellmann")


@pytest.mark.parametrize(
    "line",
    [
        "of proton; current ubar gz g5 Dt u; source at (1,0,2,3); transfer (0,0,1); momentum (1,0,0)",
        "from K+ to pi+; current sbar gt d; lines +z, -t; Gaussian smearing of width 1 with 3 steps",
        "of pion; current dbar gt d; Z4 noise wall at t = 2; transfer (0,0,1); twist (0,0.3,0) on d",
    ],
)
def test_it_is_the_three_point_function_summed_over_its_window(line):
    found = on_tiny(f"Feynman-Hellmann {line}; inserted at tau = 0, 2; keep t = 1, 3")
    assert_same(found.T, on_tiny(f"three-point {line}; summed over tau = 0, 2; t_seq 1, 3"))


def test_the_scalar_current_gives_minus_the_derivative_by_the_mass():
    def kaon(mass):
        return evaluated(
            "two-point of K+",
            TINY.model_validate(TINY.model_dump() | {"masses": {"light": 0.7, "strange": mass}}),
            FIELDS[ROUGH],
        )

    slope = (kaon(0.9 + 1e-5) - kaon(0.9 - 1e-5)) / 2e-5
    assert_same(on_tiny("Feynman-Hellmann of K+; current sbar s"), -slope)


def test_a_named_current_and_the_two_point_function():
    m, partner = read_request(
        "Feynman-Hellmann of proton; isovector scalar current; with its two-point function"
    ).measurements
    assert (m.name, m.currents, partner.kind) == ("proton_scalar_fh", ["ubar u - dbar d"], "two_point")


@pytest.mark.parametrize(
    ("clauses", "cause"),
    [
        ("at rest", "needs a current"),
        ("current ubar gt u; t_seq 2", "does not apply"),
        ("current ubar gt u; quark flow time 0.1", "does not apply"),
        ("current ubar gt u; inserted at tau = 4", "lies outside"),
        ("current (ubar gx u)(dbar gx d); wall sink", "not a sum of bilinears"),
    ],
)
def test_refusals(clauses, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(f"Feynman-Hellmann of pion; {clauses}", TINY).check(TINY)
