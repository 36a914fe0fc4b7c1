"""The references of distillation and of hadrons in brackets: golden answers, identities and refusals."""

import re
from functools import cache

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.paths import DATA
from core_architecture.plan.brackets import bracket_momenta
from core_architecture.plan.ensemble import Ensemble, read_ensemble
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.gamma import G5, G_MU, GT, P_PLUS
from core_architecture.plan.model import Plan
from core_architecture.plan.request import read_request, write_request
from core_architecture.runtime.gauge import read_gauge
from core_architecture.verify.expected import from_reference, too_faint
from core_architecture.verify.field import ROTATED, ROUGH, tiny_fields
from core_architecture.verify.reference import evaluate
from core_architecture.verify.reference.background import background
from core_architecture.verify.reference.distillation import vacuum
from core_architecture.verify.shrink import shrink
from tests.methods.golden import TASKS, answer_of, ensemble_of

GOLDEN = [id for id, task in TASKS.items() if task["group"] in ("distillation", "hadron-pairs")]
MASSES = {"light": 0.7, "strange": 0.9, "charm": 1.2, "bottom": 1.6}
TINY = Ensemble(name="tiny", dims=(2, 2, 4, 4), csw=1.0, masses=MASSES, gauge_file="{cfg}", configs=["1"])
FIELDS = tiny_fields(TINY)
FEW = "distillation with 3 vectors at t = 2"
NUCLEONS = "([p](0,0,1) C g5 [n](0,0,-1))"


def measurement(text):
    plan = read_request(text, TINY)
    assert meaning(read_request(write_request(plan)).measurements[0]) == meaning(plan.measurements[0])
    return plan.measurements[0]


def corr(text, field=ROUGH):
    return evaluate(measurement(text), TINY, FIELDS[field], "1").squeeze()


def assert_same(found, expected):
    assert abs(expected).max() > 1e-25
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-10 * abs(expected).max())


@cache
def golden_links():
    ensemble = ensemble_of(GOLDEN[0])
    return read_gauge(ensemble.gauge_file.format(cfg=1), ensemble.dims).links


@pytest.mark.parametrize("id", GOLDEN)
def test_golden_answers(id):
    found = evaluate(measurement(TASKS[id]["task"]), ensemble_of(id), golden_links(), "1")
    np.testing.assert_allclose(found.squeeze(), answer_of(id), rtol=1e-6)


@pytest.mark.parametrize(
    "subject", ["from dbar gz u to dbar g5 u; lines +z, +x -z", "from dbar gx Dz u to dbar Dx Dz u"]
)
def test_with_all_vectors_it_is_the_sum_over_point_sources(subject):
    sites = list(np.ndindex(2, 2, 4))
    listed = ", ".join(f"({x},{y},{z},1)" for x, y, z in sites)
    points = corr(f"two-point {subject}; momentum (1,0,1); sources at {listed}; summed over sources")
    assert_same(corr(f"two-point {subject}; momentum (1,0,1); distillation with 48 vectors at t = 1"), points)


def test_the_gauge_and_so_the_vectors_phases_change_nothing():
    text = f"two-point of [proton](0,0,1) [pi-](1,0,0), (d C g5 u) d; matrix; diagrams apart; {FEW}"
    assert_same(corr(text, ROTATED), corr(text))


def test_the_perambulators_check_is_the_pion():
    assert_same(corr(f"perambulators of light; {FEW}"), corr(f"two-point of pion; {FEW}"))


def test_a_singlets_loops_are_twice_the_product_of_one_flavours_vacuum_values():
    direct, annihilation, loops = corr(f"two-point of (ubar gt g5 u + dbar gt g5 d) / sqrt(2); diagrams apart; {FEW}")
    one = measurement(f"two-point of ubar gt g5 u; {FEW}")
    at_sink, at_source = vacuum(one, background(TINY, FIELDS[ROUGH])).corr.squeeze()
    assert one.has_vacuum and not annihilation.any()
    assert_same(direct, corr(f"two-point of dbar gt g5 u; {FEW}"))
    assert_same(loops, 2 * np.roll(at_sink, -2) * at_source[2])


