import os
from pathlib import Path

import numpy as np
import pytest

from core_architecture.analysis import analyze, load
from core_architecture.errors import Refusal
from tests.analysis.made import agrees, analysed, cosh, noisy, t, write_table

ROWS = [[0.5, -0.25, 1.5e-3], [0.75, 0.125, 2e-3]]


@pytest.mark.skipif(not os.environ.get("LQCD_PUBLIC_FILES"), reason="LQCD_PUBLIC_FILES is not set")
def test_the_published_eta_s(tmp_path):
    (finding,) = analyze(Path(os.environ["LQCD_PUBLIC_FILES"], "answers", "etas.data"), tmp_path).findings
    energy = finding.headline["energy"].estimate
    assert abs(energy.value - 0.41620) < 0.00012
    assert 0.7 * 0.00012 < energy.error < 2 * 0.00012
    assert not finding.exceptional


@pytest.mark.parametrize(
    ("mean", "said"),
    [
        (cosh(0.3) + cosh(0.9), "look periodic, C"),
        (-1e-200 * (cosh(0.3) + cosh(0.9)), "look periodic, C"),
        (cosh(0.3, -1), "look antiperiodic"),
        ((cosh(0.3) + cosh(0.9))[:17], "already folded"),
        (np.exp(-0.3 * t) + np.exp(-0.9 * t), "look open"),
        (np.exp(-0.3 * t) - np.exp(-0.9 * (32 - t)), "look open"),
    ],
)
@pytest.mark.usefixtures("undrawn")
def test_the_boundary_is_told_from_the_data(tmp_path, mean, said):
    found = analysed(write_table(tmp_path / "c.txt", noisy(mean)))
    assert said in found["terminal"]
    assert agrees(found["measurements"]["c"]["energy"], 0.3)


@pytest.mark.parametrize(("slices", "seed"), [(17, 0), (17, 1), (17, 2), (17, 3), (13, 0), (13, 1)])
@pytest.mark.usefixtures("undrawn")
def test_a_doubtful_boundary_gives_the_right_energy_or_asks(tmp_path, slices, seed):
    values = noisy((cosh(0.2) + np.exp(-0.8 * t))[:slices], size=50, width=0.3, seed=seed)
    found = analysed(write_table(tmp_path / "c.txt", values))
    if energy := found["measurements"]["c"].get("energy"):
        assert agrees(energy, 0.2, 0.2)
    else:
        assert "ass --boundary" in found["terminal"]


@pytest.mark.usefixtures("undrawn")
def test_the_flag_settles_a_doubtful_boundary(tmp_path):
    path = write_table(tmp_path / "c.txt", noisy(cosh(0.2)[:17], size=40, width=1.0))
    assert "energy" not in (found := analysed(path))["measurements"]["c"]
    assert "Pass --boundary open or --boundary folded" in found["terminal"]
    assert agrees(analysed(path, boundary="folded")["measurements"]["c"]["energy"], 0.2, 0.3)


def test_a_flag_overrides_the_boundary(tmp_path):
    path = write_table(tmp_path / "c.txt", noisy(np.exp(-0.3 * t)))
    assert "As asked, the data are taken as periodic" in analysed(path, boundary="Periodic")["terminal"]
    with pytest.raises(Refusal, match="Did you mean `periodic`"):
        analyze(path, boundary="periodc")


@pytest.mark.parametrize(
    ("values", "said"),
    [
        (noisy(cosh(0.3), size=1), "One configuration gives no error"),
        (noisy(cosh(0.3), size=3), "too few for an error"),
        (noisy(cosh(0.3), size=8), "too few for a covariance matrix"),
        (noisy(np.ones(32)) - 1, "zero within errors"),
        (np.zeros((30, 32)), "zero within errors"),
        (noisy(np.ones(32)), "does not fall"),
        (noisy((t + 1.0) ** -3), "no plateau"),
        (noisy(np.exp(-0.02 * t**2)), "no plateau"),
        (noisy(np.exp(-0.3 * t) * np.cos(t)), "no plateau"),
        (np.tile(cosh(0.3), (30, 1)), "no variance"),
        (noisy(np.array([0.5])), "three time slices"),
    ],
)
def test_no_number_without_support(tmp_path, values, said):
    found = analysed(write_table(tmp_path / "c.txt", values, "c"))
    assert said in found["terminal"]
    assert "energy" not in found["measurements"]["c"]
    assert not found["measurements"]["c"]["results"]
    assert "<img" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "c 0.5 -0.25 0.0015\nc 0.75 0.125 0.002",
        "\ufeff# a comment\r\n\r\nc = [0.5, -0.25, 1.5e-3]\r\nc = [0.75, 0.125, 2E-3]  # another\r\n",
        "Run 7 of the pion\nt0,t1,t2\n0.5,-0.25,0.0015,\n0.75,0.125,0.002,\n",
        "0,5;-0,25;0,0015\n0,75;0,125;0,002\n;;\n",
        "cfg\t0\t1\t2\n100\t0.5\t\u22120.25\t1.5D-3\n150\t0.75\t0.125\t2.0d-3\n",
        '"0.5","-0.25","0.0015"\n"0.75","0.125","0.002"\n',
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (tmp_path / "c.txt").write_bytes(text.encode())
    assert load(tmp_path / "c.txt")["c"].values.tolist() == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "c.txt holds no samples"),
        ("# only this\n\n", "c.txt holds no samples"),
        ("c .1 .2 .3\n\nc .1 .2\nc .1 .2 .3\n", "c.txt, line 3: 2 numbers, where line 1 has 3"),
        ("c .1 .2\nc .1 .2 .3\nc .1 .2 .3\n", "c.txt, line 1: 2 numbers"),
        ("c .1 .2 .3\nc .1 NaN .3\n", "c.txt, line 2: `NaN` is not a finite number"),
        ("inf .2 .3\n.1 .2 .3\n", "c.txt, line 1: `inf` is not a finite number"),
        ("c .1 .2 .3\nc .1 .2 n/a\n", "c.txt, line 2: `n/a` is not a number"),
        (".1 .2 .3\nNA .2 .3\n", "c.txt, line 2: `NA` is not a number"),
        ("0.1,0.2\n#DIV/0!,0.2\n", "c.txt, line 2: `#DIV/0!` is not a number"),
        ("0.1,0.2,0.3\n0.1,,0.3\n", "c.txt, line 2: a value is missing"),
        ("0,1 0,2 0,3\n", "c.txt, line 1: commas stand inside numbers"),
        ("c [[1, 2], [3, 4]]\n", "c.txt, line 1: a sample with more than one axis"),
        ("1 0 .5 .4 .3\n1 1 .2 .1 .1\n2 0 .6 .4 .2\n2 1 .3 .2 .1\n", "c.txt: column 1 repeats whole numbers"),
        ("c .1 \udcff\n", "c.txt is not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_by_line(tmp_path, text, cause):
    (tmp_path / "c.txt").write_bytes(text.encode(errors="surrogateescape"))
    with pytest.raises(Refusal, match=cause):
        analyze(tmp_path / "c.txt", tmp_path / "out")
    assert not (tmp_path / "out").exists()
