"""A job's start and its end: the command line, the MPI world and the messages."""

import argparse
import json
import math
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import Any, NoReturn

from mpi4py import MPI

from .provenance import VERDICTS, read_verdicts, sealed

JOB_VERSION = 1


def say(message: str) -> None:
    if MPI.COMM_WORLD.Get_rank() == 0:
        print(f"lqcd: {message}", flush=True)


def start(folder: Path, custom_code: str) -> tuple[argparse.Namespace, dict[str, Any]]:
    """The options, and the job that they name."""
    parser = argparse.ArgumentParser(description="Measure on each configuration, skipping finished work.")
    parser.add_argument("configs", nargs="*", metavar="CFG", help="by default, all that the job lists")
    parser.add_argument("--job", type=Path, default=folder / "job.json")
    parser.add_argument("--results", type=Path, default=folder.parent / "results")
    parser.add_argument("--max-sources", type=int, help="stop after so many sources of each measurement")
    parser.add_argument("--contractions", choices=["auto", "einsum"], help="einsum does without the CUDA kernels")
    options = parser.parse_args()

    sys.excepthook = _abort
    job = json.loads(options.job.read_text(encoding="utf-8-sig"))
    job["gauge_file"] = str(options.job.resolve().parent / job["gauge_file"])
    ranks, needed = MPI.COMM_WORLD.Get_size(), math.prod(job["grid"])
    if job["version"] > JOB_VERSION:
        _refuse(f"{options.job} was written by a newer release than this bundle")
    right = sealed(job, custom_code)
    if job.get("custom_code") != right["custom_code"]:
        _refuse("custom.py was edited, so its results would bear the old code's fingerprints. Run `verify` first.")
    if job.get("seal") != right["seal"]:
        _refuse(
            f"{options.job} was edited, so its results would bear the fingerprints of other numbers. "
            "Delete it and `resume`. Make such changes in plan.yaml, or with --set."
        )
    if ranks != needed:
        _refuse(
            f"the grid {job['grid']} needs {needed} ranks, but this MPI world has {ranks}. "
            "Check the number of tasks, and that srun's --mpi matches the MPI library."
        )
    return options, job


def verdicts_beside(folder: Path) -> dict[str, bool]:
    try:
        return read_verdicts(folder.parent)
    except (ValueError, TypeError):
        _refuse(f"{folder.parent / VERDICTS} is damaged. Run `resume` or `verify`, which mend it.")


def _refuse(cause: str) -> NoReturn:
    say(f"error: {cause}")
    sys.exit(1)


def _abort(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """The other ranks would wait for this one until the time limit."""
    if not issubclass(kind, KeyboardInterrupt):
        traceback.print_exception(kind, error, trace)
        print(f"lqcd: error: {kind.__name__}: {error}", flush=True)
    if MPI.COMM_WORLD.Get_size() > 1:
        MPI.COMM_WORLD.Abort(1)
