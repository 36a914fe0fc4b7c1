"""Noise walls and quark loops, as the plan states them and the reference evaluates them."""

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.fingerprint import fingerprint, meaning
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.request import read_request
from core_architecture.runtime.gauge import read_gauge
from core_architecture.verify.field import ROTATED, ROUGH, tiny_fields
from core_architecture.verify.reference import evaluate, one_end, quark_loop
from core_architecture.verify.shrink import shrink
from tests.methods.golden import TASKS, answer_of, ensemble_of

L4X8 = ensemble_of("noise-pion")
SMALL = L4X8.model_copy(update={"dims": (2, 2, 4, 4)})
LINKS = tiny_fields(SMALL)[ROUGH]


def first(text):
    return read_request(text).measurements[0]


def numbers(text):
    return evaluate(first(text), SMALL, LINKS, "1")


@pytest.mark.parametrize("id", [id for id, task in TASKS.items() if task["group"] in ("noise", "loops")])
def test_the_reference_gives_the_golden_answer(id):
    found = evaluate(first(TASKS[id]["task"]), L4X8, read_gauge(L4X8.gauge_path("1")).links, "1")
    np.testing.assert_allclose(found.squeeze(), answer_of(id), rtol=1e-6)


@pytest.mark.parametrize(
    ("line", "noise"),
    [
        ("two-point of proton; momentum (0,0,1)", "Z3"),
        ("three-point of proton; current ubar gz u; t_seq 2; transfer (0,0,1); keep tau = 1", "Z3"),
        ("Feynman-Hellmann of pion; current ubar gz u; transfer (0,0,1)", "Z2"),
        ("two-point of rho; momentum (1,0,1); Gaussian smearing of width 1 with 3 steps; boost (0,0,0.4)", "Z2"),
    ],
)
def test_noise_on_one_site_is_that_point_source(monkeypatch, line, noise):
    site = np.zeros((4, 4, 2, 2, 4, 3))
    site[3, 1, 0, 1] = 4 if noise == "Z2" else 16 ** (1 / 3)
    monkeypatch.setattr(one_end, "entries", lambda *_: site)
    point = numbers(f"{line}; point source at (1,0,1,3)")
    np.testing.assert_allclose(
        numbers(f"{line}; {noise} noise wall at t = 3")[:, 0], point, atol=1e-10 * abs(point).max()
    )


def test_a_baryons_last_quark_carries_its_momentum():
    """The two quarks of its diquark may then change places, which they could not if either did."""
    clauses = "Z3 noise wall; momentum (0,0,1)"
    usual, exchanged = (numbers(f"two-point of {text}; {clauses}") for text in ("(u C g5 d) u", "(d C g5 u) u"))
    np.testing.assert_allclose(usual, exchanged, rtol=1e-10)


def test_a_complete_set_of_probing_vectors_gives_the_exact_trace():
    """The conserved charge of a loop is then the same on every slice, and the noise has dropped out."""
    line = (
        "quark loop of sbar Vt s, sbar s; diluted in spin, colour, time; 16 probing vectors; U(1) volume noise; 2 hits"
    )
    ensemble = SMALL.model_copy(update={"dims": (2, 2, 2, 4)})
    links = tiny_fields(ensemble)[ROUGH]
    one, other = evaluate(first(line), ensemble, links, "1")
    np.testing.assert_allclose(one, other, atol=1e-10)
    np.testing.assert_allclose(one[0, 0], one[0, 0, 0], atol=1e-10)


def test_a_flowed_loop_with_derivatives_is_gauge_invariant_once_the_noise_drops_out():
    line = "quark loop of ubar gx Dt u, ubar u; diluted in spin, colour; 16 probing vectors; transfer (0,0,1)"
    m = first(f"{line}; quark flow times 0, 0.1 in steps of 0.1")
    ensemble = SMALL.model_copy(update={"dims": (2, 2, 2, 2)})
    rough, rotated = (evaluate(m, ensemble, tiny_fields(ensemble)[cfg], cfg) for cfg in (ROUGH, ROTATED))
    np.testing.assert_allclose(rough, rotated, atol=1e-10)
    np.testing.assert_allclose(rough[..., 0, :], evaluate(first(line), ensemble, tiny_fields(ensemble)[ROUGH], "1"))


