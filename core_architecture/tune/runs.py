"""Takes a batch of trials through ordinary runs, from wherever each stands, and scores them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from core_architecture.analysis.findings import Unsupported
from core_architecture.cluster import jobs
from core_architecture.cluster.slurm import SlurmError
from core_architecture.cluster.status import status
from core_architecture.errors import LqcdError
from core_architecture.orchestrator import flow
from core_architecture.orchestrator.session import Session
from core_architecture.store import ledger
from core_architecture.tune import sharing
from core_architecture.tune.agreement import require_same_state
from core_architecture.tune.control import Cancelled
from core_architecture.tune.laboratory import Laboratory, most_gpu_hours
from core_architecture.tune.record import Record, Trial
from core_architecture.tune.scores import Scores, result_of


@dataclass(frozen=True)
class Runs:
    lab: Laboratory
    record: Record
    driver: ledger.Entry

    def carry_out(self, batch: list[Trial], ended: Callable[[Trial], None]) -> None:
        """`ended` gets each trial, done or failed, in the batch's order."""
        is_local = self.lab.site.cluster.scheduler == "local"
        for trial in batch:
            with self._attempt(trial):
                self._write(trial)
        if is_local:
            self._run_here([trial for trial in batch if trial.state == "pending"])
        for trial in [] if is_local else batch:
            with self._attempt(trial):
                self._submit(trial)
        for trial in batch:
            with self._attempt(trial):
                if trial.state == "pending":
                    jobs.wait(self.lab.folder.run(trial), lambda now: self._heed()).require_complete()
                    self._score(trial)
            ended(trial)

    @contextmanager
    def _attempt(self, trial: Trial) -> Iterator[None]:
        """A fault of the trial stops nothing. One of Slurm's would use up every trial, unless it is a variable's."""
        self._heed()
        try:
            yield
        except (LqcdError, Unsupported) as error:
            self._heed()
            if isinstance(error, SlurmError) and not any(name.lower().startswith("cluster.") for name in trial.values):
                raise
            trial.fail(" ".join(getattr(error, "cause", str(error)).split())[:1000])

    def _heed(self) -> None:
        if self.driver.marked("cancelled"):
            raise Cancelled

    def _session(self, trial: Trial) -> Session:
        """The campaign's checkpoint has approved its cost."""
        return self.lab.session(trial.values, f"workflow.max_gpu_hours={trial.gpu_hours * (1 + 1e-9)}")

    def _write(self, trial: Trial) -> None:
        lab, folder, is_fresh = self.lab, self.lab.folder.run(trial), trial in self.record.fresh
        if folder.exists():
            return
        share = sharing.saving if trial is self.record.trials[0] else sharing.loading
        run = (None if is_fresh else share(lab, trial.values)) or lab.run(trial.values, is_fresh)
        configs = lab.campaign.fresh_configs if is_fresh else None
        order = flow.Order(str(lab.folder.ensemble_file), str(lab.folder.cluster_file), configs, "rehearsal")
        flow.start(self._session(trial), run.program.plan, folder.path, order)

    def _run_here(self, batch: list[Trial]) -> None:
        def run(trial: Trial) -> None:
            with self._attempt(trial):
                flow.resume(self._session(trial), self.lab.folder.run(trial).path, flow.Order())

        if len(batch) == 1:
            return run(batch[0])
        with ThreadPoolExecutor(self.lab.at_once) as pool:
            try:
                list(pool.map(run, batch))
            except KeyboardInterrupt:  # which reaches no other thread
                self.driver.mark("cancelled")
                for trial in batch:
                    jobs.cancel(self.lab.folder.run(trial))
                raise

    def _submit(self, trial: Trial) -> None:
        """Once. Only `cancel` leads to a second time, which the budget pays for again."""
        folder = self.lab.folder.run(trial)
        if trial.state != "pending" or status(folder).complete:
            return
        sent = [entry for entry in ledger.entries(folder) if "job_id" in entry.ending]
        cancelled = sum(entry.marked("cancelled") for entry in sent if entry.stage == "production")
        if sum(entry.stage == "production" for entry in sent) > cancelled:
            return
        once = most_gpu_hours(self.lab.run(trial.values, trial in self.record.fresh))
        more = once * (1 + cancelled) - trial.gpu_hours
        if self.record.gpu_hours + more > (self.record.approved_gpu_hours or 0) * (1 + 1e-9):
            return trial.fail("It was cancelled, and the approved GPU hours don't cover another submission.")
        trial.gpu_hours += more
        self.lab.folder.write(self.record)
        flow.resume(self._session(trial), folder.path, flow.Order())

    def _score(self, trial: Trial) -> None:
        scores = Scores(self.lab.folder.run(trial), self.lab.times)
        trial.residual = scores.residual
        results = [scores.result(goal) for goal in self.lab.goals]
        if self.lab.interpolated:
            self._compare_energy(trial, scores)
        with suppress(Unsupported):  # only a goal needs a time
            trial.seconds = scores.seconds.value
        trial.state, trial.results = "done", results

    def _compare_energy(self, trial: Trial, scores: Scores) -> None:
        line, start = (
            self.lab.interpolated,
            (self.record.fresh if trial in self.record.fresh else self.record.trials)[0],
        )
        trial.has_plateau = scores.has_plateau(line)
        energy = scores.energy(line, trial.has_plateau)
        trial.energy = result_of(energy)
        if trial is start:
            return
        if not start.energy:
            raise Unsupported("The start has no energy to compare this operator's with.")
        wanted = Scores(self.lab.folder.run(start), self.lab.times).energy(line, start.has_plateau)
        require_same_state(energy, wanted, is_upper_bound=not start.has_plateau)
