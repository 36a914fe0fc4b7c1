import csv
import json
import re
from contextlib import contextmanager

import h5py
import numpy as np
import pytest

from core_architecture.analysis import analyze, load
from core_architecture.errors import Refusal
from core_architecture.plan.job import Layout, describe_job
from core_architecture.runtime.stamp import gauge_state, write_stamp
from core_architecture.store.done import standing
from tests.analysis.made import T, agrees, analysed, cosh, make_run, noisy, two_point, write_table

MARKUP = '<script>alert("x")</script> [bold]$\\frac{a$ {{ 7 * 7 }}'


@pytest.fixture
def run(tmp_path):
    return make_run(tmp_path, (two_point("pion"), noisy(cosh(0.3), size=40)), request=MARKUP, configs="100:590:10")


@contextmanager
def rewriting(run, config):
    """As if a job had written it so."""
    with h5py.File(run.result_path(config), "r+") as file:
        yield file
    write_stamp(run.result_path(config), json.loads(run.job_file.read_text()), None)


def test_a_part_finished_run_says_what_is_missing(run):
    run.result_path("150").unlink()
    found = analysed(run.path)
    assert "11 of 50 configurations are missing: 150, 500" in found["terminal"]
    assert found["measurements"]["pion"]["configurations"] == 39
    assert agrees(found["measurements"]["pion"]["energy"], 0.3)


@pytest.mark.parametrize(
    ("change", "code", "reason"),
    [
        ({"gauge_file": "other/{cfg}.lime"}, "", "gauge file has changed"),
        ({"digest": "0" * 32}, "", "earlier plan"),
        ({}, "edited 0", "not passed the rehearsal"),
    ],
)
def test_a_file_that_is_not_done_is_named_and_left_out(tmp_path, change, code, reason):
    for config in "123":
        (tmp_path / config).touch()
    run = make_run(
        tmp_path, (two_point("pion"), cosh(0.3) * np.array([[1], [3], [1]])), gauge_file=f"{tmp_path}/{{cfg}}"
    )
    job = json.loads(run.job_file.read_text())
    write_stamp(run.result_path("2"), job | change, gauge_state(job, "2"), code)
    assert list(standing(run).todo) == ["2"]
    found = analysed(run.path)
    assert re.search(rf"Left out .*{reason}.*: made\.2\.h5\.", found["terminal"])
    assert found["measurements"]["pion"]["configurations"] == 2
    with pytest.warns(UserWarning, match=r"made\.2\.h5"):
        assert load(run.path)["pion"].values.real.mean(axis=0).ravel() == pytest.approx(cosh(0.3))


def test_results_of_an_earlier_custom_step_are_refused(tmp_path):
    for config in "12":
        (tmp_path / config).touch()
    step = {"name": "one", "kind": "custom", "description": "1"}
    run = make_run(tmp_path, (step, np.ones(2)), gauge_file=f"{tmp_path}/{{cfg}}")
    job = describe_job(run.plan(), run.ensemble(), Layout(), "def one(step):\n    return 3\n")
    (run.job / "job.json").write_text(json.dumps(job))
    with pytest.raises(Refusal, match=r"no results yet.*custom\.py.*made\.1\.h5, made\.2\.h5"):
        analyze(run.path)


def test_one_configuration_shows_its_raw_numbers(tmp_path):
    found = analysed(make_run(tmp_path, (two_point("pion"), cosh(0.3)[None])).path)
    assert re.search(rf"\n 2 +{cosh(0.3)[2]:.10g} +0.3 ", found["terminal"])
    assert "energy" not in found["measurements"]["pion"]
    assert (tmp_path / "analysis" / "effective_masses.png").read_bytes().startswith(b"\x89PNG")


def test_sources_are_averaged_before_errors_are_taken(tmp_path):
    values, many = noisy(cosh(0.3), size=40), two_point("many")
    many["source"]["positions"] = {"grid": [1, 1, 1, 4]}
    spread = values[:, None] * np.array([0.5, 1.5, 0.8, 1.2])[:, None]
    found = analysed(make_run(tmp_path, (two_point("one"), values), (many, spread)).path)["measurements"]
    assert found["many"]["energy"] == pytest.approx(found["one"]["energy"])


def test_an_exceptional_configuration_is_named_and_kept(run):
    with rewriting(run, "200") as file:
        file["pion/corr"][...] *= 3
    found = analysed(run.path)
    assert found["measurements"]["pion"]["exceptional"] == ["200"]
    assert found["measurements"]["pion"]["configurations"] == 40
    assert "Exceptional configurations, kept in every number: 200" in found["terminal"]


