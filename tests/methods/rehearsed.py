"""One compiled job for a group of methods: rehearsed, run through PyQUDA's own Python code, and spoilt."""

import json
import shutil
import subprocess
import sys

from core_architecture import verify
from core_architecture.executor import static
from core_architecture.plan.request import read_request
from core_architecture.runtime.compare import compare
from tests.pyquda.runs import with_multigrid
from tests.verify import warm
from tests.verify.bundles import make_run


def rehearsed(folder, request, **options):
    run = make_run(folder, read_request(request), **options)
    assert not static.check_bundle(run.job)
    report = verify.rehearse(run)
    assert report.passed and not report.unverified, report.text()
    return run


def spoilt_by(fault, run, folder):
    """The measurements that no longer agree with the rehearsal's reference."""
    job = shutil.copytree(run.job, folder / "job")
    fault.plant(job, fault.pattern)
    status, output = warm.run(job / "main.py", "--job", "rehearsal/job.1.json", "--results", folder, share_solves=True)
    assert status == 0, output
    expected = json.loads((job / "rehearsal/expected.json").read_text())
    path = folder / expected["file"]
    return {name for name, numbers in expected["measurements"].items() if compare({name: numbers}, path)[1]}


def assert_pyquda_agrees(on_pyquda, run, folder, ranks):
    description = with_multigrid(run.job / f"rehearsal/job.{ranks}.json")
    counts = on_pyquda(run.job / "main.py", "--job", description, "--results", folder, ranks=ranks).printed("QUDA")
    command = [sys.executable, "-m", "runtime.compare", "rehearsal", folder]
    compared = subprocess.run(command, cwd=run.job, capture_output=True, text=True)
    assert compared.returncode == 0, compared.stdout + compared.stderr
    return counts
