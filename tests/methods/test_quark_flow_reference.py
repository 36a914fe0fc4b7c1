"""The gradient flow of quark fields, as the plan states it and the reference evaluates it."""

import numpy as np
import pytest

from core_architecture.cpu.lattice import smearing
from core_architecture.errors import Refusal
from core_architecture.plan.quark_flow import QuarkFlow
from core_architecture.plan.request.reader import read_request
from core_architecture.verify.field import ROTATED, ROUGH
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.quark_flow import Flowed
from tests.methods.operators import FIELDS, TINY, assert_same, on_tiny

LINE = "three-point of K+; t_seq 2; keep tau = 1; transfer (1,0,0); currents ubar gt Dt u, sbar gz Dx s"
QUARKS = np.random.RandomState(1).standard_normal((*TINY.dims[::-1], 3, 4, 2)) @ [1, 1j]


def flow(quarks, links, step, steps, transposed=False):
    """V, K quarks and K^dag K quarks"""
    seen = {}

    class Unit:
        flavours = ()

        def __init__(self, field):
            self.links = field.links

        def apply(self, a, b, quarks, transposed):
            seen.update(links=self.links, flowed=quarks)
            return quarks

    both = Flowed(QuarkFlow(step=step, at=[steps]), Background(TINY, links), lambda _: (0, 0, 0), [1], Unit).apply(
        "u", "u", quarks, transposed
    )
    return seen["links"], seen["flowed"], both


def test_a_free_antiperiodic_wave_decays_by_the_cubic_of_its_momentum():
    t, _, _, x = np.indices(TINY.dims[::-1])
    wave = np.exp(2j * np.pi * (x + 0.5 * t) / 4)[..., None, None] * np.ones((3, 4))
    s = -0.1 * 4 * (np.sin(np.pi / 4) ** 2 + np.sin(np.pi / 8) ** 2)
    _, flowed, _ = flow(wave, np.zeros_like(FIELDS[ROUGH]) + np.eye(3), 0.1, 3)
    assert_same(flowed, (1 + s + s**2 / 2 + s**3 / 6) ** 3 * wave)


def test_the_links_follow_the_wilson_flow_and_the_way_back_is_the_adjoint():
    links, flowed, both = flow(QUARKS, FIELDS[ROUGH], 0.1, 1)
    field = Background(TINY, FIELDS[ROUGH])
    assert_same(
        field.engine_gauge(links).links, smearing.flow(field.engine_gauge(field.links), 0.1, smearing.staples).links
    )
    assert_same(np.vdot(QUARKS, both), np.vdot(flowed, flowed))
    assert_same(flow(QUARKS.conj(), FIELDS[ROUGH], 0.1, 1, transposed=True)[2], both.conj())


def test_the_integrator_is_of_third_order():
    coarse, fine, finest = (flow(QUARKS, FIELDS[ROUGH], 0.04 / n, n)[1] for n in (2, 4, 8))
    assert 7 < np.linalg.norm(coarse - fine) / np.linalg.norm(fine - finest) < 10


def test_the_current_is_gauge_invariant_and_starts_as_the_plain_one():
    text = f"{LINE}; quark flow times 0.1, 0 in steps of 0.1; flow links 1 HYP step"
    found = on_tiny(text)
    assert_same(found[:, 1], on_tiny(f"{LINE}; derivative links 1 HYP step"))
    assert_same(found, on_tiny(text, ROTATED))
    assert not np.allclose(found[:, 0], found[:, 1], rtol=0.01, atol=0)


def test_the_flow_takes_the_twist_of_each_quark():
    line = "three-point from K+ to pi+; current sbar gz d; t_seq 2; keep tau = 1; quark flow time 0.1 in steps of 0.1"
    assert_same(on_tiny(f"{line}; twist (0,0,2) on s"), on_tiny(f"{line}; transfer (0,0,1)"))


def test_no_step_is_lost_to_rounding():
    (m,) = read_request(f"{LINE}; quark flow times 0.3, 0.7 in steps of 0.1").measurements
    assert (m.flow.at, m.axes(TINY.dims)["flow_time"]) == ([3, 7], [0.3, 0.7])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{LINE}; quark flow time 0.25 in steps of 0.1", "don't lead to"),
        (f"{LINE}; quark flow time 0.4 in steps of 0.2", "stable only"),
        (f"{LINE}; quark flow time 0.1; derivative links 1 HYP step", "takes the flowed links"),
        (f"{LINE}; flow links 1 HYP step", "does not apply"),
        ("three-point of pion; t_seq 2; current ubar Vt u; quark flow time 0.1", "not conserved"),
        ("two-point of pion; quark flow time 0.1", "does not apply"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(text, TINY)