def test_slices_that_the_solver_distrusts_are_left_out(run):
    with rewriting(run, "200") as file:
        file["pion"].attrs["untrusted_slices"] = np.abs(np.arange(T)[None] - 16) < 3
        file["pion/corr"][..., 14:19] = 5
    found = analysed(run.path)
    assert "at the times 14, 15, 16, 17, 18. They are left out" in found["terminal"]
    assert agrees(found["measurements"]["pion"]["energy"], 0.3)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda group: group.attrs.create("fingerprint", "0" * 32),
            "made.200.h5 holds `pion` with another fingerprint",
        ),
        (lambda group: group["corr"].write_direct(np.full((1, 1, 1, T), np.nan + 0j)), "made.200.h5: `pion` holds NaN"),
        (lambda group: group.pop("corr"), "made.200.h5 is not a whole result file"),
        (lambda group: group.file.attrs.create("format_version", 99), "made.200.h5 was written by a newer release"),
    ],
)
def test_a_bad_result_file_is_named(run, damage, cause):
    with rewriting(run, "200") as file:
        damage(file["pion"])
    with pytest.raises(Refusal, match=cause):
        analyze(run.path)


def test_empty_files_and_folders_are_refused(run):
    run.result_path("200").write_bytes(b"")
    with pytest.raises(Refusal, match=r"made\.200\.h5 is damaged"):
        analyze(run.path)
    for path in run.results.iterdir():
        path.unlink()
    with pytest.raises(Refusal, match="holds no results yet"):
        analyze(run.path)


def test_an_edited_plan_does_not_describe_old_results(run):
    run.plan_file.write_text(run.plan_file.read_text().replace("dbar g5 u", "dbar gt g5 u", 1))
    with pytest.raises(Refusal, match=r"another fingerprint than .*plan\.yaml"):
        analyze(run.path)


def test_the_report_stands_alone_and_keeps_markup_as_text(run):
    (run.path / "rehearsal.md").write_text("The rehearsal passed. <b>")
    report = (analyze(run.path).folder / "report.html").read_text()
    assert "<script" not in report
    for text in ("&lt;script&gt;", "{{ 7 * 7 }}", "The rehearsal passed. &lt;b&gt;", "dbar g5 u", "16 x 16 x 16 x 32"):
        assert text in report
    assert set(re.findall(r'(?:src|href)="(.{5})', report)) == {"data:"}


def test_a_name_stays_text_everywhere(tmp_path):
    names = ["@SUM(A1)", "<i>$\\frac{π$", "+cmd\x1bc"]
    path = tmp_path / "[bold]=1+1.txt"
    path.write_text("".join(write_table(path, noisy(cosh(0.3), 40), name).read_text() for name in names))
    found = analysed(path)
    assert list(found["measurements"]) == names
    assert "[bold]=1+1.txt" in found["terminal"]
    assert "\x1b" not in found["terminal"]
    assert "<i>" not in (tmp_path / "out" / "report.html").read_text()
    for table in ("results.csv", "curves.csv"):
        with (tmp_path / "out" / table).open(encoding="utf-8") as stream:
            assert {row[0] for row in csv.reader(stream)} >= {f"'{names[0]}", names[1], f"'{names[2]}"}


def test_load_gives_labelled_arrays_and_pyerrors_objects(tmp_path):
    values = noisy(np.array([cosh(0.3), cosh(0.5)]), size=20)
    run = make_run(tmp_path, (two_point("pion", momenta=[[0, 0, 0], [0, 0, 1]]), values), configs="10:200:10")
    pion = load(run.path)["pion"]
    assert list(pion.axes) == ["config", "source", "sink_operator", "p", "t"]
    assert pion.select(config=30, p=[0, 0, 1]).values.ravel() == pytest.approx(values[2, 1])
    corr = pion.select(p=(0, 0, 1)).corr()
    assert corr[4].value == pytest.approx(values[:, 1, 4].mean())
    assert corr[4].idl == {"made": range(10, 201, 10)}
    with pytest.raises(Refusal, match="many correlators, along p"):
        pion.corr()


def test_of_many_measurements_those_that_answer_a_question_are_plotted(tmp_path, undrawn, monkeypatch):
    monkeypatch.setattr("core_architecture.analysis.output.MAX_PLOTTED", 1)
    lines = two_point("plain"), two_point("asked", quantities=["mass"]), two_point("late", quantities=["mass"])
    run = make_run(tmp_path, *((line, noisy(cosh(0.3), 30)) for line in lines))
    report = (analyze(run.path).folder / "report.html").read_text()
    assert (report.count("<img"), report.count("more plots are in curves.csv")) == (1, 2)
