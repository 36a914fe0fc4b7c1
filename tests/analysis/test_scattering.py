"""Spectra and phase shifts, from matrices whose levels obey Luescher's condition for a known interaction."""

import numpy as np
import pytest
from scipy.optimize import brentq

from benchmark.analysis import made_ensemble, noise, write_run
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.kinds import analysis_of
from core_architecture.analysis.quantities import find_quantities
from core_architecture.analysis.statistics import Chain
from core_architecture.analysis.study import Study
from core_architecture.analysis.zeta import Frame, q_cot_delta
from core_architecture.errors import Refusal
from core_architecture.plan.irreps.channel import channel_of
from core_architecture.plan.irreps.waves import lowest_wave
from core_architecture.plan.request.reader import read_request
from core_architecture.plan.request.writer import write_request
from tests.analysis.made import T, agrees, analysed, cosh, t

MASS, UNIT, A = 0.3, 2 * np.pi / 16, -0.8
PIONS = "x: phase shift of pi pi; isospin 2; distillation with 8 vectors"
OVERLAPS = np.array([[1, 0.3, 0.2], [-0.2, 1, 0.4]])


def pion(square):
    """With a lattice artefact."""
    return np.sqrt(MASS**2 + UNIT**2 * square) - 0.004 * square


def k_cot_delta(k2):
    return 1 / A - k2


def level(d, squares):
    """Its energy on the lattice and its phase shift, above the free level of these momenta."""

    def kinematics(energy):
        e_cm = np.sqrt(energy**2 - UNIT**2 * np.dot(d, d))
        return e_cm**2 / 4 - MASS**2, Frame(d, energy / e_cm)

    def condition(energy):
        k2, frame = kinematics(energy)
        return UNIT * q_cot_delta(k2 / UNIT**2, frame) - k_cot_delta(k2)

    free = np.sqrt(MASS**2 + UNIT**2 * np.array(squares)).sum()
    energy = brentq(condition, free + 1e-5, free + 0.1)
    k2 = kinematics(energy)[0]
    return energy - free + sum(map(pion, squares)), np.degrees(np.arctan(np.sqrt(k2) / k_cot_delta(k2)))


def matrix(energies, thermal, rng, size):
    """[configuration, sink, source, t], with a state that two operators can't resolve."""
    states = np.array([cosh(energy) for energy in [*energies, energies[-1] + 0.7]])
    mean = np.einsum("in,jn,nt->ijt", OVERLAPS, OVERLAPS, states)
    mean += np.outer(OVERLAPS[:, 0], OVERLAPS[:, 0])[..., None] * thermal
    scale = np.sqrt(np.einsum("iit,jjt->ijt", mean, mean))
    return mean + 0.004 * scale * noise(rng, (size, *mean.shape))


def pions(plan, d, shells, rng, size):
    pair, single = plan.measurements
    energies, deltas = zip(*(level(d, squares) for squares in shells), strict=True)
    low, high = map(pion, shells[0])
    thermal = np.exp(-low * (T - t) - high * t) + np.exp(-high * (T - t) - low * t)
    ones = np.array([cosh(pion(np.dot(p, p))) + 0.3 * cosh(1.3) for p in single.momenta])
    values = {pair.name: matrix(energies, thermal, rng, size)}
    return values | {single.name: ones * (1 + 0.004 * noise(rng, (size, *ones.shape)))}, energies, deltas


def found(plan, ensemble, values):
    measured, configs = [], list(ensemble.configs)
    for m in plan.measurements:
        axes = {"config": configs, **m.axes(ensemble.dims)}
        del axes["source"]
        measured.append((m, Data(values[m.name].reshape([*map(len, axes.values())]) + 0j, axes, "made", m)))
    (m, data), study = measured[0], Study(ensemble, measured)
    finding = Finding(m.name, m.kind, Chain(configs))
    with np.errstate(all="ignore"):
        analysis_of(m.kind).analyze(finding, data, m, study)
        find_quantities(finding, data, m, study)
    return finding


def covers(pulls, least):
    assert len(pulls) >= least
    assert np.mean(np.abs(pulls) < 2) >= 0.85, np.round(pulls, 1)


def test_the_errors_of_a_spectrum_cover_the_truth():
    ensemble, rng, energies = made_ensemble(60, T), np.random.default_rng(0), [0.4, 0.7]
    plan, pulls = read_request("x: spectrum of dbar g5 u, dbar g5 Dz Dz u"), []
    for _ in range(10):
        for one in found(plan, ensemble, {"x": matrix(energies, 0, rng, 60)}).lists["energies"]:
            pulls.append((one.estimate.value - energies[one.labels["level"]]) / one.estimate.error)
            assert one.estimate.error < 0.03
    covers(pulls, 18)


@pytest.mark.parametrize(
    ("more", "d", "shells"),
    [
        ("p^2 <= 1", (0, 0, 0), [(0, 0), (1, 1)]),
        ("total momentum (0,0,1); this frame only", (0, 0, 1), [(0, 1), (1, 2)]),
    ],
)
def test_the_errors_of_phase_shifts_cover_the_truth(more, d, shells):
    ensemble, rng, pulls = made_ensemble(60, T), np.random.default_rng(0), []
    plan = read_request(f"{PIONS}; {more}", ensemble)
    for _ in range(4 if any(d) else 8):
        values, _, deltas = pions(plan, d, shells, rng, 60)
        finding = found(plan, ensemble, values)
        for one in finding.lists["phase_shifts"]:
            pulls.append((one.estimate.value - deltas[one.labels["level"]]) / one.estimate.error)
            assert one.estimate.error < 0.3 * abs(one.estimate.value)
        if not any(d):
            a = finding.headline["scattering_length"].estimate
            pulls.append((a.value - A) / a.error)
    covers(pulls, 4 if any(d) else 20)


