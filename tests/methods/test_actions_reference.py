"""Anisotropy, twists, boundaries in time, static quarks and the propagator in position space."""

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fingerprint import fingerprint, meaning
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.request import read_request, write_request
from core_architecture.runtime.gauge import read_gauge
from core_architecture.verify.field import ROTATED, ROUGH, tiny_fields
from core_architecture.verify.reference import evaluate
from core_architecture.verify.shrink import shrink
from tests.methods.golden import TASKS, answer_of, ensemble_of

KEYS = {"name": "tiny", "dims": (4, 2, 4, 6), "masses": {"light": 0.8, "strange": 1}, "gauge_file": "none"}
TINY = Ensemble(**KEYS, csw=1.2)
ANISOTROPIC = Ensemble(**KEYS, anisotropy={"xi_0": 3, "nu": 1.3, "csw_spatial": 1.5, "csw_temporal": 0.9})
FIELDS = tiny_fields(TINY)
SMEARED = "Gaussian smearing of width 1 with 3 steps"


def measure(request, ensemble=TINY, links=FIELDS[ROUGH]):
    plan = read_request(request)
    ensemble = ensemble.with_quarks(plan.quarks)
    plan.check(ensemble)
    return evaluate(plan.measurements[0], ensemble, links, "1").squeeze()


def same(a, b):
    assert abs(np.asarray(b)).max() > 1e-12
    np.testing.assert_allclose(a, b, rtol=0, atol=1e-10 * abs(np.asarray(b)).max())


@pytest.mark.parametrize("id", [id for id, task in TASKS.items() if task["group"] in ("anisotropy", "twists")])
def test_golden(id):
    ensemble = ensemble_of(id)
    links = read_gauge(ensemble.gauge_path("1"), ensemble.dims).links
    np.testing.assert_allclose(measure(TASKS[id]["task"], ensemble, links), answer_of(id), rtol=1e-6)


@pytest.mark.parametrize(
    ("ensemble", "clause"),
    [(ANISOTROPIC, "at rest"), (TINY, "twist (0.4,0,0.7) on u"), (TINY, "Dirichlet boundary in time")],
)
def test_the_conserved_current_has_no_divergence_between_the_ends(ensemble, clause):
    request = f"three-point of pion; currents ubar Vz u, ubar Vt u; t_seq 4; transfer (0,0,1); {clause}"
    along_z, along_t = measure(request, ensemble)
    same(along_t[0:3] - along_t[1:4], (1 - 1j) * along_z[1:4])


@pytest.mark.parametrize(
    ("line", "twist", "momentum"),
    [
        (f"two-point of pion; {SMEARED}; boost (0.3,0,0.2)", "(2,0,0) on u", "(1,0,0)"),
        (f"two-point of pion; {SMEARED}", "(0,0,2) on d", "(0,0,-1)"),
        (f"two-point of dbar gx Dz u; {SMEARED}", "(0,0,2) on u and d", "(0,0,0)"),
        ("three-point of pion; current ubar gt Dz u; t_seq 3", "(0,0,2) on u", "(0,0,1)"),
        ("two-point of proton", "(0,0,2) on u", "(0,0,2)"),
        ("two-point of pion; line +z +x", "(0,0,2) on u and d", "(0,0,0)"),
        ("three-point of pion; current ubar gt u; line -z; t_seq 3", "(0,0,2) on u", "(0,0,1)"),
    ],
)
def test_a_twist_of_two_is_a_unit_of_momentum(line, twist, momentum):
    line += "; source at (1,1,3,4)"
    same(measure(f"{line}; twist {twist}"), measure(f"{line}; momentum {momentum}"))


def test_a_twist_of_two_is_a_walls_quark_momentum():
    moving = "wall source with quark momentum (0,0,1) and antiquark momentum (0,0,0)"
    same(measure("two-point of pion; wall source; twist (0,0,2) on u"), measure(f"two-point of pion; {moving}"))


