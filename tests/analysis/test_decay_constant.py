"""Decay constants and PCAC masses of a made meson, from the plans that the built-in planner gives."""

import math

import numpy as np
import pytest

from benchmark.analysis import made_ensemble
from core_architecture.plan.currents import SMEARED_CURRENT, is_local
from core_architecture.planner.builtin import plan_request
from tests.analysis.made import T, agrees, analysed, cosh, make_run, noisy

pytestmark = pytest.mark.usefixtures("undrawn")
SMEARING = "Gaussian smearing of width 2 with 20 steps"
SIZE = 40
VOLUME = math.prod(made_ensemble(SIZE, T).dims[:3])
MASSES, F, QUARK_MASS = np.array([0.3, 1.1]), np.array([0.08, 0.012]), 0.04


def overlaps(end, operator):
    """<0|O|n> of the two states. P obeys the lattice's PCAC relation, sinh(m) <A_t> = 2 m_q <P>."""
    local = F * MASSES * (np.sinh(MASSES) / (2 * QUARK_MASS) if operator == "dbar g5 u" else 1)
    if is_local(end):
        return local
    return local * (np.array([0.3, 0.05]) if end.smearing else VOLUME * np.array([7.0, -2.0]))


def correlators(m, seed):
    rows = []
    for sink, source in m.operator_pairs:
        sign = -1 if ("gt" in sink) != ("gt" in source) else 1
        amplitudes = overlaps(m.sink, sink) * overlaps(m.source, source) / (2 * MASSES)
        amplitudes /= VOLUME if m.sink.shape == "wall" else 1  # a point sink is summed over the slice
        rows.append(sign * sum(a * cosh(mass, sign) for a, mass in zip(amplitudes, MASSES, strict=True)))
    return noisy(np.array(rows), SIZE, width=0.01, seed=seed)


def analysis_of(folder, measurements):
    pairs = [(m.model_dump(), correlators(m, seed)) for seed, m in enumerate(measurements)]
    return analysed(make_run(folder, *pairs).path)["measurements"][measurements[0].name]


@pytest.mark.parametrize(
    "text",
    [
        "pion decay constant",
        f"pion decay constant, {SMEARING}",
        "pion decay constant, wall source in Coulomb gauge",
        "rho decay constant",
        f"rho decay constant, {SMEARING}",
    ],
)
def test_a_decay_constant_is_the_same_from_any_source(tmp_path, text):
    found = analysis_of(tmp_path, plan_request(text).measurements)
    assert agrees(found["bare_decay_constant"], F[0])


def test_the_pcac_mass_from_a_smeared_source(tmp_path):
    found = analysis_of(tmp_path, plan_request(f"PCAC mass, {SMEARING}").measurements)
    assert agrees(found["bare_pcac_mass"], QUARK_MASS)
    assert agrees(found["bare_decay_constant"], F[0])


@pytest.mark.parametrize("text", ["pion decay constant", "PCAC mass"])
def test_a_stored_plan_with_a_smeared_current_gives_neither(tmp_path, text):
    m, overlap = plan_request(f"{text}, {SMEARING}").measurements
    m = m.model_copy(update={"sink": m.sink.model_copy(update={"smearing": m.source.smearing})})
    found = analysis_of(tmp_path, [m, overlap])
    assert {entry["name"] for entry in found["results"]} == {"energy"}
    assert SMEARED_CURRENT in str(found["notes"])


def test_an_overlap_with_another_dressing_is_not_used(tmp_path):
    m, smeared_to_local, _ = plan_request(f"pion decay constant, {SMEARING} at the source").measurements
    found = analysis_of(tmp_path, [m, smeared_to_local])
    assert "bare_decay_constant" not in found
    assert "at both ends" in str(found["notes"])
    assert agrees(found["bare_pcac_mass"], QUARK_MASS)
