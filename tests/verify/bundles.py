"""Compiles plans into run folders, and runs them on the CPU engine."""

import json
import math
import subprocess

import pytest

from core_architecture import codegen, physics
from core_architecture.cpu import launch
from core_architecture.plan.job import Layout, describe_job
from core_architecture.runtime.gauge import write_ildg
from core_architecture.runtime.provenance import sealed
from core_architecture.store import RunFolder
from tests.verify import warm
from tests.verify.golden import ENSEMBLE


def make_run(folder, plan, ensemble=ENSEMBLE, grid=(1, 1, 1, 1), code=None):
    run = RunFolder(folder)
    run.save(plan, ensemble, {}, {})
    codegen.write_bundle(physics.compile_plan(plan, ensemble), run.job, Layout(grid=grid), code)
    return run


def launcher(ranks):
    if ranks == 1:
        return []
    return [*(launch.mpiexec() or pytest.skip("needs MPI")), "-n", str(ranks)]


def execute(run, *arguments, ranks=1, share_solves=False):
    if ranks == 1:
        status, output = warm.run(run.job / "main.py", *arguments, share_solves=share_solves)
        assert status == 0, output
        return
    command = [*launcher(ranks), *launch.command(run.job / "main.py", arguments, mpi=True)]
    done = subprocess.run(command, env=launch.environment(1), cwd=run.job, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr


def measure(run, links, grid=(1, 1, 1, 1)):
    """The plan as it stands, on these links: the path of the result file."""
    ensemble, folder = run.ensemble(), run.path / "x".join(map(str, grid))
    folder.mkdir()
    write_ildg(folder / "links.lime", links)
    job = describe_job(run.plan(), ensemble, Layout(grid=grid)) | {"gauge_file": "links.lime"}
    (folder / "job.json").write_text(json.dumps(sealed(job, "")))
    execute(run, "--job", folder / "job.json", "--results", folder, ranks=math.prod(grid))
    return next(folder.glob("*.h5"))
