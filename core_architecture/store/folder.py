"""A run's folder: its plan, the settings that it was made with, its bundle and its results."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model, dump_yaml, read_text, read_yaml, validate
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.model import Plan, read_plan
from core_architecture.store.files import write_atomically

RUN_VERSION = 1


class RunState(Model):
    """run.yaml. Its scalars are read as text, for the owner of each section to convert."""

    version: int = Field(RUN_VERSION, ge=1, le=RUN_VERSION)
    ensemble: Ensemble
    cluster: dict[str, Any] = {}
    notes: dict[str, Any] = {}


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def plan_file(self) -> Path:
        return self.path / "plan.yaml"

    @property
    def summary_file(self) -> Path:
        return self.path / "summary.md"

    @property
    def state_file(self) -> Path:
        return self.path / "run.yaml"

    @property
    def job(self) -> Path:
        return self.path / "job"

    @property
    def results(self) -> Path:
        return self.path / "results"

    def exists(self) -> bool:
        return self.state_file.is_file()

    def plan(self) -> Plan:
        return read_plan(self.plan_file)

    def state(self) -> RunState:
        if not self.exists():
            above = RunFolder(self.path.resolve().parent)
            mend = f"Give {above.path}." if above.exists() else "Give the folder of an earlier run."
            raise Refusal(f"{self.path} is not a run folder: it has no run.yaml.", mend)
        return validate(RunState, read_yaml(self.state_file), str(self.state_file))

    def ensemble(self) -> Ensemble:
        return self.state().ensemble

    def custom_code(self) -> str:
        path = self.job / "custom.py"
        return read_text(path) if path.is_file() else ""

    def result_path(self, config: str) -> Path:
        return self.results / f"{self.ensemble().name}.{config}.h5"

    def save(self, plan: Plan, ensemble: Ensemble, cluster: dict[str, Any], notes: dict[str, Any]) -> None:
        state = RunState(ensemble=ensemble, cluster=cluster, notes=notes).model_dump(mode="json", exclude_none=True)
        state["ensemble"]["configs"] = ",".join(ensemble.configs)  # YAML is slow to read a list of thousands
        self.path.mkdir(parents=True, exist_ok=True)
        write_atomically(self.plan_file, dump_yaml(plan))
        write_atomically(self.state_file, yaml.safe_dump(state, sort_keys=False, allow_unicode=True))
