"""A run grows, also after its first gauge files have been purged."""

import json
from pathlib import Path

import numpy as np
import pytest
import yaml

import lqcd_master
from tests.cli.command import contents, lqcd
from tests.released.fields import write_fields
from tests.store.runs import ENSEMBLE, QUICK, plan, solves, status


def request(run, configs, **growth):
    """A new one, whose gauge files are in the present folder."""
    Path("tiny.yaml").write_text(ENSEMBLE)
    Path("plan.yaml").write_text(yaml.safe_dump(plan(**growth)))
    return lqcd("--plan", "plan.yaml", "--ensemble", "tiny.yaml", "--configs", configs, "--run-dir", run.path, *QUICK)


def test_a_t_seq_is_added_where_there_are_gauge_files_and_the_rest_stays(run):
    old, files = lqcd_master.load(run.path), contents(run.results)
    write_fields(".", [4, 5])
    ended = request(run, "5", t_seq=[2, 3], sources=2)
    assert ended.code == 0, ended.err
    assert "The gauge files of 1, 2, 3 are gone" in ended.out + ended.err
    assert solves(run) == (1 + 1) + 3 * (1 + 2)  # only the source that was finished is spared a sink
    now = status(run)
    assert (now["complete"], now["counts"]["done"], now["counts"]["purged"]) == (True, 2, 3)
    assert all(run.result_path(config).read_bytes() == files[f"tiny.{config}.h5"] for config in "123")

    with pytest.warns(UserWarning, match="has fewer sources or t_seq on 1, 2, 3"):
        data = lqcd_master.load(run.path)
    charge, pion = data["charge"].values, data["pion"].values
    assert np.array_equal(charge[:4, :1, 1:], old["charge"].values)
    assert np.array_equal(pion[:4, :1], old["pion"].values)
    assert np.isnan(charge[:3, 1]).all() and np.isnan(charge[:3, :, 0]).all()
    steps = (charge[3:, ..., 0] - charge[3:, ..., -1]).reshape(2, 2, 2)
    np.testing.assert_allclose(steps / pion[3:, :, 0, 0, 2:4], 1, rtol=1e-8)  # the Ward identity

    found = json.loads((lqcd_master.analyze(run.path) / "analysis.json").read_text())["measurements"]
    assert {name: one["configurations"] for name, one in found.items()} == {
        "pion": 5,
        "charge": 2,
        "charge.all_configs": 5,
    }


def test_results_stay_done_when_the_run_moves_on_to_other_gauge_files(run):
    write_fields(".", [5])
    assert request(run, "5", t_seq=[3], sources=1).code == 0
    assert (solves(run), status(run)["counts"]["done"]) == (2, 5)
    assert lqcd_master.load(run.path)["charge"].axes["config"] == list("12345")


def test_growth_with_no_gauge_file_at_all_is_refused_and_the_results_still_load(run):
    ended = request(run, "1:4", t_seq=[3], sources=2)
    assert ended.code == 2 and "gauge file is missing for 4 of 4" in ended.err
    with pytest.warns(UserWarning, match="fewer sources"):
        assert np.isfinite(lqcd_master.load(run.path)["pion"].values[:, 0]).all()


def test_a_finished_t_seq_cannot_be_dropped(run):
    before = contents(run.path)
    ended = request(run, "1:4", t_seq=[2], sources=1)
    assert ended.code == 2 and "`charge` at t_seq 3, which this plan lacks" in ended.err
    assert contents(run.path) == before
