"""From a request in words to fitted numbers."""

import json

import pytest

from core_architecture.plan.documents import dump_yaml
from tests.cli.command import succeed
from tests.cluster.runs import tiny_ensemble

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_rank")]


def answered(folder, request, *more):
    options = "--planner", "builtin", "--non-interactive", "--run-dir", folder
    shown = succeed("--task", request, *options, *more)
    return json.loads((folder / "analysis" / "analysis.json").read_text()), shown


def test_the_pion_is_lighter_than_the_rho_and_the_rho_than_the_proton(tmp_path):
    found, shown = answered(
        tmp_path / "run", "Calculate the pion, rho and proton two-point correlators", "--ensemble", "demo"
    )
    differences = {entry["channel"]: entry for entry in found["differences"]}
    for pair in ("rho - pion", "proton - rho"):
        assert differences[pair]["value"] > 3 * differences[pair]["error"] > 0
        assert pair in shown


def test_the_conserved_charge_is_one(tmp_path):
    (ensemble := tmp_path / "tiny.yaml").write_text(dump_yaml(tiny_ensemble(tmp_path, "1:3")))
    request = "Compute the conserved charge of the pion with the sink at t_seq = 3"
    for configs in ("1", "1:3"):
        found, shown = answered(tmp_path / "run", request, "--ensemble", ensemble, "--configs", configs)
        charge = next(iter(found["measurements"].values()))["bare_charge"]
        assert charge == {"value": pytest.approx(1, abs=1e-8), "error": pytest.approx(0, abs=1e-8)}
        assert "no variance to fit" in shown
