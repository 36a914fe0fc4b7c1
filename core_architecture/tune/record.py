"""A campaign's folder, and tune.json: every trial, written before it runs and again when it ends."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, computed_field

from core_architecture.errors import Refusal
from core_architecture.plan.documents import validate
from core_architecture.store import RunFolder
from core_architecture.store.files import read_record
from core_architecture.store.spares import spare_of, write_twice

Values = dict[str, Any]


class Result(BaseModel):
    value: float
    error: float


class Trial(BaseModel):
    run: str
    """Its folder, from the campaign's."""
    values: Values
    parent: str | None = None
    proposer: str = ""
    state: Literal["pending", "done", "failed"] = "pending"
    results: list[Result] = []
    """One for each goal, or none."""
    note: str = ""
    energy: Result | None = None
    """Of the hadron that an open variable interpolates."""
    has_plateau: bool = False
    """If not, that energy is an effective one, and so an upper bound."""
    seconds: float = 0.0
    residual: float | None = None
    gpu_hours: float = 0.0
    """The most that its jobs could have taken."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def result(self) -> Result | None:
        return self.results[0] if self.results else None

    def fail(self, cause: str) -> None:
        self.state, self.results, self.note = "failed", [], cause


class Proposal(BaseModel):
    """A candidate of the researcher's."""

    values: Values | None = None
    """As it was admitted, perhaps after the engineer's mend."""
    refusal: str = ""


class Answer(BaseModel):
    values: Values
    errors: dict[str, float] = {}
    """Of the values. Only a match has them."""
    results: list[Result]
    run: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def result(self) -> Result:
        return self.results[0]


class Record(BaseModel):
    version: int = 1
    stopped: str | None = None
    """Why the search ended."""
    verdict: str | None = None
    """Set last of all."""
    approved_gpu_hours: float | None = None
    retired_gpu_hours: float = 0.0
    """Of the fresh runs before the budget was changed."""
    trials: list[Trial] = []
    fresh: list[Trial] = []
    """The winners and the start, on data that the search did not see."""
    proposals: list[Proposal] = []
    best: Answer | None = None
    front: list[Answer] | None = None
    production: list[str] = []

    @property
    def gpu_hours(self) -> float:
        return self.retired_gpu_hours + sum(trial.gpu_hours for trial in self.trials + self.fresh)

    @property
    def pending(self) -> list[Trial]:
        return [trial for trial in self.trials + self.fresh if trial.state == "pending"]


@dataclass(frozen=True)
class CampaignFolder:
    path: Path

    @property
    def record_file(self) -> Path:
        return self.path / "tune.json"

    @property
    def campaign_file(self) -> Path:
        return self.path / "settings/campaign.yaml"

    @property
    def ensemble_file(self) -> Path:
        return self.path / "settings/ensemble.yaml"

    @property
    def cluster_file(self) -> Path:
        return self.path / "settings/cluster.yaml"

    @property
    def report_file(self) -> Path:
        return self.path / "report.html"

    @property
    def shared(self) -> Path:
        return self.path.resolve() / "shared"

    def exists(self) -> bool:
        return self.record_file.exists() or spare_of(self.record_file).exists()

    def run(self, trial: Trial) -> RunFolder:
        return RunFolder(self.path / trial.run)

    def read(self) -> Record:
        data = read_record(self.record_file) or read_record(spare_of(self.record_file))
        if not data:
            raise Refusal(f"{self.record_file} and its spare can't be read.", "Restore it, or start another campaign.")
        return validate(Record, data, str(self.record_file))

    def write(self, record: Record) -> None:
        unused = {"best"} if record.front else {"front"}
        write_twice(self.record_file, record.model_dump_json(indent=1, exclude=unused) + "\n")


def finished(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.state == "done"]
