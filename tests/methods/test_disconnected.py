"""Disconnected diagrams: against derivatives of the quark determinant, which hold every diagram, and in a whole run."""

import shutil

import numpy as np
import pytest

import lqcd_master
from core_architecture.analysis import analyze
from core_architecture.analysis.disconnected import inserted_terms, singlet_terms, without_vacuum
from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import G5, G_MU, GT, ONE
from core_architecture.plan.language import parse_operator
from core_architecture.plan.request import read_request
from core_architecture.verify.reference import evaluate
from tests.analysis.conftest import undrawn  # noqa: F401
from tests.analysis.made import analysed
from tests.codegen.bundles import rough_links, stored, tiny_ensemble
from tests.methods.rehearsed import rehearsed
from tests.methods.test_walls import compiled, measure

pytestmark = pytest.mark.xdist_group("disconnected")

DIMS, MASS, STEP = (2, 2, 4, 4), 0.4, 1e-4
LINKS = rough_links(DIMS, 1)
WILSON = Ensemble(
    name="dense", dims=DIMS, csw=0, masses={"light": MASS, "strange": MASS}, gauge_file="{cfg}", configs=["1"]
)
T, Z, Y, X = np.indices(DIMS[::-1]).reshape(4, -1)


def local(weights, spin):
    return np.kron(np.diag(weights), np.kron(spin, np.eye(3)))


@pytest.fixture(scope="module")
def dirac():
    """The whole matrix of the Wilson operator, antiperiodic in time."""
    sites = np.arange(T.size).reshape(DIMS[::-1])
    matrix = (4 + MASS) * np.eye(12 * T.size, dtype=complex).reshape(T.size, 12, T.size, 12)
    for mu, gamma in enumerate(G_MU):
        for here, ahead in enumerate(np.roll(sites, -1, 3 - mu).ravel()):
            link = LINKS[mu].reshape(-1, 3, 3)[here] * (-1 if mu == 3 and T[here] == DIMS[3] - 1 else 1)
            matrix[here, :, ahead] -= np.kron(ONE - gamma, link) / 2
            matrix[ahead, :, here] -= np.kron(ONE + gamma, link.conj().T) / 2
    return matrix.reshape(12 * T.size, -1)


def spin_of(text):
    operator = parse_operator(text)
    return sum(term.coefficient * one.spin for term, one in zip(operator.terms, operator.bilinears, strict=True))


def exact_loops(m, propagator):
    """[hit, current, q, t], with two hits that have no noise."""
    wanted = m.companions()[0]
    blocks = np.einsum("xaixbi->xab", propagator.reshape(T.size, 4, 3, T.size, 4, 3))
    traces = -np.einsum("jab,xba->jx", [spin_of(text) for text in wanted["currents"]], blocks)
    waves = np.exp(2j * np.pi * (np.array(wanted["transfers"]) / DIMS[:3]) @ [X, Y, Z])
    return np.array([np.einsum("jx,qx,xt->jqt", traces, waves, np.eye(DIMS[3])[T])] * 2)


def first(line):
    return read_request(f"{line}; with disconnected diagrams").measurements[0]


def test_a_singlet_is_the_second_derivative_of_the_determinant(dirac):
    sink, source = "sbar s + 2 sbar gx s", "i sbar gt s + sbar gx gy s + i sbar s"
    m = first(f"two-point from {source} to {sink}; momentum (0,0,1); 2x2x4x4 grid of sources")
    S, wave = np.linalg.inv(dirac), np.exp(2j * np.pi * Z / DIMS[2])
    connected = evaluate(m, WILSON, LINKS, "1").mean(axis=0).ravel()
    loops = without_vacuum([singlet_terms(m, DIMS, exact_loops(m, S))]).ravel()

    t, whole = 1, 0
    for t0 in range(DIMS[3]):
        late, early = ((t0 + t) % DIMS[3] == T), t0 == T
        support = np.ix_(*[np.repeat(late | early, 12)] * 2)
        A = S[support] @ local(late * wave.conj(), spin_of(sink))[support]
        B = S[support] @ local(early * wave, GT @ spin_of(source).conj().T @ GT)[support]
        for a, b in (1, 1), (1, -1), (-1, 1), (-1, -1):
            whole += a * b * np.linalg.det(np.eye(len(A)) - STEP * (a * A + b * B)) / (4 * STEP**2 * T.size)
    assert abs(loops[t]) > 1e-3 * abs(whole)
    assert abs(whole - connected[t] - loops[t]) < 1e-3 * abs(loops[t])


