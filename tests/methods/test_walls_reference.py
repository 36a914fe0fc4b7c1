"""Walls with quark momenta, four-quark currents and coherent sinks, in the plan and the reference."""

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.paths import DATA
from core_architecture.plan.fingerprint import fingerprint
from core_architecture.plan.gamma import G5, GT
from core_architecture.plan.request.reader import read_request
from core_architecture.verify.field import ROUGH, tiny_fields
from core_architecture.verify.reference import evaluate
from core_architecture.verify.reference.background import background
from core_architecture.verify.reference.lattice import in_dirac_basis, waves
from core_architecture.verify.shrink import shrink
from tests.methods.gauge_links import golden_result
from tests.methods.golden import TASKS, answer_of, ensemble_of

ENSEMBLE = ensemble_of("momentum-wall")
SMALL = ENSEMBLE.model_copy(update={"dims": (2, 2, 4, 8), "gauge_fixed": None})
LINKS = tiny_fields(SMALL)[ROUGH]
PION = "three-point of pion; current ubar gt u; t_seq 2"
PAIR = "three-point of pion; current (ubar gx u)(dbar g5 d); t_seq 2"
MOVING = "with quark momentum (0,0,1) and antiquark momentum (1,0,0)"
TWO = "sources at (1,0,3,7), (0,1,0,3)"


def stated(text, ensemble=SMALL):
    plan = read_request(text, ensemble)
    plan.check(ensemble)
    return plan.measurements[0]


def corr(text, links=LINKS):
    return evaluate(stated(text), SMALL, links, "1").squeeze()


@pytest.mark.parametrize("id", [id for id, task in TASKS.items() if task["group"] == "walls"])
def test_the_golden_answers(id):
    np.testing.assert_allclose(golden_result(id), answer_of(id), rtol=1e-6)


def test_free_quarks_pass_only_between_walls_of_their_own_momenta():
    unit = np.broadcast_to(np.eye(3), LINKS.shape)
    start = "two-point of proton; wall source with u momentum (0,0,1) and d momentum (0,0,-1); wall sink with "
    same = corr(start + "quark momentum (0,0,1) and d momentum (0,0,-1)", unit)
    other = corr(start + "d momentum (0,0,1)", unit)
    assert abs(other).max() < 1e-12 * abs(same).max()


@pytest.mark.parametrize("hadron", ["sbar g5 u", "(u C g5 s) u"])
def test_a_bilinear_summed_over_its_slice_is_a_line_solved_through_it(hadron, monkeypatch):
    """Over all separations, sbar s is a current on the s line, which the two-quark reference can be given instead."""
    line = f"three-point of {hadron}; t_seq 3; source at (1,0,2,6); wall sink with u momentum (0,0,1); keep tau = 1"
    line += "; transfer (1,0,-1); Gaussian smearing of width 1 with 2 steps; boost (0.3,0,0.2); current "
    everywhere = ", ".join(map(str, np.ndindex(SMALL.dims[:3])))
    found = corr(f"{line}(sbar s)(ubar gt u); separations {everywhere}; summed over separations")
    field = background(SMALL, LINKS)
    plain, on_slice = field.propagator, (np.arange(8) == 7).reshape(8, 1, 1, 1, 1, 1)

    def inserted(mass, anti, *source, **keys):
        quarks = plain(mass, anti, *source, **keys)
        return field.solve(mass, anti, on_slice * quarks) if mass == "strange" else quarks

    monkeypatch.setattr(field, "propagator", inserted)
    np.testing.assert_allclose(found, corr(f"{line}ubar gt u"), rtol=1e-8)


def test_a_coherent_sink_is_one_solve_of_the_summed_sequential_sources():
    field, sites = background(SMALL, LINKS), [(1, 0, 3, 7), (0, 1, 0, 3)]
    g5, gt = (np.kron(np.eye(3), in_dirac_basis(spin)) for spin in (G5, GT))
    forward = [field.propagator("light", False, x0, "point", None, (0, 0, 0)) for x0 in sites]
    forward = [quarks.reshape(*LINKS.shape[1:5], 12, 12) for quarks in forward]
    source = np.zeros_like(forward[0])
    for x0, quarks in zip(sites, forward, strict=True):
        t = (x0[3] + 2) % 8
        source[t] += waves([(0, 0, 1)], x0, SMALL.dims)[0, ..., None, None] * (g5 @ quarks[t])
    sequential = field.solve("light", False, source.reshape(*LINKS.shape[1:5], 3, 48)).reshape(source.shape)
    found = corr(f"{PION}; {TWO}; momentum (0,0,1); transfer (1,0,-1); coherent sinks")
    for x0, quarks, result in zip(sites, forward, found, strict=True):
        by_site = (sequential.conj() * (g5 @ gt @ quarks)).sum(axis=(4, 5)) * waves([(1, 0, -1)], x0, SMALL.dims)
        np.testing.assert_allclose(result, np.roll(by_site.sum(axis=(1, 2, 3)), -x0[3]), rtol=1e-8)


