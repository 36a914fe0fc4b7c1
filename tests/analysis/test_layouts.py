"""One cosh, saved in many ways. Each gives the clean table, or a refusal that names the option that settles it."""

import pickle
import re
import struct

import h5py
import numpy as np
import pytest

import lqcd_master
from core_architecture.analysis import Layout
from core_architecture.analysis.statistics import pyerrors
from core_architecture.errors import Refusal
from lqcd_master import load
from tests.analysis.made import T, agrees, analysed, cosh, noisy

pytestmark = pytest.mark.usefixtures("undrawn")
PION, KAON = noisy(cosh(0.3), size=40), noisy(cosh(0.5), size=40, seed=1)
IMAGINARY = noisy(cosh(0.3), size=40, seed=2) - cosh(0.3)
PAIRS = np.stack([PION, IMAGINARY], axis=2).reshape(40, -1)
CONFIGS = list(range(20, 820, 20))
WIDE = [[config, *row] for config, row in zip(CONFIGS, PION.tolist(), strict=True)]
LONG = [[config, t, PION[n, t], IMAGINARY[n, t]] for n, config in enumerate(CONFIGS) for t in range(T)]
DOWN = [[t, *row] for t, row in enumerate(PION.T.tolist())]


def lines(rows, heading="", separator=" "):
    return heading + "\n" * bool(heading) + "".join(separator.join(map(str, row)) + "\n" for row in rows)


def heading(first, form, labels=range(T)):
    return ",".join([first, *map(form.format, labels)])


def saved(folder, text):
    (folder / "c.txt").write_text(text)
    return folder / "c.txt"


READ = {
    "falling": lines(WIDE[::-1]),
    "as ls sorts": lines(sorted(WIDE, key=lambda row: str(row[0]))),
    "floats": lines(np.array(WIDE[::-1])),
    "times": lines(WIDE, heading("cfg", "t={}"), ","),
    "spaced times": lines(WIDE, heading("Config No", "t = {}"), ","),
    "pandas": lines([[n, *row] for n, row in enumerate(WIDE)], heading(",cfg", "{}"), ","),
    "counted columns": lines(WIDE, heading("0", "{}", range(1, T + 1)), ","),
    "a comment within": lines(PION[:25], "# pion") + lines(PION[25:], "# after the crash"),
    "a comment for each": "".join(lines([row[1:]], f"# cfg {row[0]}") for row in WIDE),
    "other columns, in another order": lines(
        [[*row[::-1], "ok"] for row in WIDE], ",".join([*heading("cfg", "t={}").split(",")[::-1], "note"]), ","
    ),
    "a setting as title": lines(PION, "beta = 6.0"),
    "equal parts": lines(PION[:20], "# pion, run 1") + lines(PION[20:], "# pion, run 2"),
    "long, with names": lines([f"a_{config}", *row] for config, *row in LONG),
    "long": lines(LONG, "cfg, t, re, im", ", "),
    "long, in a comment": lines(LONG[::-1], "# cfg t Re Im"),
    "long, bare": lines(LONG),
    "long, time first": lines(sorted([t, config, value] for config, t, value, _ in LONG)),
    "long, in blocks": "\n".join(lines([row[1:] for row in LONG[n : n + T]]) for n in range(0, len(LONG), T)),
    "down": lines(DOWN, heading("t", "cfg{}", CONFIGS), ","),
    "pairs": lines([[c, *row] for c, row in zip(CONFIGS, PAIRS, strict=True)], heading("cfg", "re_{0},im_{0}"), ","),
    "complex": lines(PION + 1j * IMAGINARY),
    "complex, as C++": lines([[f"({a},{b})" for a, b in row.reshape(-1, 2)] for row in PAIRS]),
}


@pytest.mark.parametrize("layout", READ)
def test_a_layout_gives_the_clean_table(tmp_path, layout):
    (data,) = load(saved(tmp_path, READ[layout])).values()
    assert np.array_equal(data.values.real, PION)
    assert data.axes["t"] == list(range(T))


