"""Campaigns whose trials really run."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

import lqcd_master
from core_architecture.tune.record import CampaignFolder
from tests.cli.command import RUN_PY, contents, lqcd, succeed
from tests.cluster.slurm.site import CLUSTER, running_site, until
from tests.tune.made import record, tune

pytestmark = pytest.mark.slow


def share_in(run):
    c = lqcd_master.load(run)["pion"].values.real.reshape(5, -1).mean(axis=0)
    return abs(1 - c[2] ** 2 / c[3] / c[1])


def resumed_copy(name):
    folder = CampaignFolder(Path(shutil.copytree("c", name)))
    unscored = folder.read()
    unscored.verdict, unscored.fresh[0].state, unscored.fresh[0].seconds = None, "pending", 0.0
    folder.write(unscored)
    succeed("resume", name, "--non-interactive")
    return record(name)


def test_trials_share_their_propagators_and_the_winner_meets_a_fresh_source(tiny):
    request, vary = "pion: two-point of pion; momentum (0,0,{p})", {"p": {"choices": [0, 1]}}
    goal = {"minimise": "pion.excited_fraction"}
    ended = tune(tiny, request=request, configs="1:5", vary=vary, goal=goal, share=["propagators"])
    assert ended.code == 0
    assert "no candidate is left" in record()["stopped"]
    first, second = record()["trials"]
    assert [trial["result"]["value"] for trial in (first, second)] == pytest.approx(
        [share_in(f"c/trials/00{n}") for n in (1, 2)]
    )
    assert "load propagators" in Path("c/trials/002/request.txt").read_text()
    assert 0 < first["residual"] < 1e-8

    best = record()["best"]
    assert "point source at (2,2,2,4)" in Path("c", best["run"], "request.txt").read_text()
    assert best["result"]["value"] == pytest.approx(share_in(f"c/{best['run']}"))
    assert Path("c/report.html").read_text().count("data:image/png") == 2
    assert not Path("c/shared").exists()

    # A copy that was taken just before the last run was scored.
    seconds = record()["fresh"][0]["seconds"]
    assert resumed_copy("copy")["fresh"][0]["seconds"] == seconds > 0
    for log in Path("c/fresh").rglob("*.log"):
        log.unlink()
    assert resumed_copy("no logs")["best"] == best


@pytest.mark.slurm
def test_a_match_on_slurm_outlives_kill_9(tiny, monkeypatch):
    Path("site.yaml").write_text(yaml.safe_dump(CLUSTER | {"ranks_per_node": 1, "configs_per_task": 5}))
    campaign = {
        "request": "p: plaquette; links 1 stout step, rho {rho}",
        "vary": {"rho": {"from": 0.02, "to": 0.1}},
        "goal": {"match": "p.mean", "to": 0.9},
        "budget": {"trials": 2},
    }
    Path("campaign.yaml").write_text(yaml.safe_dump(campaign))
    options = "--ensemble", str(tiny), "--cluster=site.yaml", "--run-dir=c", "--non-interactive"
    with running_site(accounting=False) as site:
        for name, value in site.environment.items():
            monkeypatch.setenv(name, value)
        with subprocess.Popen([sys.executable, RUN_PY, "tune", "campaign.yaml", *options]) as process:
            until(lambda: process.poll() is not None or Path("c/trials/002/submissions/002/ending.json").exists())
            process.kill()
        submitted = site.submitted(), contents("c/trials/001/job")
        assert "not finished" in succeed("status", "c")
        assert lqcd("resume", "c", "--non-interactive").code == 0
        assert (site.submitted(), contents("c/trials/001/job")) == submitted
        assert len(site.submitted()) == 4

    # With the same correlations, the interpolation is that of each configuration's own plaquettes.
    low, high = (lqcd_master.load(f"c/trials/00{n}")["p"].values.real.ravel() for n in (1, 2))
    weight = (0.9 - low.mean()) / (high.mean() - low.mean())
    best = record()["best"]
    assert best["values"]["rho"] == pytest.approx(0.02 + 0.08 * weight, abs=1e-6)
    assert best["result"]["error"] == pytest.approx(np.std(low + weight * (high - low), ddof=1) / np.sqrt(5), rel=0.5)
