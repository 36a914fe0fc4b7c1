"""Several streams, and sources on one configuration, on made data whose truth is known."""

import csv

import numpy as np
import pytest

from benchmark.analysis import noise
from core_architecture.analysis import load
from core_architecture.errors import Refusal
from tests.analysis.made import T, analysed, cosh, make_run, t, two_point

pytestmark = pytest.mark.usefixtures("undrawn")
MASSES = np.array([0.497, 0.506, 0.515, 0.522])
SCATTER = MASSES.std(ddof=1) / 2


def stream_names(lengths):
    streams = [chr(97 + r // 26) * (r > 25) + chr(97 + r % 26) for r in range(len(lengths))]
    return [f"{stream}_{100 + 10 * n}" for stream, size in zip(streams, lengths, strict=True) for n in range(size)]


def write_named(folder, names, values):
    lines = [" ".join([name, *map(repr, row)]) for name, row in zip(names, values.tolist(), strict=True)]
    (folder / "c.txt").write_text("\n".join(lines))
    return folder / "c.txt"


def means_and_errors(folder, names, values):
    """Of each column, and what the terminal shows."""
    found = analysed(write_named(folder, names, values), boundary="open")
    with (folder / "out" / "curves.csv").open() as stream:
        rows = [row for row in csv.DictReader(stream) if row["curve"] == "correlator"]
    means, errors = np.array([(row["value"], row["error"]) for row in rows], dtype=float).T
    return means, errors, found["terminal"]


def correlators(masses, length, seed=0):
    means = np.repeat([cosh(mass) for mass in masses], length, axis=0)
    return means * (1 + 0.02 * noise(np.random.default_rng(seed), means.shape))


@pytest.mark.parametrize(
    ("lengths", "tau_int", "offset"),
    [
        ([60] * 4, 1, 0),
        ([200, 1, 2], 2, 0),
        ([2] * 60, 8, 0),
        ([1] * 40, 0.5, 0),
        ([6] * 30, 8, 0),
        ([1, 2, 3, 30] * 6, 5, 0),
        ([20] * 10, 0.5, 1),
        ([120, 60, 20, 20, 10, 10, 10, 10], 1, 3),
    ],
)
def test_errors_cover_the_truth_and_little_more(tmp_path, lengths, tau_int, offset):
    rng, trials = np.random.default_rng(0), 150  # each column is one trial, whose truth is 0
    streams = [noise(rng, (size, trials), tau_int, memory=0) + offset * rng.normal(size=trials) for size in lengths]
    order = rng.permutation(sum(lengths))
    means, errors, _ = means_and_errors(tmp_path, np.array(stream_names(lengths))[order], np.vstack(streams)[order])
    assert 0.57 <= np.mean(np.abs(means) < errors) <= 0.8  # 68%, to three binomial errors
    assert 0.8 < np.median(errors) / means.std() < 1.25


def test_a_fit_covers_the_scatter_of_streams_and_names_them(tmp_path):
    path = write_named(tmp_path, stream_names([40] * 4), correlators(MASSES, 40))
    found = analysed(path)
    energy = found["measurements"]["c"]["energy"]
    assert energy["value"] == pytest.approx(MASSES.mean(), abs=SCATTER / 2)
    assert energy["error"] == pytest.approx(SCATTER, rel=0.2)
    assert "The streams disagree on the energy: a 0.49" in found["terminal"]

    mass = load(path)["c"].corr().m_eff("cosh")[5]
    mass.gamma_method()
    assert mass.dvalue == pytest.approx(SCATTER, rel=0.2)


def test_streams_that_agree_keep_the_error_of_one_chain(tmp_path):
    values = correlators([0.5] * 4, 40)
    one = analysed(write_named(tmp_path, stream_names([160]), values))
    four = analysed(write_named(tmp_path, stream_names([40] * 4), values))
    errors = [found["measurements"]["c"]["energy"]["error"] for found in (one, four)]
    assert errors[1] == pytest.approx(errors[0], rel=0.3)
    assert "disagree" not in four["terminal"]


def test_a_run_s_energy_ratio_and_flow_scale_cover_their_streams(tmp_path):
    rng, steps = np.random.default_rng(1), np.repeat(MASSES / MASSES.mean(), 10)[:, None]
    proton = two_point("proton", "(u C g5 d) u")
    current = proton | {"name": "g_V", "kind": "three_point", "currents": ["ubar gt u"], "t_seq": [8]}
    two = np.exp(-0.6 * t) * (1 + 0.002 * noise(rng, (40, T)))
    three = 2 * steps * two[:, [8]] * (1 + 0.002 * noise(rng, (40, T)))
    times = np.arange(1, 41) / 10
    flow = {"name": "flow", "kind": "flow", "step": 0.1, "steps": 40, "at": list(range(1, 41)), "observables": ["E"]}
    density = 0.15 / times / steps * (1 + 0.002 * rng.normal(size=(40, 1)))
    pairs = [(two_point("pion"), correlators(MASSES, 10)), (proton, two), (current, three), (flow, density)]
    found = analysed(make_run(tmp_path, *pairs, configs=stream_names([10] * 4)).path)["measurements"]
    assert found["pion"]["energy"]["error"] == pytest.approx(SCATTER, rel=0.25)
    for name, key in (("g_V", "bare_charge"), ("flow", "t0")):
        assert found[name][key]["error"] == pytest.approx(2 * SCATTER / MASSES.mean(), rel=0.25)
        assert any("streams disagree" in note["text"] for note in found[name]["notes"])
    assert not any("streams disagree" in note["text"] for note in found["proton"]["notes"])


@pytest.mark.parametrize(
    "form",
    [
        "{c}_t{s}",
        "{c}.t{s}",
        "{c}t{s}",
        "{c}_src{s}",
        "{c}/tsrc{s}",
        "cfg{c}_x0y0z0t{s}",
        "{c}_x{s}_y0_z4_t0",
        "{c}_src_0_0_0_{s}",
        "a_{c}_t{s}",
        "t{s}_{c}",
        "{c}_t0_hit{s}",
    ],
)
def test_sources_on_one_configuration_are_averaged(tmp_path, form):
    values = np.random.default_rng(2).normal(size=(3, 6, 4))
    names = [form.format(c=c, s=s) for s in (0, 8, 16) for c in range(500, 560, 10)]
    assert load(write_named(tmp_path, names, values.reshape(18, 4)))["c"].values == pytest.approx(values.mean(axis=0))


@pytest.mark.parametrize("form", ["{s}_{c}", "{s}{c}", "l32t64{s}.{c}"])
def test_streams_with_the_letters_of_coordinates_are_no_sources(tmp_path, form):
    names = [form.format(c=c, s=s) for s in "xyt" for c in range(500, 560, 10)]
    assert load(write_named(tmp_path, names, np.full((18, 2), 0.5)))["c"].axes["config"] == names


@pytest.mark.parametrize(
    ("form", "configs", "shared"),
    [
        ("{c}_{s}", 30, "config"),
        ("{c}_{s}", 30, "index"),
        ("{s}_{c}", 30, "config"),
        ("{s}_{c}", 30, "index"),
        ("a_{c}_s{s}", 30, "config"),
        ("cfg{c}_{s}", 4, "config"),
    ],
)
def test_ambiguous_names_are_called_so_and_give_the_larger_error(tmp_path, form, configs, shared):
    rng = np.random.default_rng(3)
    common = rng.normal(size=(configs, 1, 6) if shared == "config" else (1, 4, 6))
    values = common + 0.1 * rng.normal(size=(configs, 4, 6))
    names = [form.format(c=500 + 10 * c, s=s + 1) for c in range(configs) for s in range(4)]
    _, errors, shown = means_and_errors(tmp_path, names, values.reshape(-1, 6))
    independent = values.mean(axis=1 if shared == "config" else 0)
    least = independent.std(axis=0, ddof=1) / np.sqrt(len(independent))
    assert "are ambiguous" in shown
    assert (errors > 0.99 * least).all()
    assert np.median(errors / least) < 1.3


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([f"500_{s}" for s in range(16)], "may all be sources on one configuration"),
        ([f"{c}.{s}" for c in range(500, 600, 10) for s in (0, 8)], "names of the form configuration.source"),
    ],
)
def test_names_that_allow_no_safe_error_are_refused(tmp_path, names, cause):
    with pytest.raises(Refusal, match=cause):
        load(write_named(tmp_path, names, np.full((len(names), 3), 0.5)))
