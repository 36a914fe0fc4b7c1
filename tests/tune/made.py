"""Campaigns whose trials are compiled, and then scored by a formula in place of a run."""

import json
from pathlib import Path

import yaml

from core_architecture.tune.record import Result
from tests.cli.command import lqcd

MASS = "ensemble.masses.strange"
CAMPAIGN = {
    "version": 1,
    "request": "eta: mass of eta_s; Gaussian smearing of width {width} with 20 steps",
    "configs": "1:15",
    "vary": {MASS: {"from": 0.1, "to": 0.4}, "width": {"choices": [1.5]}},
    "goal": {"match": "eta.energy", "to": 0.95},
    "budget": {"trials": 8},
}


def score_by(monkeypatch, formula, error=0.01):
    """`formula(values, fresh)` gives a number for each goal, or None for a failure. Returns the trials as they run."""
    ran = []

    class Runs:
        def __init__(self, lab, record, driver):
            self.record = record

        def carry_out(self, batch, ended):
            for trial in batch:
                ran.append(trial.run)
                if (numbers := formula(trial.values, trial in self.record.fresh)) is None:
                    trial.fail("No plateau.")
                else:
                    trial.state, trial.results = "done", [Result(value=number, error=error) for number in numbers]
                ended(trial)

    monkeypatch.setattr("core_architecture.tune.flow.Runs", Runs)
    monkeypatch.setattr("core_architecture.tune.loop.write_report", lambda lab, record: None)
    monkeypatch.setattr("core_architecture.tune.scores.Scores.observable", lambda scores, goal: None)
    return ran


def tune(ensemble, *options, folder="c", **changes):
    Path("campaign.yaml").write_text(yaml.safe_dump(CAMPAIGN | {"ensemble": str(ensemble)} | changes, sort_keys=False))
    return lqcd("tune", "campaign.yaml", "--run-dir", folder, "--non-interactive", *options)


def record(folder="c"):
    return json.loads(Path(folder, "tune.json").read_text())