def test_the_cross_terms_vanish_in_the_mean_over_gauge_transformations():
    """The centre of SU(3) at one source is enough."""
    line = f"three-point of proton; current dbar gt d; t_seq 2; {TWO}; summed over tau = 1..2"
    results = []
    for phase in np.exp(2j * np.pi * np.arange(3) / 3):
        g = np.ones((*LINKS.shape[1:5], 1, 1), complex)
        g[7, 3, 0, 1] = phase
        links = np.array([g * LINKS[mu] * np.roll(g, -1, 3 - mu).conj() for mu in range(4)])
        results.append(corr(f"{line}; coherent sinks", links))
    assert not np.allclose(results[0], results[1], rtol=1e-6, atol=0)
    np.testing.assert_allclose(np.mean(results, axis=0), corr(line), rtol=1e-8)


def test_fingerprints_hold_all_coherent_sources_and_the_order_of_separated_bilinears():
    def digests(*texts):
        return {fingerprint(stated(text), SMALL) for text in texts}

    lines = [f"{PION}; {TWO}", f"{PION}; sources at (1,0,3,7), (0,0,0,3)"]
    assert len(digests(*lines)) == 1
    assert len(digests(lines[0], *(f"{line}; coherent sinks" for line in lines))) == 3
    pair = f"{PAIR}; wall sink; separations (1,0,0)"
    assert len(digests(pair, pair.replace("(ubar gx u)(dbar g5 d)", "(dbar g5 d)(ubar gx u)"))) == 2


def test_momenta_follow_from_the_walls_also_for_the_two_point_functions():
    text = f"form factors of pion; t_seq 2; wall source {MOVING}; wall sink with Anti-quark momentum=(0,0,-1)"
    plan = read_request(text, SMALL)
    plan.check(SMALL)
    assert [m.momenta for m in plan.measurements] == [[(0, 0, -1)], [(1, 0, 1)], [(0, 0, -1)]]
    assert plan.measurements[0].transfers == [(-1, 0, -2)]
    assert stated(f"{PION}; wall source {MOVING}; transfer (0,0,1)").momenta == [(1, 0, 2)]


def test_the_rehearsal_gives_each_component_a_sign_and_keeps_opposite_walls_opposite():
    plan = read_request((DATA / "benchmark/workflows/w33-soft-four-quark.txt").read_text(), ENSEMBLE)
    tiny, ensemble = shrink(plan, ENSEMBLE, (1, 1, 1, 1))
    start, end = (np.array(tiny.measurements[0].wall_momenta[end]["u"]) for end in ("source", "sink"))
    assert (start == -end).all() and (2 * start % ensemble.dims[:3]).all()
    assert (2 * np.array(tiny.measurements[0].separations[1]) % ensemble.dims[:3]).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"two-point of pion; wall source {MOVING}; at rest", "average to zero"),
        (f"two-point of pion; wall source {MOVING}; wall sink", "average to zero"),
        (f"two-point of pion; wall sink {MOVING}; momentum (0,0,1)", "can have no other"),
        (f"{PION}; wall source {MOVING}; at rest; transfer (0,0,1)", "average to zero"),
        (f"two-point of proton; wall source {MOVING}", "takes the antiquark momentum"),
        ("two-point of ubar g5 u - dbar g5 d; wall source with u momentum (0,0,1)", "different momenta"),
        ("two-point of pion; quark momentum (0,0,1) at the source", "does not apply"),
        (PAIR, "needs a wall sink"),
        (f"{PION}; separations (1,0,0)", "does not apply"),
        ("three-point of pion; currents (ubar u)(dbar d), ubar u; t_seq 2; wall sink", "a measurement each"),
        ("three-point of pion; current (ubar Vt u)(dbar d); t_seq 2; wall sink", "must be local"),
        (f"{PION}; coherent sinks", "several sources"),
        (f"{PION}; coherent sinks; sources at t = 1, 7", "t = 7 and 1 stand too close"),
        (f"{PION}; coherent sinks; {TWO}; Landau gauge", "fixed gauge"),
        (f"{PION}; coherent sinks; wall sources at t = 0, 4", "point sources"),
    ],
)
def test_what_cannot_be_right_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        stated(text)
