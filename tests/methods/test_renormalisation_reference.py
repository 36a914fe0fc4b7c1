"""Momentum propagators and vertices, as the plan states them and the reference evaluates them."""

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.gamma import G5
from core_architecture.plan.request.reader import read_request
from core_architecture.verify.field import ROUGH
from core_architecture.verify.shrink import shrink
from tests.methods.operators import FIELDS, TINY, assert_golden, assert_same, evaluated

LANDAU = TINY.model_copy(update={"gauge_fixed": "landau"})  # no identity here needs it to be true
P, OUT = "(1,0,1,0.5)", "(0,1,2,-1.5)"
PAIR = f"four-momentum in {P} and out {OUT}"


def on_tiny(text):
    return evaluated(text, LANDAU, FIELDS[ROUGH])


@pytest.mark.parametrize("id", ["quark-propagator", "ri-mom", "ri-two-momenta", "ri-line"])
def test_golden_answers(id):
    assert_golden(id)


def test_the_conserved_vertex_obeys_the_ward_identity():
    """sum_mu (1 - exp(i q_mu)) G_mu(p', p) = S(p') - S(p), with q = p' - p."""
    vertices = on_tiny(f"vertex of ubar Vx u, ubar Vy u, ubar Vz u, ubar Vt u; {PAIR}")
    incoming, outgoing = on_tiny(f"momentum propagator of u; four-momenta {P}, {OUT}")
    q = 2 * np.pi * np.array([-1, 1, 1, -2]) / TINY.dims
    assert_same(np.tensordot(1 - np.exp(1j * q), vertices, 1), outgoing - incoming)


def test_g5_hermiticity_exchanges_the_legs_and_their_derivatives():
    there = on_tiny(f"vertex of sbar g5 forward Dt u; {PAIR}")
    back = on_tiny(f"vertex of ubar g5 backward Dt s; four-momentum in {OUT} and out {P}")
    g5 = np.kron(G5, np.eye(3))
    assert_same(there, g5 @ back.conj().T @ g5)


def test_each_entry_of_a_list_is_its_own_vertex():
    found = on_tiny(f"vertex of ubar d; gammas gx, gt g5; lines 0, -t, +z; four-momenta in {P} and out {P}, {OUT}")
    assert_same(found[1, 1, 0], on_tiny(f"vertex of ubar gt g5 d; {PAIR}"))
    assert_same(found[0, 0, 2], on_tiny(f"vertex of ubar gx W d; line +z; four-momentum {P}"))


def test_the_legs_come_on_request_and_a_whole_nt_is_a_misfit():
    plan = read_request(f"vertex of sbar u, sbar d; four-momentum in {P} and out (0,0,0,1); with its propagators")
    vertex, *legs = plan.measurements
    assert {leg.flavour for leg in legs} == {"u", "s"}
    assert all(leg.momenta == vertex.solved_momenta for leg in legs)
    assert vertex.misfits(TINY) == [(0, 0, 0, 1)]


def test_the_rehearsal_keeps_two_pairs_that_differ_in_every_component():
    many = ", ".join(f"({n},0,0,0.5)" for n in range(9))
    plan = read_request(
        f"vertex of ubar d; four-momenta in {many} and out {P}\nmomentum propagator of u; four-momenta {many}"
    )
    tiny, ensemble = shrink(plan, LANDAU, (1, 1, 1, 1))
    tiny.check(ensemble)
    vertex, propagator = tiny.measurements
    assert vertex.momenta == propagator.momenta
    assert (np.subtract(vertex.momenta, vertex.outgoing) % ensemble.dims != 0).tolist() == [[True] * 4] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"vertex of ubar d; four-momentum {P}", "Landau gauge"),
        (f"momentum propagator of u; four-momentum {P}; Coulomb gauge", "Landau gauge"),
        ("vertex of ubar d; Landau gauge", "no four-momentum"),
        ("vertex of ubar d; four-momentum (0.5,0,0,0.5)", "all whole"),
        (f"vertex of ubar d; four-momenta {P}, {P}", "twice"),
        (f"vertex of ubar d; four-momenta in {P}, {OUT} and out {P}, {P}, {P}", "differ in length"),
        (f"vertex of ubar u - dbar d; {PAIR}", "different quarks"),
        (f"vertex of (ubar d)(ubar d); {PAIR}", "not a bilinear"),
        (f"vertex of ubar d; {PAIR}; twist (0,0,1) on u; line +z", "different twist"),
        (f"momentum propagator of u; {PAIR}", "does not apply"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(text, TINY).check(TINY)
