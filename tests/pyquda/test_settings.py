"""QUDA's tune cache, and the multigrid's levels."""

import json
import os
import subprocess
import time

import pytest
import yaml

from core_architecture.paths import DATA
from tests.cli.command import succeed


def for_gpus(folder, *options):
    """Renders a run on a lattice that is never read."""
    request = "--task", "Calculate the pion two-point correlator", "--ensemble", "C32P29", "--configs", "100"
    where = "--cluster", "nvidia", "--run-dir", folder, "--non-interactive", "--stop-after", "code"
    return succeed(*request, *where, *options)


@pytest.mark.parametrize(("age", "stays"), [(30, True), (3600, False)])
def test_a_tune_cache_lock_is_removed_only_if_stale(tmp_path, age, stays):
    cache = tmp_path / "my cache"
    for_gpus(
        tmp_path / "run", "--set", f"cluster.environment={{QUDA_RESOURCE_PATH: {cache}}}", "--set", "cluster.modules=[]"
    )
    cache.mkdir()
    for name in ("tunecache.lock", "tunecache.tsv"):
        (cache / name).touch()
        os.utime(cache / name, (time.time() - age,) * 2)
    srun = tmp_path / "srun"
    srun.write_text('#!/bin/sh\nls "$QUDA_RESOURCE_PATH"\n')
    srun.chmod(0o755)
    variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path), "SLURM_ARRAY_TASK_ID": "0"}
    seen = subprocess.check_output(["bash", "production.sh"], cwd=tmp_path / "run/job", env=variables, text=True)
    assert "tunecache.tsv" in seen
    assert ("tunecache.lock" in seen) == stays


def test_no_preset_has_a_third_block():
    presets = yaml.safe_load((DATA / "configs/ensemble_presets.yaml").read_text())["ensembles"]
    assert {len(preset["multigrid"]) for preset in presets.values() if "multigrid" in preset} == {2}


def test_a_third_block_of_the_users_is_kept_and_named_and_can_be_dropped_with_no_new_digest(tmp_path):
    said = for_gpus(tmp_path, "--set", "ensemble.multigrid=[[4, 4, 4, 4], [2, 2, 2, 2], [4, 4, 4, 4]]")
    before = json.loads((tmp_path / "job/job.json").read_text())
    assert len(before["quarks"]["light"]["multigrid"]) == 3
    mend = "ensemble.multigrid=[[4,4,4,4],[2,2,2,2]]"
    assert mend in said

    said = for_gpus(tmp_path, "--set", mend)
    after = json.loads((tmp_path / "job/job.json").read_text())
    assert after["quarks"]["light"]["multigrid"] == [[4, 4, 4, 4], [2, 2, 2, 2]] and mend not in said
    assert [after[key] for key in ("digest", "measurements")] == [before[key] for key in ("digest", "measurements")]
