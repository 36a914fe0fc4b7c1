"""The noise is the same on every grid, and each hit is a unit of work."""

import json
import subprocess

import numpy as np
import pytest

from core_architecture.codegen.bundle import runtime_code
from core_architecture.cpu import launch
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.request import read_request
from core_architecture.runtime.provenance import sealed
from core_architecture.verify.reference.noise import entries
from tests.codegen.bundles import stored, tiny_ensemble
from tests.verify import warm
from tests.verify.bundles import launcher

MAIN = """
import numpy as np
from pyquda_utils import core

from runtime.job import Job
from runtime.noise import volume_noise
from runtime.slices import sum_over_ranks

job = Job(__file__)
core.init(job.grid, job.dims, backend="cupy")
latt_info = core.LatticeInfo(job.dims, job.t_boundary, 1.0)
loop = job["loop"]


def measure(gauge):
    x, y, z, _ = latt_info.coordinate()
    for _ in job.sources(loop):
        eta = volume_noise(latt_info, job.noise(loop.noise_order, loop.noise_seed)).data.get()
        weights = (x + 5 * y + 25 * z)[..., None, None] + np.arange(12).reshape(4, 3) / 7
        loop.add(sum_over_ranks(latt_info, (weights * eta).sum(axis=(0, 2, 3, 4, 5, 6)), 0))


job.run(latt_info, measure)
"""


def write(folder, clauses, grid=(1, 1, 1, 1)):
    """The sums that the job must store, as [hit, t]."""
    plan, ensemble = read_request(f"loop: quark loop of sbar s; seed 5; {clauses}"), tiny_ensemble(folder)
    job = sealed(describe_job(plan, ensemble, Layout(grid=grid)), "")
    for name, text in (runtime_code() | {"main.py": MAIN, "job.json": json.dumps(job)}).items():
        (folder / "job" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "job" / name).write_text(text)
    noise = plan["loop"].noise
    z, y, x = np.indices(ensemble.dims[2::-1])
    weights = (x + 5 * y + 25 * z)[..., None, None] + np.arange(12).reshape(4, 3) / 7
    return np.array([np.tensordot(entries(noise, "1", hit, ensemble.dims), weights, 5) for hit in range(noise.hits)])


def test_finished_hits_are_kept_whether_or_not_they_were_averaged(tmp_path):
    def measured(*arguments, expect=0):
        status, log = warm.run(tmp_path / "job/main.py", *arguments)
        assert status == expect, log
        return log.count("true residual")

    write(tmp_path, "Z3 volume noise; 2 hits")
    assert [measured("--max-sources", 1), measured(), measured()] == [1, 1, 0]
    right = write(tmp_path, "Z3 volume noise; 3 hits; averaged over hits")
    assert measured() == 1
    np.testing.assert_allclose(stored(tmp_path)["loop"].corr.ravel(), right.mean(axis=0))
    right = write(tmp_path, "Z3 volume noise; 5 hits")
    assert measured() == 2
    assert stored(tmp_path)["loop"].axes["hit"] == [0, 1, 2, 3, 4]
    np.testing.assert_allclose(stored(tmp_path)["loop"].corr.reshape(5, -1), right)
    write(tmp_path, "Z3 volume noise; 4 hits")
    assert measured(expect=1) == 0


@pytest.mark.slow
def test_each_rank_makes_its_own_part(tmp_path):
    right = write(tmp_path, "U(1) volume noise", grid=(2, 1, 2, 1))
    command = [*launcher(4), *launch.command(tmp_path / "job/main.py", (), mpi=True)]
    subprocess.run(command, env=launch.environment(1), check=True, timeout=600)
    np.testing.assert_allclose(stored(tmp_path)["loop"].corr.reshape(1, -1), right)
