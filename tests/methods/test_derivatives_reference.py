"""Covariant derivatives, as the plan states them and the reference evaluates them."""

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.identity import operator_identity
from core_architecture.plan.request.reader import read_request
from core_architecture.verify.field import ROUGH
from tests.methods.operators import FIELDS, TINY, assert_golden, assert_same, evaluated, on_tiny

SMEARED = "Gaussian smearing of width 1 with 3 steps; boost (0,0.3,0); line links 1 HYP step"


@pytest.mark.parametrize("id", ["derivative-meson", "momentum-fraction", "derivative-transfer"])
def test_golden_answers(id):
    assert_golden(id)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("dbar Dz gt u", "(dbar gt forward Dz u - dbar gt backward Dz u) / 2"),
        (r"\bar{d} \gamma_4 \overleftrightarrow{D}_3 u", "dbar gt Dz u"),
        (r"\bar{d} \vec{D}_x u", "dbar forward Dx u"),
        (r"\bar{d} \vec{D_x} u", "dbar forward Dx u"),
        ("d̄ D⃖_x u", "dbar backward Dx u"),
        ("dbar forward Dx backward Dy u", "dbar backward Dy forward Dx u"),
    ],
)
def test_spellings(typed, meant):
    assert operator_identity(typed) == operator_identity(meant)


def test_the_derivatives_of_the_quark_are_sums_of_wilson_lines():
    paths = "lines +t +z, +t -z, -t +z, -t -z"
    where = f"point source at (1,0,1,3); momentum (1,0,1); {SMEARED}"
    lines = on_tiny(f"two-point from dbar g5 u to dbar gz W u; {paths}; {where}")
    found = on_tiny(f"two-point from dbar g5 u to dbar gz forward Dt forward Dz u; {where}")
    assert_same(found, np.array([1, -1, -1, 1]) @ lines / 4)


def test_at_rest_a_current_can_be_summed_by_parts():
    currents = "ubar gx Dz Dx u, ubar gx forward Dz forward Dx u, ubar gx backward Dz backward Dx u, "
    currents += "ubar gx forward Dx forward Dz u"
    both, forward, backward, swapped = on_tiny(f"three-point of pion; t_seq 2; currents {currents}; summed over tau")
    assert_same(backward, forward)
    assert_same(both, (3 * forward + swapped) / 4)


def test_the_source_is_the_conjugate_of_the_sink():
    """C_AB(x, x0) = C_BA(x0, x)^*, but for the sign of reflecting time, which is minus for one Dt."""
    a, b = "sbar g5 forward Dt forward Dz u", "sbar g5 backward Dx u"
    there = on_tiny(f"two-point from {a} to {b}; wall source at t = 3; wall sink; {SMEARED}")
    back = on_tiny(f"two-point from {b} to {a}; wall source at t = 1; wall sink; {SMEARED}")
    assert_same(there[2], -back[2].conj())


def test_smearing_and_a_derivative_commute_on_unit_links_only():
    text = "two-point of dbar Dx u; Gaussian smearing of width 1 with 3 steps"
    swapped, unit = f"{text}; derivative after smearing", np.zeros_like(FIELDS[ROUGH]) + np.eye(3)
    assert_same(evaluated(swapped, TINY, unit), evaluated(text, TINY, unit))
    assert not np.allclose(on_tiny(swapped), on_tiny(text), rtol=1e-3, atol=0)


def test_two_quarks_of_one_flavour_may_differ_in_their_derivatives():
    """The order of the factors changes nothing, and the sum is linear."""
    sink = "(dbar g5 u)(dbar gz forward Dx u)"
    sources = "(dbar g5 u)(dbar Dz u), (dbar forward Dz u)(dbar g5 u), (dbar g5 u)(dbar backward Dz u)"
    both, forward, backward = on_tiny(f"two-point from {sources} to {sink}")
    assert_same(both, (forward - backward) / 2)


def test_a_normalising_correlator_takes_the_same_links():
    text = "three-point of dbar Dz u; current ubar Vt u; t_seq 2; derivative links 1 HYP step"
    first, partner = read_request(text, TINY).measurements
    assert partner.derivative_links == first.derivative_links is not None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("two-point of dbar Dx Dy Dz u", "up to 2 derivatives"),
        ("two-point from pion to dbar Dx W u; line +z", "one W"),
        ("two-point of (u C g5 d) Dx u", "only stand in a bilinear"),
        ("two-point of dbar Dz u; derivative after smearing", "does not apply"),
        ("vector charge of pion; t_seq 2; current ubar gt Dt u", "no vector current"),
        ("two-point of dbar Di u", "needs its direction"),
        ("two-point of dbar Dz u; line +z", "does not apply"),
        ("two-point of dbar Dz u; no links; Coulomb gauge", "needs links"),
        ("two-point of pion; derivative links 1 HYP step", "does not apply"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(text, TINY)
