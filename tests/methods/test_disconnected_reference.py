"""The measurements that disconnected diagrams bring into a plan."""

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.companions import companions_of
from core_architecture.plan.disconnected import loop_weights
from core_architecture.plan.fingerprint import fingerprint, meaning
from core_architecture.plan.model import Plan
from core_architecture.plan.request import read_request, write_request
from core_architecture.verify.shrink import shrink
from tests.methods.test_noise_reference import L4X8, first, numbers

SINGLET = "two-point of ubar g5 u + dbar g5 d + sbar gt g5 s; momentum (0,0,1); with disconnected diagrams"
STRANGE = "three-point of proton; currents sbar s, ubar u - dbar d; t_seq 3; with disconnected diagrams"


def test_a_singlet_brings_the_loops_of_both_ends_with_two_hits():
    plan = read_request(SINGLET)
    (loops,) = companions_of(plan.measurements[0], plan.measurements)
    assert loops.currents == ["ubar gx gy gz gt u", "sbar gx gy gz s"]
    assert (loops.transfers, loops.noise.hits, loops.auxiliary) == ([(0, 0, 1), (0, 0, -1)], 2, True)


def test_a_current_brings_its_loop_and_the_two_point_function_of_each_source():
    plan = read_request(f"{STRANGE}; polarised along z; 4 random sources; averaged over sources; 8 hits; Wilson quarks")
    m = plan.measurements[0]
    loops, two_point = companions_of(m, plan.measurements)
    assert (loops.currents, loops.noise.hits, plan.quarks["strange"].csw) == (["sbar s"], 8, 0)
    assert (two_point.source, two_point.projectors, two_point.reduce) == (m.source, m.projectors, {})


def test_a_current_that_meets_no_valence_quark_has_no_connected_part():
    assert not numbers("three-point of pion; current sbar s; t_seq 2; with disconnected diagrams").any()


@pytest.mark.parametrize(
    "text",
    [
        f"{SINGLET}; Z2 noise wall; 3 hits; 5 loop hits; loops diluted in time interlace 2; 4 probing vectors",
        f"{STRANGE}; lines z = 0..3; 2 random sources; sloppy tolerance 1e-3\nmine: two-point of proton",
        "all: with disconnected diagrams; 4 hits\ntwo-point of pion\ntwo-point of phi\ntwo-point of eta_s",
    ],
)
def test_the_read_back_and_the_file_give_the_same_plan_and_the_rehearsal_adds_nothing(text):
    plan = read_request(text)
    for again in (read_request(write_request(plan)), Plan.model_validate(plan.model_dump(mode="json"))):
        assert [(m.name, meaning(m)) for m in again.measurements] == [(m.name, meaning(m)) for m in plan.measurements]
    assert len(shrink(plan, L4X8, (1, 1, 1, 1))[0].measurements) == len(plan.measurements)


def test_the_clause_keeps_the_connected_results():
    connected = SINGLET.replace("with ", "without ")
    assert fingerprint(first(SINGLET), L4X8) == fingerprint(first(connected), L4X8)


def test_the_weights_give_the_loop_of_the_conjugate():
    weights = loop_weights("i ubar gx u + 2 dbar gt g5 d + sbar P+ s + ubar d", conjugate=True)
    expected = numbers("quark loop of i ubar gx u + 2 dbar gt g5 d + sbar P+ s")[0, 0]
    parts = numbers(f"quark loop of {', '.join(weights)}")[0]
    np.testing.assert_allclose(np.tensordot(list(weights.values()), parts, 1), expected, rtol=1e-10)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("two-point of pion", "no disconnected diagram"),
        ("axial charge of proton; t_seq 3", "u and d cancel"),
        ("two-point of eta_s; 1 hit", "different hits"),
        ("two-point of eta_s; wall source", "point source or noise"),
        ("two-point of eta_s; Gaussian smearing of width 1 with 5 steps", "no smearing"),
        ("two-point of (dbar g5 u)(ubar g5 d)", "bilinears only"),
        ("Feynman-Hellmann of proton; current sbar s", "three-point functions only"),
        ("two-point from sbar g5 s to [sbar g5 s](0,0,1)", "need distillation"),
        ("three-point of eta_s; current sbar s; t_seq 3", "can annihilate"),
        ("three-point of pion; current sbar s; t_seq 3; Z2 noise wall", "source's position"),
        ("three-point of pion; current ubar u; t_seq 3; twist (0,0,1) on u", "twisted"),
    ],
)
def test_refusals(line, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(f"{line}; with disconnected diagrams")
