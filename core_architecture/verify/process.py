"""One run of a bundle on the CPU engine, in a scratch folder."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from core_architecture.cpu import launch
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.model import Plan
from core_architecture.runtime.provenance import sealed
from core_architecture.runtime.stamp import result_path

Wrap = Callable[[list[str], Path], list[str]]

SECONDS = 3600.0  # for one rank
_LOG_LINES = 20


def tiny_job(
    plan: Plan, ensemble: Ensemble, layout: Layout, custom_code: str, split: list[int], configs: list[str]
) -> dict[str, Any]:
    """job.json, on two ranks in each direction of `split`."""
    x, y, z, t = (2 if mu in split else 1 for mu in range(4))
    layout = replace(layout, grid=(x, y, z, t), multigrid=False)
    # The transformed field is in no fixed gauge, whatever the ensemble's files are.
    job = describe_job(plan, ensemble, layout, custom_code) | {"configs": configs, "gauge_fixed": None}
    return sealed(job | {"rehearsal": True}, custom_code)


class Process:
    def __init__(self, child: subprocess.Popen[bytes], folder: Path, job: dict[str, Any]) -> None:
        self._child, self._folder, self._job = child, folder, job
        self._began = time.monotonic()
        self.seconds = 0.0

    def trouble(self, limit: float) -> str | None:
        """Waits for the end, and says what went wrong, if anything did."""
        try:
            status = self._child.wait(limit)
        except subprocess.TimeoutExpired:
            return f"It was stopped after {limit:.0f} s: it loops, or one rank waits for another."
        self.seconds = time.monotonic() - self._began
        if status == 0:
            return None
        log = (self._folder / "log").read_text(encoding="utf-8", errors="replace")
        lines = log.replace(f"{self._folder}{os.sep}", "").splitlines()[-_LOG_LINES:]
        printable = ("".join(filter(str.isprintable, line[:300])) for line in lines)
        return "\n".join([f"It ended with status {status}:", *printable])

    @property
    def results(self) -> Path:
        return self._folder / "results"

    def result(self, config: str) -> Path:
        return result_path(self._job, config, self.results)


@contextmanager
def start(
    bundle: Path, job: dict[str, Any], folder: Path, launcher: Sequence[str], wrap: Wrap | None
) -> Iterator[Process]:
    """Runs a copy, which has no stale bytecode, can't spoil the bundle, and does not hold the expected numbers."""
    shutil.copytree(bundle, folder / "job", ignore=shutil.ignore_patterns("__pycache__", "rehearsal"))
    (folder / "tiny.json").write_text(json.dumps(job), encoding="utf-8")
    options = ["--job", str(folder / "tiny.json"), "--results", str(folder / "results")]
    command = [*launcher, *launch.command(folder / "job" / "main.py", options, mpi=bool(launcher))]
    with (folder / "log").open("wb") as log:
        child = subprocess.Popen(
            wrap(command, folder) if wrap else command,
            cwd=folder / "job",
            env=launch.environment(1),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        yield Process(child, folder, job)
    finally:
        child.terminate()  # mpiexec ends its ranks only if it is asked first
        with suppress(subprocess.TimeoutExpired):
            child.wait(5)
        child.kill()
        child.wait()
