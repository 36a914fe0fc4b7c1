"""The calls to Slurm. Each runs in a clean environment, and asks about all of a run's jobs at once."""

from __future__ import annotations

import contextlib
import io
import os
import re
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from core_architecture.cluster.environment import clean_environment
from core_architecture.errors import Failure, Refusal

PATIENCE_SECONDS = 60
MAX_POLL_SECONDS = 30
ENDED = {
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
}


class SlurmError(Failure):
    """Slurm did not answer, or said no."""


@dataclass(frozen=True)
class Task:
    """A plain job, or one element of an array."""

    name: str
    job_id: str
    index: int
    state: str
    reason: str
    folder: str


def call(*command: str, with_stderr: bool = False) -> str:
    try:
        done = subprocess.run(
            command,
            env=clean_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
    except OSError as error:
        raise _absent(command[0], error) from None
    except subprocess.TimeoutExpired:
        problem = f"no answer in {PATIENCE_SECONDS} s"
    else:
        if not done.returncode:
            return done.stdout + done.stderr * with_stderr
        problem = " ".join((done.stderr or done.stdout).splitlines()[-3:])
    raise SlurmError(f"Slurm's {command[0]} failed: {problem}", "Try again when Slurm answers; no work is lost.")


def _absent(command: str, error: OSError) -> SlurmError:
    return SlurmError(
        f"Slurm's {command} can't be run here: {error.strerror}.",
        "Use a login node of the cluster. --test renders the scripts without Slurm.",
    )


def queue(names: Iterable[str]) -> list[Task]:
    """Jobs with these names. The controller also remembers, for some minutes, those that have ended."""
    return _listed("--array", "--states=all", f"--name={','.join(names)}")


def own_jobs() -> list[Task]:
    """All that this user has in the queue. The tasks of an array that wait are one row."""
    return _listed(f"--user={os.getuid()}")


def _listed(*selection: str) -> list[Task]:
    listing = call("squeue", "-h", "--all", *selection, "-o%j|%F|%K|%T|%r|%Z")
    rows = (line.split("|", 5) for line in listing.splitlines() if line.count("|") >= 5)
    return [Task(name, job, int(index) if index.isdigit() else 0, *rest) for name, job, index, *rest in rows]


def history(job_ids: Iterable[str]) -> dict[str, str]:
    """The final states by `job` or `job_index`. Empty where there is no accounting."""
    from submitit.slurm.slurm import SlurmInfoWatcher

    try:
        listing = call("sacct", "--allocations", "--parsable2", "--format=JobID,State", f"--jobs={','.join(job_ids)}")
    except SlurmError:
        return {}
    return {job: row["State"].partition(" ")[0] for job, row in SlurmInfoWatcher().read_info(listing).items()}


def configuration() -> dict[str, str]:
    return dict(re.findall(r"^(\w+)\s*= (.*)", call("scontrol", "show", "config"), re.MULTILINE))


def array_limit(wanted: int) -> int:
    limit = int(configuration().get("MaxArraySize", wanted))
    if not limit:
        raise Refusal("This Slurm takes no job arrays (MaxArraySize is 0).", "Ask the site to allow them.")
    return min(wanted, limit)


def polls() -> Iterator[None]:
    """Yields for ever, and ever more rarely, to spare the controller."""
    start = time.monotonic()
    while True:
        yield
        time.sleep(min(MAX_POLL_SECONDS, 1 + (time.monotonic() - start) / 30))


def sbatch(script: Path, options: Sequence[str] = (), arguments: Sequence[str] = ()) -> str:
    """Returns the job's id."""
    from submitit.core.utils import CommandFunction, FailedJobError
    from submitit.slurm.slurm import SlurmExecutor

    submit = CommandFunction(["sbatch", *options, str(script), *arguments], verbose=False, env=clean_environment())
    try:
        with contextlib.redirect_stderr(io.StringIO()):  # it prints what it also raises
            return SlurmExecutor._get_job_id_from_submission_command(submit())
    except OSError as error:
        raise _absent("sbatch", error) from None
    except (FailedJobError, RuntimeError) as error:
        raise SlurmError(
            f"sbatch did not accept {script.name}: {error}",
            "Check the cluster's partition, account, qos, time, GPUs and max_queued (`doctor` helps), then resume.",
        ) from None


def file_pattern(path: Path) -> str:
    """A path as --output takes it, where % starts a placeholder."""
    if "\\" in str(path) or not str(path).isprintable():
        raise Refusal(
            f"Slurm can't take the path {str(path)!r}, for its backslash or control character.",
            "Choose another folder, as with --run-dir.",
        )
    return str(path).replace("%", "%%")