def test_a_twist_of_two_is_the_momentum_of_a_noise_wall():
    line = f"two-point of pion; Z4 noise wall at t = 1; {SMEARED}"
    same(measure(f"{line}; twist (0,0,2) on u"), measure(f"{line}; momentum (0,0,1)"))


@pytest.mark.parametrize("line", ["quark loop of ubar gz Dz u", "quark loop of ubar gz u; line +z"])
def test_a_twist_is_a_phase_on_the_links(line):
    links = FIELDS[ROUGH].copy()
    links[2] *= np.exp(0.6j * np.pi / 4)
    same(measure(f"{line}; twist (0,0,0.6) on u"), measure(line, links=links))


@pytest.mark.parametrize("line", ["momentum propagator of u", "vertex of ubar gz Dz u", "vertex of ubar u; line +z"])
def test_a_twist_of_two_is_a_unit_of_four_momentum(line):
    fixed = TINY.model_copy(update={"gauge_fixed": "landau"})
    twisted = measure(f"{line}; four-momentum (1,0,0,0.5); twist (0,0,2) on u", fixed)
    same(twisted, measure(f"{line}; four-momentum (1,0,1,0.5)", fixed))


def test_a_vertex_brings_a_propagator_for_each_twist():
    plan = read_request("vertex of ubar d; four-momentum (1,0,0,0.5); twist (0,0,1) on u; with its propagators")
    assert [m.quarks for m in plan.measurements[1:]] == [[quark] for quark in plan.measurements[0].quarks]


def test_a_job_has_each_distinct_quark_with_its_twist():
    plan = read_request("form factors of proton; t_seq 3; twist (0,0,0.5) on u")
    quarks = describe_job(plan, TINY, Layout())["quarks"]
    assert [quark.get("twist") for quark in quarks.values()] == [None, [0, 0, 0.5]]
    assert all(m.quarks == list(quarks) for m in plan.measurements)
    assert describe_job(*shrink(plan, TINY, (1, 1, 1, 1)), Layout())["quarks"].keys() == quarks.keys()


def test_each_choice_has_its_own_fingerprint():
    clauses = ["at rest", "periodic in time", "Dirichlet boundary in time", "twist (0,0,1) on u", "twist (0,0,1) on d"]
    plans = [read_request(f"two-point of pion; {clause}") for clause in clauses]
    ensembles = [(plan, ensemble.with_quarks(plan.quarks)) for plan in plans for ensemble in (TINY, ANISOTROPIC)]
    assert len({fingerprint(plan.measurements[0], ensemble) for plan, ensemble in ensembles}) == 10


def test_no_quark_feels_the_links_across_a_dirichlet_boundary():
    request = "two-point of proton; source at (0,0,0,2); projector 1; Dirichlet boundary in time"
    links = FIELDS[ROUGH].copy()
    links[3, -1] = np.eye(3)
    found = measure(request)
    same(measure(request, links=links), found)
    assert abs(found).min() > 0


def test_a_static_meson_is_the_light_propagator_closed_by_a_line():
    """With unit links in time, C(t) = Tr [ P+ S(x0 + t, x0) ] for either charge."""
    links = FIELDS[ROUGH].copy()
    links[3] = np.eye(3)
    fixed = TINY.model_copy(update={"gauge_fixed": "landau"})
    traces = measure("propagator of u; gamma P+; t = 0..5; source at (1,0,2,4)", fixed, links)
    same(measure("two-point of bbar g5 u; static b; source at (1,0,2,4)", links=links), traces)
    same(measure("two-point of ubar g5 b; static b; source at (1,0,2,4)", links=links), traces.conj())


@pytest.mark.parametrize("hadron", ["B+", "B-", "Lambda_b"])
def test_static_hadrons_are_gauge_invariant_and_blind_to_the_boundary(hadron):
    request = f"two-point of {hadron}; static b quark; static links 1 HYP step; {SMEARED}"
    found = measure(f"{request}; source at (1,0,2,4)")
    same(measure(f"{request}; source at (1,0,2,0)", links=np.roll(FIELDS[ROTATED], -4, axis=1)), found)
    assert read_request(request).measurements[0].quarks == ["light"]


