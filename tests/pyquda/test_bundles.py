"""Every kind of measurement, through PyQUDA's own Python code, against the reference, as in a cluster's test job."""

import json
import subprocess
import sys

import pytest

from tests.cli.command import lqcd, succeed
from tests.pyquda.runs import with_multigrid
from tests.verify.golden import KAON, PION, PROTON, three, two

COULOMB = {"gauge_fixing": {"gauge": "coulomb"}}
APE = {"kind": "ape", "alpha": 0.5, "steps": 2, "directions": "spatial"}
BOOSTED = {"smearing": {"width": 1.2, "steps": 3, "boost": [0, 0, 1], "links": APE}}
STAPLES = {"paths": ["0", "+2z", "+z +x -z", "-t"], "links": {"kind": "hyp"}}
WALL = {"shape": "wall"}
MEASUREMENTS = {
    "amplitude": two(KAON, "sbar gt g5 W u", BOOSTED, momenta=[[0, 0, 1]], line=STAPLES),
    "smeared": two(KAON, KAON, BOOSTED, BOOSTED, momenta=[[0, 0, 1]]),
    "proton": two(PROTON),
    "conserved": three(PION, "ubar Vt u", 4),
    "decay": three("ubar g5 c", "sbar gt c", 4, "ubar g5 s", transfers=[[0, 1, 0]]),
    "wall": two(PION, PION, WALL, WALL, **COULOMB),
    "condition": {"kind": "gauge_condition", **COULOMB},
    "loop": {"kind": "wilson_loop", "R": [1, 3], "T": [2], "links": APE},
    "plaquette": {"kind": "plaquette", "planes": "temporal"},
    "polyakov": {"kind": "polyakov_loop"},
    "wilson": {"kind": "flow", "step": 0.02, "steps": 2, "at": [2]},
    "symanzik": {"kind": "flow", "action": "symanzik", "step": 0.02, "steps": 1, "at": [1]},
    "density": {"kind": "custom", "description": "|S|^2", "propagators": ["light"], "per_time_slice": True},
}
# It leaves another operator's field in QUDA, before the solves of `decay` and `wall`.
CUSTOM = """\
import numpy as np
from pyquda_utils import core
from runtime.slices import sum_over_ranks


def density(latt_info, gauge, propagators, x0):
    core.getClover(latt_info, 0.3, 1e-8, 100, 1.0, 2.0).loadGauge(gauge)
    local = (abs(propagators["light"].data) ** 2).sum(axis=(0, 2, 3, 4, 5, 6, 7, 8))
    return np.roll(sum_over_ranks(latt_info, local.get(), 0), -x0[3])[None]
"""


@pytest.fixture(scope="module")
def job(on_pyquda, tmp_path_factory):
    folder = tmp_path_factory.mktemp("all")
    plan = {"measurements": [{"name": name, **entry} for name, entry in MEASUREMENTS.items()]}
    (folder / "asked.yaml").write_text(json.dumps(plan))
    command = "--plan", folder / "asked.yaml", "--ensemble", "Q4x16", "--run-dir", folder / "run", "--non-interactive"
    assert "custom.py" in lqcd(*command, "--test").err
    (folder / "run/job/custom.py").write_text(CUSTOM)
    succeed(*command, "--test")
    return folder / "run/job"


@pytest.mark.xdist_group("pyquda-bundle")
@pytest.mark.parametrize("ranks", [1, 2, 4])
def test_each_kind_of_measurement_equals_the_reference(on_pyquda, job, tmp_path, ranks):
    description = with_multigrid(job / f"rehearsal/job.{ranks}.json")
    counts = on_pyquda(job / "main.py", "--job", description, "--results", tmp_path, ranks=ranks).printed("QUDA")

    command = [sys.executable, "-m", "runtime.compare", "rehearsal", tmp_path]
    compared = subprocess.run(command, cwd=job, capture_output=True, text=True)
    assert compared.returncode == 0, compared.stdout + compared.stderr
    expected = json.loads((job / "rehearsal/expected.json").read_text())
    assert set(expected["measurements"]) >= set(MEASUREMENTS) and expected["unverified"] == ["density"]
    assert counts["set-ups"] == 4  # three quarks on the file's links, and one in Coulomb gauge
    assert counts["not freed"] == 0