TWO = {
    "titles": (lines(PION, "# pion") + lines(KAON, "# kaon"), ["pion", "kaon"]),
    "titles and remarks": (
        lines(PION, "# pion, 40 cfgs\n# new") + lines(KAON, "# kaon, 40 cfgs\n# new"),
        ["pion 40 cfgs", "kaon 40 cfgs"],
    ),
    "plain titles": (lines(PION, "pion") + "\n" + lines(KAON[:30], "kaon"), ["pion", "kaon"]),
    "titles and numbers": (
        lines(WIDE, "# pion") + lines(zip(CONFIGS, *KAON.T, strict=True), "# kaon"),
        ["pion", "kaon"],
    ),
    "tags": (
        lines(
            [tag, *row]
            for pair in zip(PION, KAON, strict=True)
            for tag, row in zip(("m=0.01", "m=0.02"), pair, strict=True)
        ),
        ["m=0.01", "m=0.02"],
    ),
    "long": (
        lines(
            [
                [c, m, t, v[n, t]]
                for m, v in ((0.01, PION), (0.02, KAON))
                for n, c in enumerate(CONFIGS)
                for t in range(T)
            ],
            "cfg m t re",
        ),
        ["m=0.01", "m=0.02"],
    ),
    "long, side by side": (
        lines([[c, t, PION[n, t], KAON[n, t]] for n, c in enumerate(CONFIGS) for t in range(T)], "cfg t pion kaon"),
        ["pion", "kaon"],
    ),
}


@pytest.mark.parametrize("layout", TWO)
def test_two_correlators_stay_apart(tmp_path, layout):
    text, names = TWO[layout]
    found = load(saved(tmp_path, text))
    assert list(found) == names
    assert np.array_equal(found[names[0]].values, PION)
    assert np.array_equal(found[names[1]].values[:30], KAON[:30])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines(PION.T), "change down the rows"),
        (lines(DOWN), "change down the rows"),
        (lines(PAIRS), "looks like an imaginary part"),
        (lines(np.stack([PION, 0.3 * PION], axis=2).reshape(40, -1)), "looks like an imaginary part"),
        (lines([n, *row] for n, row in enumerate(WIDE)), "column 2 holds whole numbers"),
        (lines([[m, *row] for m, rows in ((0.01, PION), (0.02, KAON)) for row in rows]), "repeats a few numbers"),
        (lines([[c, 0.6 + c / 1e5, *row] for c, *row in WIDE], heading("cfg,plaq", "t{}"), ","), "`plaq` is neither"),
    ],
    ids=range(7),
)
def test_a_doubtful_layout_is_settled_by_the_option_that_its_refusal_names(tmp_path, text, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        load(saved(tmp_path, text))
    columns = re.search(r"--columns (\S+)", refusal.value.mend)[1]
    assert np.array_equal(next(iter(load(tmp_path / "c.txt", columns=columns).values())).values.real, PION)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines([*WIDE, WIDE[2]], "# pion"), "line 42: configuration 60 is a duplicate of line 4"),
        (lines([f"a_{c}", *row] for c, *row in [*WIDE, WIDE[2]]), "line 41: configuration a_60 is a duplicate"),
        (lines(LONG + LONG[T : 2 * T]), "line 1281: configuration 40 at t = 0 is a duplicate of line 33"),
        (lines([*PION, *PION]), "line 41: its numbers are a duplicate of line 1"),
        (lines(WIDE + WIDE), "line 41: configuration 20 is a duplicate of line 1"),
        (lines(np.hstack([PION, IMAGINARY])), "the rest next to zero"),
        (lines(LONG[:-1]), "line 1249: configuration 800 lacks t = 31"),
        (lines(PION) + "\n" + lines(KAON), "line 42: another table starts"),
        (lines(zip(range(T), PION[0], KAON[0], strict=True), "t mean error"), "holds means and errors"),
    ],
    ids=range(9),
)
def test_a_fault_is_refused_by_its_line(tmp_path, text, cause):
    with pytest.raises(Refusal, match=cause):
        load(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("times", "first"),
    [(range(0, T, 2), 0), (range(1, T, 2), 0), (range(0, 17, 2), 0), (range(T), 1), (range(3, 30), 0)],
)
def test_the_heading_s_times_are_the_fit_s(tmp_path, times, first):
    rows = [[config, *row] for config, row in zip(CONFIGS, PION[:, times], strict=True)]
    found = analysed(saved(tmp_path, lines(rows, heading("cfg", "t={}", np.add(times, first)), ",")))
    assert agrees(found["measurements"]["c"]["energy"], 0.3)
    assert f"1 correlator on 40 configurations, with {len(times)} slices" in found["terminal"]


