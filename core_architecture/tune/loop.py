"""The loop: choose a batch, write it down, run it, and again; then measure the winner anew, and conclude."""

from __future__ import annotations

import itertools
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from core_architecture.errors import Refusal
from core_architecture.orchestrator.user import User
from core_architecture.text import counted
from core_architecture.tune import outcome, sharing
from core_architecture.tune.laboratory import Laboratory, most_gpu_hours
from core_architecture.tune.match import Match
from core_architecture.tune.record import Record, Trial
from core_architecture.tune.report import write_report
from core_architecture.tune.roles import Roles
from core_architecture.tune.runs import Runs
from core_architecture.tune.search import Candidate, Search, leaders
from core_architecture.tune.wording import results_text, values_text

MAX_DROPPED = 64  # candidates in a row that are invalid or known


@dataclass(frozen=True)
class Loop:
    lab: Laboratory
    record: Record
    runs: Runs
    roles: Roles | None
    user: User

    def run(self) -> None:
        lab, record = self.lab, self.record
        while record.pending or not record.stopped:
            if not record.pending:
                self._choose_batch()
                lab.folder.write(record)
            self._carry_out(record.pending)
        if not record.fresh:
            record.fresh = [self._again(trial) for trial in outcome.to_measure_again(lab, record.trials)]
            lab.folder.write(record)
            self._carry_out(record.pending)
        outcome.conclude(lab, record)
        write_report(lab, record)
        shutil.rmtree(lab.folder.shared, ignore_errors=True)
        lab.folder.write(record)

    def _choose_batch(self) -> None:
        """Adds pending trials, or says why the search has stopped."""
        trials, reason = self.record.trials, None
        while len(self.record.pending) < self.lab.at_once and not (reason := self._ending()):
            if not (candidate := next(self._valid_candidates(), None)):
                reason = "no candidate is left that is valid and new"
                break
            hours = most_gpu_hours(self.lab.run(candidate.values))
            if not self._can_afford(candidate):
                reason = "the budget of GPU hours is spent"
                break
            trials.append(Trial(run=f"trials/{len(trials) + 1:03}", **candidate._asdict(), gpu_hours=hours))
            if len(trials) == 1 and (self.lab.space.open or sharing.saving(self.lab, candidate.values)):
                break  # the others start from it
        self.record.stopped = None if self.record.pending else reason

    def _ending(self) -> str | None:
        lab, trials, budget = self.lab, self.record.trials, self.lab.campaign.budget
        if lab.is_match and (reason := Match(lab.space, lab.goals).ending(trials)):
            return reason
        if lab.space.open and trials and trials[0].state == "failed":
            return "the start failed, so no operator's energy can be checked"
        if len(trials) >= budget.trials:
            return "the budget of trials is spent"
        if budget.patience and not lab.is_match and (front := leaders(trials, lab.goals)):
            since = trials[max(map(trials.index, front)) + 1 :]
            if len(since) >= budget.patience:
                return f"{counted(budget.patience, 'trial')} in a row brought nothing better"
        return None

    def _valid_candidates(self) -> Iterator[Candidate]:
        lab, trials = self.lab, self.record.trials
        research = self.roles.research if self.roles else None
        chooser = (
            Match(lab.space, lab.goals) if lab.is_match else Search(lab.space, lab.goals, lab.campaign.seed, research)
        )
        known = {lab.signature(trial.values) for trial in trials}
        for candidate in itertools.islice(chooser.candidates(trials), MAX_DROPPED):
            with suppress(Refusal):
                if lab.signature(lab.space.checked(candidate.values)) not in known:
                    yield candidate

    def _can_afford(self, candidate: Candidate) -> bool:
        """Beside measuring the dearest trials again."""
        lab, count = self.lab, outcome.most_fresh_runs(self.lab)
        points = [trial.values for trial in self.record.trials] + [candidate.values]
        reserve = count * max(most_gpu_hours(lab.run(values, fresh=True)) for values in points) if count else 0
        needed = self.record.gpu_hours + most_gpu_hours(lab.run(candidate.values)) + reserve
        return needed <= (self.record.approved_gpu_hours or 0) * (1 + 1e-9)

    def _again(self, trial: Trial) -> Trial:
        hours = most_gpu_hours(self.lab.run(trial.values, fresh=True))
        run = trial.run.replace("trials/", "fresh/")
        return Trial(run=run, values=trial.values, parent=trial.run, proposer=trial.proposer, gpu_hours=hours)

    def _carry_out(self, pending: list[Trial]) -> None:
        for start in range(0, len(pending), self.lab.at_once):
            batch = pending[start : start + self.lab.at_once]
            with self.user.working(f"Running {', '.join(trial.run for trial in batch)}"):
                self.runs.carry_out(batch, self._ended)

    def _ended(self, trial: Trial) -> None:
        self.lab.folder.write(self.record)
        if self.roles and trial in self.record.trials:
            self.roles.analyse(trial, self.record.trials)
            self.lab.folder.write(self.record)
        result = results_text(trial.results) or "failed"
        self.user.tell(f"{trial.run}: {values_text(trial.values, self.lab.space.free)} -> {result}. {trial.note}")