def test_the_classes_of_diagrams():
    pair = "[ubar g5 c](0,0,1) [cbar gz u](0,0,-1)"
    direct, annihilation, loops, whole = corr(f"two-point of {pair}; diagrams direct, annihilation, loops, all; {FEW}")
    halves = (f"two-point of [{one}](0,0,{p}); {FEW}" for one, p in [("ubar g5 c", 1), ("cbar gz u", -1)])
    assert_same(direct, np.prod(list(map(corr, halves)), axis=0))
    assert_same(direct + annihilation, whole)
    assert not loops.any()
    assert_same(corr(f"two-point of {pair}; no annihilation of u, c; {FEW}"), direct)
    light_only = corr(f"two-point of {pair}; diagram annihilation; no annihilation of c; {FEW}")
    assert abs(light_only - annihilation).min() > 1e-4 * abs(light_only).min()


def test_connected_drops_only_the_lines_within_one_bracket():
    ends = "from [ubar g5 u](0,0,1) [ubar gz u](0,0,0) to [ubar gx u](0,0,1)"
    triangles = [
        f"from [{a}](0,0,1) [{b}](0,0,0) to [ubar gx u](0,0,1)"
        for a, b in [("ubar g5 d", "dbar gz u"), ("dbar g5 u", "ubar gz d")]
    ]
    assert_same(
        corr(f"two-point {ends}; connected; {FEW}"),
        sum(corr(f"two-point {one}; connected; {FEW}") for one in triangles),
    )


def test_open_spin_indices_hold_each_projector_and_each_component():
    matrix = corr(f"two-point of proton; momentum (0,0,1); open spin indices; {FEW}")
    polarised = corr(f"two-point of proton; momentum (0,0,1); polarised along y; {FEW}")
    assert_same(np.einsum("ba,abt->t", P_PLUS @ (1j * G5) @ G_MU[1], matrix), polarised)
    one = corr(f"two-point from [proton](0,0,1)_2 to [proton](0,0,1)_1; {FEW}")
    assert_same(one, np.einsum("bt,b->t", matrix[1], GT[:, 2]))


def test_two_baryons_of_different_flavours_factorise_and_anticommute():
    a, b = "[(u C g5 d) u](0,0,1)_0", "[(s C g5 c) s](1,0,0)_3"
    product = corr(f"two-point of {a}; {FEW}") * corr(f"two-point of {b}; {FEW}")
    assert_same(corr(f"two-point from {a} {b} to {b} {a}; {FEW}"), -product)
    assert meaning(measurement(f"two-point of {a} {b}; {FEW}")) == meaning(measurement(f"two-point of -{b} {a}; {FEW}"))


def over_all_momenta(term):
    """Its sum over the relative momentum, which puts both brackets on one site."""
    return (
        "(" + " + ".join(term.format(f"({x},{y},{z})", f"({-x},{-y},{1 - z})") for x, y, z in np.ndindex(2, 2, 4)) + ")"
    )


@pytest.mark.parametrize(
    ("local", "apart", "source"),
    [
        ("(p C gz n)", "([p]{} C gz [n]{})", FEW),
        ("(p C gz n)", "([p]{} C gz [n]{})", "point source at (1,0,3,2); twist (0,0.3,0.5) on u"),
        ("((u C g5 d) u) (dbar g5 u)", "[proton]{} [pi+]{}", FEW),
        ("((u C g5 d) u) (dbar g5 u)", "[proton]{} [pi+]{}", "wall source at t = 1; Coulomb gauge"),
    ],
)
def test_brackets_summed_over_their_relative_momentum_stand_on_one_site(local, apart, source):
    expected = corr(f"two-point of {local}; momentum (0,0,1); {source}")
    assert_same(corr(f"two-point from {local} to {over_all_momenta(apart)} / 16; {source}"), expected)


def test_a_cut_through_a_degenerate_eigenvalue_is_refused():
    unit = np.broadcast_to(np.eye(3), FIELDS[ROUGH].shape)
    with pytest.raises(Refusal, match="degenerate"):
        evaluate(measurement("two-point of pion; distillation with 4 vectors"), TINY, unit, "1")


def test_the_clauses_of_disconnected_diagrams_choose_among_its_own():
    assert measurement(f"two-point of eta_s; {FEW}; without disconnected diagrams").diagrams == ["connected"]
    assert measurement(f"all: connected\ntwo-point of eta_s; {FEW}; with disconnected diagrams").diagrams == ["all"]


def test_a_bracket_holds_a_name_or_an_operator():
    m = measurement(f"two-point of [bbar s](0,0,0) [K⁺] (0, 0, -1) [π^-](+1,0,0); {FEW}")
    assert m.sink.operators == ["[bbar s](0,0,0) [sbar g5 u](0,0,-1) [ubar g5 d](1,0,0)"]
    assert m.momenta == [(1, 0, -1)]