def test_a_current_is_the_derivative_of_the_weighted_two_point_function(dirac):
    x0, t_seq, weights = (1, 0, 3, 2), 3, np.array([0.7, 1.3, -0.4, 1.0])
    m = first(f"three-point of pion; current ubar u; t_seq 3; source at {x0}; momentum (0,0,1); transfer (0,0,1)")
    S, wave = np.linalg.inv(dirac), np.exp(2j * np.pi * (Z - x0[2]) / DIMS[2])
    start = 12 * np.ravel_multi_index(x0[::-1], DIMS[::-1]) + np.arange(12)
    g5 = np.kron(G5, np.eye(3))

    def pion(up):
        traces = np.einsum("ab,xbc,cd,dxa->x", g5, up.reshape(-1, 12, 12), g5, S[start].reshape(12, -1, 12))
        return np.array([(traces * wave.conj())[(x0[3] + t) % DIMS[3] == T].sum() for t in range(DIMS[3])])

    M = local(wave * weights[(T - x0[3]) % DIMS[3]], ONE)
    whole = 0
    for step in STEP, -STEP:
        ratio = np.eye(len(S)) - step * S @ M
        whole += np.linalg.det(ratio) * pion(np.linalg.solve(ratio, S[:, start]))[t_seq] / (2 * step)

    two_point = evaluate(its_two_point(m), WILSON, LINKS, "1")
    np.testing.assert_allclose(two_point.ravel(), pion(S[:, start]), rtol=1e-8)
    connected = evaluate(m, WILSON, LINKS, "1").ravel() @ weights
    loops = without_vacuum([inserted_terms(m, DIMS, exact_loops(m, S), two_point, [x0])]).ravel() @ weights
    assert abs(whole - connected - loops) < 1e-4 * min(abs(loops), abs(connected))


def its_two_point(m):
    return read_request(f"two-point of pion; source at {m.source.positions[0]}; momentum (0,0,1)").measurements[0]


def test_no_hit_meets_itself_and_a_vacuum_value_drops_out():
    random = np.random.default_rng(0)
    m = first("two-point of sbar s")
    loops, noise = random.normal(size=(2, 3, 1, 1, 1, 4))

    def singlet(rows):
        return without_vacuum([singlet_terms(m, DIMS, row) for row in rows])

    clean = np.concatenate([loops, loops], axis=1)
    noisy = [np.concatenate([loops + sign * noise, loops], axis=1) for sign in (1, -1)]
    np.testing.assert_allclose(singlet(np.concatenate(noisy)).mean(axis=0), singlet(clean).mean(axis=0))
    np.testing.assert_allclose(singlet(clean + 100), singlet(clean), atol=1e-9)

    weighted = without_vacuum([singlet_terms(m, DIMS, row) for row in clean], weights=[2, 1, 1])
    np.testing.assert_allclose(np.average(weighted, 0, [2, 1, 1]), singlet(clean[[0, 0, 1, 2]]).mean(axis=0))

    three, hadrons = first("three-point of pion; current sbar s; t_seq 2"), random.normal(size=(3, 1, 1, 1, 4))
    plain, shifted = (
        without_vacuum([inserted_terms(three, DIMS, L, C, [(0, 0, 0, 1)]) for L, C in zip(rows, hadrons, strict=True)])
        for rows in (loops, loops + 100)
    )
    np.testing.assert_allclose(plain, shifted, atol=1e-9)


STRANGE = "s: three-point of pion; current sbar s; t_seq 2; with disconnected diagrams"


def test_a_current_with_no_valence_quark_takes_no_solve_and_passes_the_rehearsal(tmp_path):
    assert compiled(STRANGE).cost.sequential == 0
    with pytest.raises(Refusal, match="Add the clause"):
        compiled(STRANGE.replace("with ", "without "))
    rehearsed(tmp_path, STRANGE)


def test_the_analysis_gives_both_parts_and_their_sum(tmp_path, tmp_path_factory, undrawn):  # noqa: F811
    request = f"""
    {STRANGE}; sources at (0,0,0,0), (1,1,2,3); sloppy tolerance 1e-2; averaged over sources
    eta: two-point of sbar g5 s; Z4 noise wall; diluted in spin; with disconnected diagrams; 2 hits
    """
    measure(tmp_path, request, tiny_ensemble(tmp_path, configs="12345"))
    found = analysed(tmp_path)["measurements"]
    assert {"s", "s.connected", "s.disconnected", "eta", "eta.connected", "eta.disconnected"} <= found.keys()
    assert found["s.connected"]["notes"][0]["text"] == "The connected part is exactly zero."
    assert any("It changes the variance" in note["text"] for note in found["s_2pt"]["notes"])
    assert "energy" not in found["eta.connected"]

    curves = {}
    for finding in analyze(tmp_path).findings:
        curves[finding.name] = finding.plots and finding.plots[0].series[0]
    whole, connected, loops = (curves[f"eta{share}"] for share in ("", ".connected", ".disconnected"))
    np.testing.assert_allclose(whole.y, (connected.y + (loops.y + np.roll(loops.y[::-1], 1))[whole.x] / 2))
    assert (loops.error > 0).all()

    with pytest.warns(UserWarning, match="UNVERIFIED"):
        data = lqcd_master.load(tmp_path)
    parts = [stored(tmp_path, config)["s_2pt"].parts for config in "12345"]
    hadron = np.array([one["sloppy"] + one["correction"] for one in parts])[:, :, 0, 0, 2]
    loop = data["s_loops"].values[:, 0, 0, 0]
    seen = np.stack([loop, np.roll(loop, -3, axis=1)], axis=1)
    right = (hadron[..., None] * seen).mean(axis=(0, 1)) - hadron.mean() * loop.mean()
    np.testing.assert_allclose(curves["s"].y, right.real, rtol=1e-7)

    other = shutil.copytree(tmp_path, tmp_path_factory.mktemp("joined") / "run")
    for n, path in enumerate(sorted((tmp_path / "results").glob("*.h5"))):
        (path if n < 2 else other / "results" / path.name).unlink()
    joined = {finding.name: finding for finding in analyze([tmp_path, other], other / "out").findings}
    np.testing.assert_allclose(joined["s"].plots[0].series[0].y, right.real, rtol=1e-7)