@pytest.mark.parametrize(("vectors", "distance"), [(2, 2), (32, 4), (512, 8)])
def test_probing_leaves_no_neighbour_nearer_than_its_distance(vectors, distance):
    mean = np.mean([quark_loop.hadamard(probe, (8, 8, 8, 8)) for probe in range(vectors)], axis=0)
    sites = np.argwhere(mean)[1:]
    assert np.minimum(sites, 8 - sites).sum(axis=1).min() == distance


def test_noise_on_a_slice_is_that_part_of_noise_diluted_in_time():
    line = "quark loop of sbar gx s; lines +t, -x; transfer (0,0,1)"
    whole = numbers(f"{line}; Z2 volume noise; diluted in time")
    np.testing.assert_allclose(numbers(f"{line}; Z2 noise wall at t = 3"), whole[..., [3]], rtol=1e-10)


@pytest.mark.parametrize("line", ["two-point of pion; Z4 noise wall", "quark loop of sbar s; Z4 volume noise"])
def test_more_hits_keep_the_finished_ones(line):
    plans = [read_request(f"{line}; {more}") for more in ("2 hits", "3 hits", "3 hits; averaged over hits", "seed 1")]
    prints = [fingerprint(plan.measurements[0], L4X8) for plan in plans]
    assert prints[0] == prints[1] == prints[2] != prints[3]
    assert len({meaning(plan.measurements[0]) for plan in plans}) == 4
    assert len({describe_job(plan, L4X8, Layout())["digest"] for plan in plans}) == 4


def test_the_rehearsal_takes_few_hits_and_vectors():
    plan = read_request("all: 999 hits\ntwo-point of pion; Z2 noise\nquark loop of ubar u; 512 probing vectors")
    tiny, ensemble = shrink(plan, L4X8, (1, 1, 1, 1))
    wall, loop = (m.axes(ensemble.dims) for m in tiny.measurements)
    assert (wall["hit"], loop["hit"], loop["probe"]) == ([0, 1], [0, 1], [0, 1, 2, 3])


def test_the_partners_of_a_form_factor_share_its_noise_and_have_point_sinks():
    asked, *partners = read_request("form factors from K0 to pi-; t_seq 4; Z2 noise wall at t = 1; 3 hits").measurements
    assert [(m.source.noise, m.sink.shape) for m in partners] == [(asked.source.noise, "point")] * 2


@pytest.mark.parametrize("spelling", ["z4 noise wall", "Z_4 noise wall at t=0", "Z(4) noise", "Z₄ noise walls; 1 hit"])
def test_spellings_of_a_noise_wall(spelling):
    assert first(f"two-point of pion; {spelling}") == first("two-point of pion; Z4 noise wall at t = 0")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("two-point of proton; Z4 noise wall", "needs Z3"),
        ("two-point of proton; Z3 noise wall; diluted in spin", "one colour"),
        ("two-point of (dbar g5 u)(dbar g5 u); U(1) noise wall", "would not be the point source's"),
        ("two-point of pion; Z2 noise wall; diluted in colour", "in spin only"),
        ("two-point of pion; Z2 noise wall; diluted in time interlace 2", "one time slice"),
        ("two-point of pion; Z2 noise wall; point source", "contradicts"),
        ("two-point of pion; 2 hits", "does not apply"),
        ("two-point of pion; Z2 noise wall; 5000 hits", "4096"),
        ("two-point of dbar Dz u; Z2 noise wall", "derivative"),
        ("three-point of pion; current (ubar u)(dbar d); t_seq 3; wall sink; Z2 noise wall", "noise"),
        ("quark loop of sbar s; noise on time slice 1; quark flow time 0.1", "needs volume noise"),
        ("quark loop of dbar g5 u", "changes a flavour"),
        ("quark loop of ubar u - dbar d", "cancel exactly"),
        ("quark loop of sbar gi s", "no partner"),
        ("quark loop of sbar Vt s; Z2 noise wall at t = 1", "needs volume noise"),
        ("quark loop of sbar s; Z2 noise wall at t = 8", "outside"),
        ("quark loop of sbar s; 6 probing vectors", "power of two"),
        ("quark loop of sbar s; 512 probing vectors", "does not divide"),
        ("quark loop of sbar s; diluted in time, time interlace 2", "nothing for a time interlace"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(text).check(L4X8)