def test_a_run_ends_in_the_keys_under_its_lines_name(tmp_path, undrawn):
    ensemble = made_ensemble(40, T)
    plan = read_request(f"{PIONS}; p^2 <= 1; for the spectrum", ensemble)
    values, energies, deltas = pions(plan, (0, 0, 0), [(0, 0), (1, 1)], np.random.default_rng(2), 40)
    write_run(tmp_path, plan, ensemble, values)
    result = analysed(tmp_path)["measurements"]["x"]
    assert agrees(result["scattering_length"], A, 0.2)
    assert agrees(result["phase_shifts"][0], deltas[0], 0.2)
    assert [agrees(*pair) for pair in zip(result["energies"], energies, strict=True)] == [True, True]


@pytest.mark.parametrize(
    ("text", "wave", "axis"),
    [
        ("pi pi; isospin 1; with rho", "P", None),
        ("pi pi; isospin 1; total momentum (0,0,1)", "P", (0, 0, 1)),
        ("pi pi; isospin 1; total momentum (0,1,1); irrep B1", "P", (0, 1, -1)),
        ("pi pi; isospin 1; total momentum (0,1,1); irrep B2", "P", (1, 0, 0)),
        ("K pi; isospin 3/2; total momentum (0,0,1)", "S", None),
        ("N pi; isospin 3/2; p^2 <= 1", "S", None),
    ],
)
def test_the_lowest_wave(text, wave, axis):
    plan = read_request(f"x: phase shift of {text}; distillation with 8 vectors", made_ensemble(2, T))
    m = plan.measurements[0]
    lowest = lowest_wave(channel_of(m.basis, m.momenta[0]))
    assert (m.name, lowest.name) == ("x", wave)
    assert axis is None or abs(lowest.axis @ axis) == pytest.approx(np.linalg.norm(axis))
    assert write_request(read_request(write_request(plan))) == write_request(plan)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pi pi; isospin 2; irrep E+", "no single S or P wave"),
        ("rho", "is one hadron"),
        ("N pi; isospin 3/2; irrep H+; p^2 <= 1", "only a single S wave"),
    ],
)
def test_other_waves_are_refused(text, words):
    with pytest.raises(Refusal, match=words):
        read_request(f"phase shift of {text}; distillation with 8 vectors")


def test_a_nucleon_and_a_pion_lose_their_thermal_term():
    ensemble, rng, nucleon = made_ensemble(60, T), np.random.default_rng(0), 0.7
    plan = read_request("x: phase shift of N pi; isospin 3/2; p^2 <= 0; row 1; distillation with 8 vectors", ensemble)
    k2 = brentq(lambda k2: UNIT * q_cot_delta(k2 / UNIT**2, Frame()) - k_cot_delta(k2), 1e-5, 0.05)
    energy = np.sqrt(nucleon**2 + k2) + np.sqrt(MASS**2 + k2)
    means = {
        "x": np.exp(-energy * t) + np.exp(-nucleon * t - MASS * (T - t)),
        "single_pi": cosh(MASS),
        "single_N": np.exp(-nucleon * t),
    }
    finding = found(plan, ensemble, {name: c * (1 + 0.002 * noise(rng, (60, T))) for name, c in means.items()})
    a = finding.headline["scattering_length"].estimate
    assert agrees({"value": a.value, "error": a.error}, A, 0.2)


def test_a_p_wave_in_flight_of_unequal_masses():
    ensemble, rng, kaon, delta = made_ensemble(60, T), np.random.default_rng(0), 0.4, 20
    basis = "isospin 1/2; total momentum (0,1,1); irrep B1; p^2 <= 1; this frame only"
    plan = read_request(f"x: phase shift of K pi; {basis}; distillation with 8 vectors", ensemble)

    def condition(energy):
        s = energy**2 - 2 * UNIT**2
        q2 = (s - (kaon + MASS) ** 2) * (s - (kaon - MASS) ** 2) / (4 * s * UNIT**2)
        frame = Frame((0, 1, 1), energy / np.sqrt(s), (1 + (kaon**2 - MASS**2) / s) / 2)
        return q_cot_delta(q2, frame, np.array([0, 1, -1]) / np.sqrt(2)) - np.sqrt(q2) / np.tan(np.radians(delta))

    light, heavy = np.hypot([MASS, kaon], UNIT)
    thermal = np.exp(-light * (T - t) - heavy * t) + np.exp(-heavy * (T - t) - light * t)
    means = {"x": cosh(brentq(condition, light + heavy - 0.08, light + heavy - 1e-5)) + thermal}
    for m in plan.measurements[1:]:
        mass = MASS if m.name == "single_pi" else kaon
        means[m.name] = np.array([cosh(np.hypot(mass, UNIT * np.linalg.norm(p))) for p in m.momenta])
    values = {name: c * (1 + 0.002 * noise(rng, (60, *c.shape))) for name, c in means.items()}
    (one,) = found(plan, ensemble, values).lists["phase_shifts"]
    assert agrees({"value": one.estimate.value, "error": one.estimate.error}, delta, 0.2)
