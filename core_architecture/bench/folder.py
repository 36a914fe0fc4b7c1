"""A sweep's folder. Each record is one file, written whole, so that a sweep may be killed at any moment.

sweep.json             the settings and the chosen tasks
tasks/ID.json          the text and the ensemble: all that the product is given
answers/ID.json        for the scorer alone
attempts/ID.N.json     how the N-th repeat ended; it is finished once this exists
runs/ID.K/             the product's own run folders
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from core_architecture.cluster.presets import Cluster
from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.store import write_atomically

Suite = Literal["standard", "extended", "methods", "generated"]


class Record(BaseModel):
    version: Literal[1] = 1


R = TypeVar("R", bound=Record)


class Settings(BaseModel):
    """What a score depends on. A sweep resumes with the same only."""

    suite: Suite
    seed: int | None = None
    planner: Literal["builtin", "llm"] = "builtin"
    executor: Literal["auto", "llm"] = "auto"
    models: dict[str, str] = {}
    assignments: list[str] = []
    ensemble: Ensemble | None = None
    """The user's, in place of the suite's."""


class Sweep(Record):
    settings: Settings
    tasks: list[str] = Field(min_length=1)
    repeats: int = 1
    cluster: Cluster
    workers: int
    machine: str
    dotenv_path: Path | None = None


class Task(Record):
    id: str
    family: str
    text: str
    ensemble: Ensemble


class Answer(Record):
    kind: Literal["numbers", "refusal", "unknown"] = "numbers"
    shape: list[int] = []
    re: list[float] = []
    im: list[float] = []
    note: str = ""
    """Why it must be refused, or why the numbers are not known."""
    rejected: list[str] = []
    """Why each candidate that was drawn before this task was turned down."""

    @classmethod
    def of(cls, corr: np.ndarray) -> Answer:
        return cls(shape=list(corr.shape), re=corr.real.ravel().tolist(), im=corr.imag.ravel().tolist())

    @classmethod
    def from_parts(cls, parts: dict[str, Any]) -> Answer:
        """From the nested lists `re` and `im`."""
        return cls.of(np.asarray(np.array(parts["re"]) + 1j * np.array(parts["im"])))

    @property
    def corr(self) -> np.ndarray:
        return (np.array(self.re) + 1j * np.array(self.im)).reshape(self.shape)


class Attempt(Record):
    ending: Literal["done", "refused", "failed"]
    message: str = ""
    run: str
    """Its folder's name."""
    began: float
    seconds: float
    cpu_seconds: float
    stage_seconds: dict[str, float] = {}
    prompt_tokens: int = 0
    completion_tokens: int = 0
    rounds: dict[str, int] = {}
    """Calls of the model, by role."""
    commit: str


@dataclass(frozen=True)
class SweepFolder:
    path: Path

    @property
    def sweep_file(self) -> Path:
        return self.path / "sweep.json"

    @property
    def runs(self) -> Path:
        return self.path / "runs"

    def task_file(self, task: str) -> Path:
        return self.path / "tasks" / f"{task}.json"

    def answer_file(self, task: str) -> Path:
        return self.path / "answers" / f"{task}.json"

    def attempt_file(self, task: str, repeat: int) -> Path:
        return self.path / "attempts" / f"{task}.{repeat}.json"

    def sweep(self) -> Sweep:
        if not self.sweep_file.is_file():
            raise Refusal(
                f"{self.path} is not a sweep's folder: it has no sweep.json.",
                "Give the --out of `bench run`. A folder with only a summary can be shown by `bench compare`.",
            )
        return read(Sweep, self.sweep_file)

    def due(self, task: str, repeats: int) -> list[int]:
        return [repeat for repeat in range(1, repeats + 1) if not self.attempt_file(task, repeat).exists()]


def read(kind: type[R], path: Path) -> R:
    try:
        return kind.model_validate_json(path.read_bytes())
    except OSError as error:
        raise Refusal(f"Can't read {path}: {error.strerror}.", "Check the path.") from None
    except ValidationError:
        raise Refusal(f"{path} is damaged, or from another release.", "Delete it and run the sweep again.") from None


def write(record: Record, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, record.model_dump_json(indent=1) + "\n")