def test_folders_decide_no_number():
    read = f'two-point of pion; {FEW}; eigenvectors from "/v"; perambulators from "/p"'
    assert measurement(read).parameters()["perambulators_from"] == "/p"
    assert meaning(measurement(read)) == meaning(measurement(f"two-point of pion; {FEW}"))


@pytest.mark.parametrize(
    "text",
    [
        "two-point of [pi+](0,0,1) [pi-](0,0,-1), [pi+](0,1,1) [pi-](0,-1,-1), ubar gz u; matrix; "
        "distillation with 64 vectors at t = 0, 4; distillation links 20 stout steps, rho 0.12",
        "two-point from pipi to [pi+](0,0,2) [pi+](0,0,-1); point source at (1,2,3,4)",
    ],
)
def test_the_rehearsal_shows_each_component_of_a_brackets_momentum(text):
    ensemble = ensemble_of(GOLDEN[0])
    real = read_request(text)
    plan, tiny = shrink(real, ensemble, (1, 1, 1, 1))
    (m,) = Plan.model_validate(plan.model_dump()).measurements
    momenta = np.array(bracket_momenta(m.operators))
    assert len(np.unique(momenta % tiny.dims[:3], axis=0)) == len(bracket_momenta(real.measurements[0].operators))
    assert (2 * momenta % tiny.dims[:3]).any(axis=0).all()
    assert not too_faint(from_reference(m, tiny, tiny_fields(tiny)[ROUGH]))


@pytest.mark.parametrize("name", ["w39", "w40"])
def test_the_workflows_are_statable(name):
    (path,) = (DATA / "benchmark" / "workflows").glob(f"{name}*.txt")
    ensemble = read_ensemble(DATA / "benchmark" / "gauge" / "Q4x16.yaml")
    plan = read_request(path.read_text(), ensemble)
    plan.check(ensemble)
    assert len(plan.measurements[0].axes(ensemble.dims)["diagram"]) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("two-point from ubar gz u to [pi+](0,0,1) [pi-](0,0,-1)", "joins two brackets.*distillation"),
        ("two-point of [pi+](0,0,1) [pi+](0,0,-1)", "source's hadrons.*distillation"),
        ("two-point from pipi to [pi+](0,0,1) [pi+](0,0,0); at rest", "add up to"),
        ("two-point from pipi to [pi+](0,0,0) [pi+](0,0,0); wall sink", "wall"),
        ("two-point from pipi to [pi+](0,0,0) [pi+](0,0,0); Z4 noise wall at t = 0", "noise"),
        (f"two-point of pion; {FEW}; twist (0,0,1) on u", "does not apply"),
        ("two-point of pion; distillation with 3 vectors; Z4 noise wall at t = 0", "does not apply"),
        ("two-point of ((u C g5 d) u)_0", "component needs distillation"),
        ("three-point from pion to [pion](0,0,0); current ubar gt u; t_seq 2", "only a two-point"),
        ("three-point of pion; current [ubar gt u](0,0,1); t_seq 2", "ends of a two-point"),
        (f"two-point of [pi+](0,0,1) + [pi+](0,1,0); {FEW}", "in another"),
        (f"two-point of [pi+](0,0,1) (dbar g5 u); {FEW}", "all must"),
        (f"two-point of [p](0,0,1) [n](0,0,0); {FEW}", "two open spin"),
        (f"two-point of [pion](0,0,1)_0; {FEW}", "whole baryon"),
        (f"two-point of {NUCLEONS} [pion](0,0,0); {FEW}", "6 quark fields"),
        (f"two-point of dbar Dt u; {FEW}", "one time slice"),
        (f"two-point from dbar u to sbar u; {FEW}", "exactly zero"),
        (f"two-point of pion; {FEW}; wall source", "does not apply"),
        (f"two-point of pion; {FEW}; Gaussian smearing of width 1 with 4 steps", "does not apply"),
        (f"two-point of proton; {FEW}; open spin; projector P-", "does not apply"),
        (f"decay constant of pion; {FEW}", "does not apply"),
        (f'two-point of pion; {FEW}; perambulators from "/p"', "phases"),
        ("two-point of pion; distillation with 3 vectors; source at (1,0,0,0)", "no position in space"),
        ("two-point of pion; diagrams apart", "does not apply"),
        ("two-point of proton; distillation with 2 vectors", "exactly zero"),
        ("two-point of pion; distillation with 49 vectors", "only 48"),
        ("perambulators of u", "number of vectors"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal) as refused:
        read_request(text, TINY).check(TINY)
    assert re.search(cause, f"{refused.value.cause} {refused.value.mend}")
