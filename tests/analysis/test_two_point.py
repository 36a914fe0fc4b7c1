import numpy as np
import pytest

from tests.analysis.made import T, agrees, analysed, cosh, make_run, noisy, result, t, two_point


def test_each_channel_takes_its_own_form(tmp_path):
    def baryon(forward, backward):
        return np.exp(-forward * t) - np.exp(-backward * (T - t))

    run = make_run(
        tmp_path,
        (two_point("pion"), noisy(cosh(0.2) + cosh(0.8))),
        (two_point("axial", "dbar gt g5 u", "dbar g5 u"), noisy(cosh(0.2, -1), seed=1)),
        (two_point("moving", "dbar gz g5 u", "dbar g5 u", momenta=[[0, 0, 1]]), 1j * noisy(cosh(0.4), seed=2)),
        (two_point("proton", "(u C g5 d) u"), noisy(baryon(0.6, 0.9), seed=3)),
        (
            two_point("both", "(u C g5 d) u", projectors=["P+", "P-"]),
            noisy(np.array([baryon(0.6, 0.9), baryon(0.9, 0.6)])),
        ),
        (two_point("pipi", "(dbar g5 u) (dbar g5 u)"), noisy(cosh(0.42) + 2 * np.exp(-0.2 * T), seed=4)),
        (two_point("forbidden", "dbar gz u", "dbar g5 u"), noisy(cosh(0.2))),
        spacing_fm=0.1,
    )
    found = analysed(run.path)["measurements"]
    for name, energy in {"pion": 0.2, "axial": 0.2, "moving": 0.4, "proton": 0.6, "both": 0.6, "pipi": 0.42}.items():
        assert agrees(found[name]["energy"], energy), name
    assert "opposite parity" in str(found["both"]["notes"])
    assert "opposite parity" not in str(found["proton"]["notes"])
    assert "zero by symmetry" in str(found["forbidden"]["notes"])
    assert "energy" not in found["forbidden"]
    pion = result(found["pion"], "energy")
    assert pion["physical"] == {
        "value": pytest.approx(pion["value"] * 1973.27),
        "error": pytest.approx(pion["error"] * 1973.27),
        "unit": "MeV",
    }


def test_a_difference_loses_the_common_fluctuations(tmp_path):
    shifts = 0.01 * np.random.default_rng(0).standard_normal((100, 1))
    pairs = [
        (two_point(name), cosh(energy + shifts) * noisy(np.ones(T), width=0.01, seed=seed))
        for name, energy, seed in (("b", 0.61, 1), ("a", 0.6, 2))
    ]
    found = analysed(make_run(tmp_path, *pairs).path)
    (difference,) = found["differences"]
    assert difference["channel"] == "b - a"
    assert agrees(difference, 0.01, precision=0.1)
    uncorrelated = np.hypot(*(found["measurements"][name]["energy"]["error"] for name in "ab"))
    assert difference["error"] < uncorrelated / 2


def test_the_gevp_separates_close_levels(tmp_path):
    overlaps, operators = np.array([[1.0, 0.6], [0.5, -0.9]]), ["dbar gz u", "sbar gz s"]
    matrix = np.einsum("in,jn,nt->ijt", overlaps, overlaps, np.array([cosh(0.4), cosh(0.5)]))
    run = make_run(tmp_path, (two_point("m", operators, pairs="matrix"), noisy(matrix, width=0.02)))
    found = analysed(run.path)["measurements"]["m"]
    assert agrees(found["energy"], 0.4)
    assert agrees(result(found, "connected energy", "GEVP level 1 (t0 = 2)"), 0.5)


def test_operators_that_are_alike_give_no_gevp(tmp_path):
    values = noisy(cosh(0.4))[:, None, None] * np.ones((2, 2, 1))
    found = analysed(make_run(tmp_path, (two_point("m", ["dbar gz u", "2 dbar gz u"], pairs="matrix"), values)).path)
    assert "No GEVP" in found["terminal"]
    assert agrees(found["measurements"]["m"]["energy"], 0.4)


def test_the_dispersion_relation(tmp_path):
    momenta = np.array([[0, 0, 0], [0, 0, 1], [0, -1, 0], [1, 1, 0], [1, 1, 1]])
    written = np.where(momenta, momenta - 16 * np.sign(momenta), 0).tolist()  # n and n - L are one momentum
    energies = np.sqrt(0.3**2 + 0.9 * ((2 * np.pi * momenta / 16) ** 2).sum(axis=1))
    run = make_run(tmp_path, (two_point("pion", momenta=written), noisy(np.array([cosh(e) for e in energies]))))
    found = analysed(run.path)["measurements"]["pion"]
    assert agrees(found["energy"], 0.3)
    assert agrees(result(found, "c^2"), 0.9)
