"""The record of what was started: one numbered folder in RUN/submissions for each sbatch call or local run.

There is no lock, since flock fails on many parallel file systems. A command reads entries 1 to n, decides, and renames
a finished folder to n + 1. That fails if another command came first, so no two act on the same view of the run.
"""

from __future__ import annotations

import json
import os
import secrets
import shutil
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from core_architecture.errors import Failure, Refusal
from core_architecture.store.files import write_atomically
from core_architecture.store.folder import RunFolder

VERSION = 1
PASSED = "passed.json"  # a test job writes it last
BEAT_SECONDS = 5
SILENT_SECONDS = 120  # a command that has shown no sign of life for so long is taken for dead


def submissions(run: RunFolder) -> Path:
    return run.job.resolve().parent / "submissions"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"Can't write {path}: {error.strerror}.", "Check its space and quota, then resume.") from None


def write_json(path: Path, data: dict[str, Any]) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps({"version": VERSION, **data}, indent=1) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    """Empty if there is no such file."""
    try:
        data: dict[str, Any] = json.loads(path.read_text())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise Failure(f"Can't read {path}: {error}.", "Restore it, or start again in a new run folder.") from None
    if data.get("version") != VERSION:
        raise Refusal(f"{path} is not of version {VERSION}.", "Use the release that made this run.")
    return data


@dataclass(frozen=True)
class Entry:
    folder: Path
    record: dict[str, Any]
    ending: dict[str, Any]
    """What the command that made it had to say at last: a `job_id`, an `error`, or nothing if it has not."""

    @property
    def stage(self) -> str:
        return str(self.record["stage"])

    @property
    def name(self) -> str:
        """Slurm knows the job by it, so the job is found even if its id was never recorded."""
        return str(self.record["name"])

    @cached_property
    def tasks(self) -> list[list[str]]:
        return [line.split() for line in (self.folder / "tasks").read_text().splitlines()]

    def log(self, task: int) -> Path:
        return self.folder / f"{task}.log"

    def mark(self, word: str) -> None:
        with writing(self.folder / word):
            (self.folder / word).touch()

    def marked(self, word: str) -> bool:
        return (self.folder / word).exists()

    @property
    def passed(self) -> bool:
        return self.marked(PASSED)

    def end(self, **ending: Any) -> None:
        write_json(self.folder / "ending.json", ending)

    @property
    def attended(self) -> bool:
        """Whether the command that made it is still at work on it."""
        if self.ending or time.time() - (self.folder / "record.json").stat().st_mtime > SILENT_SECONDS:
            return False
        if self.record["host"] == socket.gethostname():
            try:
                os.kill(self.record["pid"], 0)
            except ProcessLookupError:
                return False
            except PermissionError:  # it is another user's
                pass
        return True

    @contextmanager
    def attending(self) -> Iterator[None]:
        """Shows a sign of life to commands on other hosts."""
        over = threading.Event()

        def beat() -> None:
            while not over.wait(BEAT_SECONDS):
                with suppress(OSError):
                    os.utime(self.folder / "record.json")

        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            over.set()


def entries(run: RunFolder) -> list[Entry]:
    records = sorted(submissions(run).glob("[0-9]*/record.json"), key=lambda path: int(path.parent.name))
    return [Entry(path.parent, read_json(path), read_json(path.with_name("ending.json"))) for path in records]


def claim(run: RunFolder, after: Entry | None, stage: str, files: dict[str, str], **record: Any) -> Entry | None:
    """Adds the entry that follows `after`. None if another command has."""
    token = secrets.token_hex(6)
    draft = submissions(run) / f".{token}"
    folder = submissions(run) / f"{int(after.folder.name) + 1 if after else 1:03}"
    record |= {"stage": stage, "name": f"lqcd-{stage}-{token}", "host": socket.gethostname(), "pid": os.getpid()}
    try:
        with writing(folder):
            write_json(draft / "record.json", record)
            for name, text in files.items():
                (draft / name).write_text(text)
            draft.rename(folder)
    except Failure:
        shutil.rmtree(draft, ignore_errors=True)
        if folder.exists():
            return None
        raise
    return Entry(folder, record, {})


def task_lines(tasks: list[list[str]]) -> str:
    return "".join(" ".join(task) + "\n" for task in tasks)