@pytest.mark.parametrize("line", ["# cfg t=0 t=2 ... t=30", "# t = 0, 2, 4, ...", heading("# t", "{}", range(0, T, 2))])
def test_a_comment_may_list_the_times(tmp_path, line):
    (data,) = load(saved(tmp_path, lines([row[:1] + row[1::2] for row in WIDE], line))).values()
    assert data.axes["t"] == list(range(0, T, 2))
    assert np.array_equal(data.values, PION[:, ::2])


def test_arrays_give_the_clean_table(tmp_path):
    np.save(tmp_path / "c.npy", PION)
    np.savez(tmp_path / "c.npz", c=PION + 1j * IMAGINARY, cfgs=CONFIGS, t=np.arange(T))
    with h5py.File(tmp_path / "c.h5", "w") as file:
        file["c"], file["mass"] = np.rec.fromarrays([PION, IMAGINARY], names="re,im"), 0.1
    with h5py.File(tmp_path / "each.h5", "w") as file:
        for config, *row in WIDE:
            file[f"{config}/c"] = row
    for name in ("c.npy", "c.npz", "c.h5", "each.h5"):
        assert np.array_equal(load(tmp_path / name)["c"].values.real, PION)
    assert load(tmp_path / "c.npz")["c"].axes["config"] == list(map(str, CONFIGS))

    np.save(tmp_path / "c.npy", np.stack([PION.T + KAON.T, PION.T - KAON.T]))
    with pytest.raises(Refusal, match=r"shape \(2, 32, 40\)(?s:.*)--columns"):
        load(tmp_path / "c.npy")
    assert load(tmp_path / "c.npy", columns="src,t,cfg")["c"].values == pytest.approx(PION)


def test_a_corr_of_pyerrors_keeps_its_streams_and_its_empty_slices(tmp_path):
    pe, idl = pyerrors(), [range(1, 26), range(10, 40, 2)]
    corr = pe.Corr([pe.Obs([c[:25], c[25:]], ["A|r0", "A|r1"], idl=idl) for c in PION.T[1:]], padding=[1, 0])
    pe.input.json.dump_dict_to_json({"pion": corr}, str(tmp_path / "c"))
    data = load(tmp_path / "c.json.gz")["pion"]
    assert data.values == pytest.approx(PION[:, 1:])
    assert (data.axes["config"][24:26], data.axes["t"][0]) == (["r0_25", "r1_10"], 1)
    assert agrees(analysed(tmp_path / "c.json.gz")["measurements"]["pion"]["energy"], 0.3)


def test_the_scales_of_an_openqcd_flow_file(tmp_path):
    rng, times, path = np.random.default_rng(0), np.arange(41) / 10, tmp_path / "flow.ms.dat"
    records, charges = [struct.pack("<iiid", 10, 40, 8, 0.01)], rng.normal(size=30)
    for n, charge in enumerate(charges):
        energy = 12**3 * 0.15 / np.maximum(times, 0.1)[:, None] * (1 + 0.01 * rng.normal(size=8))  # t^2 E = 0.15 t
        energy[:, [0, -1]] *= 5
        records += [
            struct.pack("<i", 8 * n + 80),
            np.array([2 * energy, energy, np.full((41, 8), charge / 8)]).tobytes(),
        ]
    path.write_bytes(b"".join(records))
    with pytest.raises(Refusal, match=r"openQCD flow file(?s:.*)--extent"):
        load(path)
    found = analysed(path, layout=Layout(extent=12, margin=1))["measurements"]
    assert agrees(found["E"]["t0"], 2)
    assert agrees(found["E"]["w0"], 2**0.5)
    assert found["Q"]["Q"]["value"] == pytest.approx(charges.mean())
    path.write_bytes(b"".join(records + records[-2:]))
    with pytest.raises(Refusal, match="measurement 31: trajectory 312 is a duplicate"):
        load(path, extent=12, margin=1)


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"\x45\x67\x89\xab\0\1", "a LIME file"),
        (pickle.dumps(PION), "a Python pickle"),
        (PION.tobytes(), "a binary file of another code"),
        ("0.5 0.2".encode("utf-16"), "UTF-16"),
        (b"\x89HDF\r\n\x1a\n", "not a whole HDF5 file"),
        (b'{"pion": [0.5]}', "not in pyerrors' JSON format"),
    ],
    ids=range(6),
)
def test_another_code_s_file_is_refused_as_what_it_is(tmp_path, content, what):
    (tmp_path / "c.dat").write_bytes(content)
    with pytest.raises(Refusal, match=what):
        lqcd_master.analyze(tmp_path / "c.dat", tmp_path / "out")