def test_the_static_pseudoscalar_and_vector_are_degenerate():
    same(abs(measure("two-point of bbar gi u; static b")), abs(measure("two-point of bbar g5 u; static b")))


def test_the_free_propagator_is_its_fourier_sum():
    offsets, twist = np.array([(0, 0, 0, 0), (1, 0, -1, 3), (-3, 1, 2, -5)]), np.array([0.2, 0, 0.4, 1])
    request = "propagator of u; gammas 1, gz; twist (0.2,0,0.4) on u; source at (1,1,2,4); offsets "
    request += ", ".join(str(tuple(offset)) for offset in offsets.tolist())
    fixed = ANISOTROPIC.model_copy(update={"gauge_fixed": "landau"})
    found = measure(request, fixed, np.broadcast_to(np.eye(3), FIELDS[ROUGH].shape))
    p = np.pi * (2 * np.indices(TINY.dims).reshape(4, -1).T + twist) / TINY.dims
    hopping = np.array([1.3 / 3] * 3 + [1])
    mass, sines = 0.8 + (1 - np.cos(p)) @ hopping, hopping * np.sin(p)
    traces = 12 * np.array([mass, -1j * sines[:, 2]]) / (mass**2 + (sines**2).sum(axis=1))
    same(found, traces @ np.exp(1j * p @ offsets.T) / TINY.volume)


@pytest.mark.parametrize(
    "line",
    ["two-point of B+; static b; Dirichlet boundary", "propagator of u; z = 1; gammas 1, gx"],
)
def test_most_of_a_rehearsal_has_a_signal(line):
    plan = read_request(line)
    fixed = TINY.model_copy(update={"gauge_fixed": "coulomb"})
    plan, ensemble = shrink(plan, fixed.with_quarks(plan.quarks), (1, 1, 1, 1))
    plan.check(ensemble)
    found = evaluate(plan.measurements[0], ensemble, tiny_fields(ensemble)[ROUGH], ROUGH)
    assert (abs(found) > 1e-9).mean() > 0.8


def test_a_request_reads_back():
    plan = read_request("all: Dirichlet boundary in time\ntwo-point of B_s; static b; twist (0,0,1) on s")
    again = read_request(write_request(plan))
    assert (again.quarks, meaning(again.measurements[0])) == (plan.quarks, meaning(plan.measurements[0]))


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ("two-point of pion; twist (0,0,1) on s", "does not apply"),
        ("two-point of pion; twist (0,0,1) on u; line +z", "different twist"),
        ("two-point of dbar Dz u; twist (0,0,1) on u", "different twist"),
        ("two-point of bbar Dz u; static b", "derivative"),
        ("two-point of pion; 2 random sources; Dirichlet boundary", "different distances"),
        ("three-point of pion; current ubar u; t_seq 3; source at t = 3; Dirichlet boundary", "lies across"),
        ("two-point of pion; line +t; Dirichlet boundary", "would cross"),
        ("two-point of B+; static b; momentum (0,0,1)", "no momentum"),
        ("two-point of B+; static b; wall source", "point source"),
        ("two-point of bbar g5 b; static b", "all its quarks"),
        ("three-point of B+; static b; current bbar gt b; t_seq 2", "spectator"),
        ("propagator of u; z = 0..3", "gauge is fixed"),
        ("propagator of u; t = 0..3; Coulomb gauge", "between two slices"),
        ("propagator of u; z = 0..4; Coulomb gauge", "right round"),
    ],
)
def test_refusals(request_, cause):
    with pytest.raises(Refusal, match=cause):
        measure(request_)


@pytest.mark.parametrize("line", ["mass of pion; kappa 0.12", "mass of pion; Wilson quarks", "flow scales"])
def test_what_assumes_isotropy_is_refused(line):
    with pytest.raises(Refusal, match="anisotropic"):
        measure(line, ANISOTROPIC)
