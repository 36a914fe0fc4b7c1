"""What users stored with 4582add opens, counts as done, verifies, analyses and grows."""

import json

import h5py
import numpy as np
import pytest
import yaml

import lqcd_master
from core_architecture.plan.job import Layout, describe_job
from core_architecture.runtime.provenance import code_digest, read_code, sealed
from tests.cli.command import contents, succeed
from tests.released.fields import write_fields
from tests.store.runs import solves

QUICK = "--non-interactive", "--set", "workflow.analyze=false", "--set", "workflow.sandbox.allow_unsandboxed=true"
HERE = "--set", "ensemble.gauge_file=tiny_{cfg}.lime"


def edit_plan(run, change):
    plan = yaml.safe_load(run.plan_file.read_text())
    change(plan["measurements"])
    run.plan_file.write_text(yaml.safe_dump(plan))


@pytest.mark.parametrize("name", ["finished", "partial", "custom", "slurm"])
def test_no_digest_of_the_job_has_changed(released, name):
    run = released(name)
    stored, plan, code = json.loads((run.job / "job.json").read_text()), run.plan(), run.custom_code()
    layout = Layout(tuple(stored["grid"]), stored["mrhs"], stored["contractions"])
    today = json.loads(json.dumps(sealed(describe_job(plan, run.ensemble(), layout, code), code)))
    for m in plan.measurements:
        assert today["measurements"][m.name]["fingerprint"] == stored["measurements"][m.name]["fingerprint"]
    assert (today["digest"], today["seal"]) == (stored["digest"], stored["seal"])
    assert json.loads((run.path / "verdicts.json").read_text()) == {code_digest(read_code(run.job)): True}


@pytest.mark.parametrize("name", ["finished", "custom"])
def test_a_finished_run_is_done_and_resume_changes_nothing(released, name):
    run = released(name)
    before = contents(run.path)
    assert json.loads(succeed("status", run.path, "--json"))["complete"]
    succeed("resume", run.path, "--set", "workflow.analyze=false", "--set", "workflow.sandbox.allow_unsandboxed=true")
    assert contents(run.path) == before  # so progress.yaml still holds: else it would have asked for consent


def test_load_gives_the_stored_numbers(released):
    run = released("finished")
    data = lqcd_master.load(run.path)
    with h5py.File(run.result_path("4")) as file:
        assert list(data) == list(file)
        for name, group in file.items():
            assert np.array_equal(data[name].select(config=4).values, group["corr"][()])


def test_the_analysis_finds_the_stored_means(released):
    run = released("finished")
    stored = json.loads((run.path / "analysis/analysis.json").read_text())["measurements"]
    succeed("analyze", run.path, "--out", "again")
    found = json.loads((run.path.parent / "again/analysis.json").read_text())["measurements"]
    assert list(found) == list(stored)
    for name in ("plaquette", "polyakov", "loops"):
        values = [[entry["value"] for entry in one[name]["results"]] for one in (found, stored)]
        assert values[1] and values[0] == pytest.approx(values[1], rel=1e-9)


@pytest.mark.parametrize("name", ["finished", "custom"])
def test_the_released_job_verifies_as_it_stands(released, name):
    run = released(name)
    code = read_code(run.job)
    assert "lattice passed" in succeed("verify", run.path, *QUICK[:1], *QUICK[3:])
    assert read_code(run.job) == code
    assert json.loads(succeed("status", run.path, "--json"))["complete"]


def test_a_part_finished_run_gains_a_source_and_a_t_seq_and_keeps_its_pieces(released):
    run = released("partial")
    assert json.loads(succeed("status", run.path, "--json"))["counts"]["done"] == 1
    old = lqcd_master.load(run.path)

    def grow(measurements):
        measurements[0]["source"]["positions"].append([3, 0, 1, 1])
        measurements[1]["t_seq"] = [2, 3, 4]

    edit_plan(run, grow)
    write_fields(".", [1, 2])
    succeed("resume", run.path, *HERE, *QUICK)
    # The new source, twice. Three finished sources, each with the new sink. The one that was left, with all three.
    assert solves(run) == 2 * 1 + 3 * (1 + 1) + (1 + 3)
    data = lqcd_master.load(run.path)
    assert np.array_equal(data["proton"].values[:1, :2], old["proton"].values)
    assert np.array_equal(data["charge"].values[:1, ::2], old["charge"].values)
    assert_ward_identity(data)


def assert_ward_identity(data):
    """The conserved current counts the proton's two u quarks, at each t_seq."""
    for t_seq in data["charge"].axes["t_seq"]:
        three = data["charge"].select(t_seq=t_seq).values.reshape(-1, 8)
        two = data["proton"].select(t=t_seq).values[:, :2].mean(axis=1).ravel()
        np.testing.assert_allclose((three[:, 0] - three[:, -1]) / two, 2, rtol=1e-7)


def test_a_custom_run_gains_a_configuration_and_a_measurement(released):
    run = released("custom")
    old, step = lqcd_master.load(run.path), run.custom_code()
    edit_plan(run, lambda measurements: measurements.append({"name": "p", "kind": "plaquette"}))
    write_fields(".", [1, 2])
    succeed("resume", run.path, "--configs", "2", *HERE, *QUICK)
    data = lqcd_master.load(run.path)
    assert (solves(run), run.custom_code(), data["p"].axes["config"]) == (1, step, ["1", "2"])
    assert np.array_equal(data["density"].values[:1], old["density"].values)
    np.testing.assert_allclose(data["density"].values.ravel(), abs(data["pion"].values.ravel()), rtol=1e-9)
