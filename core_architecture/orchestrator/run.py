"""A compiled plan with its folder and its cluster, and the record of how far it has come."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from pydantic import Field

from core_architecture import physics
from core_architecture.cluster.consent import bundle_digest
from core_architecture.cluster.presets import Cluster
from core_architecture.cluster.sizing import Sizing
from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model, dump_yaml, read_text, read_yaml, validate
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.identity import digest
from core_architecture.store import RunFolder, write_atomically
from core_architecture.text import counted


class Progress(Model):
    """progress.yaml: for each step, a digest of what it was done for. After any change it is due again."""

    version: int = Field(1, ge=1, le=1)
    plan_accepted: str = ""
    job_written: str = ""
    job_checked: str = ""
    job_accepted: str = ""


@dataclass(frozen=True)
class Run:
    folder: RunFolder
    program: physics.Program
    ensemble: Ensemble
    """Without the plan's own quark masses, which `program.ensemble` has."""
    cluster: Cluster
    sizing: Sizing

    @property
    def is_spread(self) -> bool:
        """Over ranks or GPUs, so that the grid and the memory are worth reading."""
        return self.cluster.ranks > 1 or self.cluster.engine == "pyquda"

    @property
    def scope(self) -> str:
        return f"{counted(len(self.ensemble.configs), 'configuration')} of {self.ensemble.name}"

    def save(self) -> None:
        cluster = self.cluster.model_dump(mode="json", exclude_none=True)
        notes = self.ensemble.model_dump(mode="json", include={"masses"}, exclude_none=True)
        plan, path = self.program.plan, self.folder.plan_file
        typed = read_text(path) if path.exists() and not self.replaces_plan() else None  # the user's comments stay
        self.folder.save(plan, self.program.ensemble, cluster, notes if plan.quarks else {})
        if typed:
            write_atomically(path, typed)
        write_atomically(self.folder.summary_file, physics.summarize(self.program))

    def replaces_plan(self) -> bool:
        """Whether the folder's plan.yaml says something else, or can't be read."""
        with suppress(Refusal):
            return self.folder.plan() != self.program.plan
        return self.folder.plan_file.exists()

    def is_due(self, step: str) -> bool:
        return getattr(self._progress(), step) != self._digest(step)

    def record(self, step: str) -> None:
        progress = self._progress().model_copy(update={step: self._digest(step)})
        write_atomically(self.folder.path / "progress.yaml", dump_yaml(progress))

    def _progress(self) -> Progress:
        path = self.folder.path / "progress.yaml"
        return validate(Progress, read_yaml(path), str(path)) if path.exists() else Progress()

    def _digest(self, step: str) -> str:
        parts = [self.program.plan.model_dump(mode="json"), self.program.ensemble.model_dump(mode="json")]
        if step != "plan_accepted":
            in_scripts = str(self.folder.path.resolve()) if self.cluster.scheduler == "slurm" else None
            parts.append({**self.cluster.model_dump(mode="json"), "folder": in_scripts})
        if step in ("job_checked", "job_accepted"):
            parts.append({"files": bundle_digest(self.folder.job)})
        return digest(parts)


def stored_ensemble(folder: RunFolder) -> Ensemble:
    """As it was before the plan's quark masses replaced its own, since the plan may have been edited."""
    state = folder.state()
    return validate(Ensemble, state.ensemble.model_dump() | state.notes, str(folder.state_file))
