"""Gluonic operators on each time slice, in the plan and the reference."""

import numpy as np
import pytest

from core_architecture.cpu.lattice import observables
from core_architecture.errors import Refusal
from core_architecture.plan.request.reader import read_request
from core_architecture.verify.field import ROTATED, ROUGH, tiny_fields
from core_architecture.verify.reference import evaluate
from core_architecture.verify.reference.background import background
from tests.methods.gauge_links import golden_result
from tests.methods.golden import TASKS, answer_of, ensemble_of

SMALL = ensemble_of("glueball").model_copy(update={"dims": (2, 2, 4, 4), "gauge_fixed": None})
FIELDS = tiny_fields(SMALL)


def stated(text):
    plan = read_request(text, SMALL)
    plan.check(SMALL)
    return plan.measurements[0]


def corr(text, links=FIELDS[ROUGH]):
    return evaluate(stated(text), SMALL, links, "1").squeeze()


@pytest.mark.parametrize("id", [id for id, task in TASKS.items() if task["group"] == "gluons"])
def test_the_golden_answers(id):
    np.testing.assert_allclose(golden_result(id), answer_of(id), rtol=1e-6)


def test_the_slices_add_up_to_the_engines_energy_and_charge():
    gauge = background(SMALL, FIELDS[ROUGH]).engine_gauge(FIELDS[ROUGH])
    slices = corr("Wilson flow; 0 steps; observables E, E_spatial, E_temporal, Q; on each time slice")
    whole = [*observables.energy(gauge), observables.topological_charge(gauge)]
    np.testing.assert_allclose(slices.sum(axis=1) / [4, 4, 4, 1], whole, rtol=1e-10)


@pytest.mark.parametrize("trace", ["", "; traceless"])
def test_the_charge_is_a_sum_of_gluon_operators_in_any_gauge(trace):
    clauses = f"on each time slice; momenta (0,0,0), (1,0,1); links Symanzik flow to t = 0.06 in steps of 0.02{trace}"
    products = corr(f"gluon operators Fxy Fzt, F_{{yz}} F_{{xt}} and F31 F24; {clauses}", FIELDS[ROTATED])
    np.testing.assert_allclose(products.sum(axis=0) / (4 * np.pi**2), corr(f"topological charge; {clauses}"))


def test_a_line_backwards_swaps_the_field_strengths_and_moves_the_phase():
    forwards = corr("gluon operator Ftx W Fzy; line +z; momentum (0,0,1)")
    np.testing.assert_allclose(corr("gluon operator Fzy W Ftx; line -z; momentum (0,0,1)"), -1j * forwards)


def test_a_loop_with_no_area_is_one():
    loops = corr("Wilson loops; planes zx; R = 0..2; T = 0..1")
    np.testing.assert_allclose([*loops[0], *loops[:, 0]], 1)
    assert abs(loops[1, 1]) < 0.9


@pytest.mark.parametrize(("time", "step", "steps"), [(0.3, 0.1, 3), (0.29, 0.01, 29), (0.07, 0.01, 7)])
def test_a_flow_reaches_its_time_whatever_the_rounding(time, step, steps):
    length = f"Wilson flow to t = {time} in steps of {step}"
    assert stated(length).measured_steps[-1] == stated(f"plaquette; links {length}").flow.steps == steps
    assert stated(f"topological charge; links {length}").axes(SMALL.dims)["flow_time"] == [time]


def test_the_charge_is_flowed_unless_it_is_given_links():
    bare = stated("all: links 2 stout steps, rho 0.1\ntopological charge\nplaquette")
    assert (bare.steps, bare.links) == (100, None)
    assert stated("topological charge; unsmeared links").measured_steps == [0]
    assert stated("topological charge; links 1 HYP step; to t = 0.5").steps == 50


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gluon operator Fxx Fzt", "exactly zero"),
        ("gluon operator Ftx W Fzx", "needs its paths"),
        ("gluon operator Ftx Fzx + Fty Fzy", "not a gluon operator"),
        ("plaquette; momentum (0,0,1)", "on each time slice"),
        ("plaquette; links at flow time 0.125", "don't lead to"),
        ("Polyakov loop; on each time slice", "does not apply"),
    ],
)
def test_what_cannot_be_right_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        stated(text)
