"""A model's three parts. The researcher proposes, the engineer mends a refused candidate once, and the analyst
writes a line on each trial. None gives a score, and a search goes on without one that fails.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from pydantic import Field

from core_architecture.analysis.statistics import SIGNIFICANT
from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Client, Conversation
from core_architecture.llm.replies import read_json
from core_architecture.llm.settings import Role
from core_architecture.plan.documents import Model
from core_architecture.plan.request import write_request
from core_architecture.text import one_line
from core_architecture.tune.agreement import ABOVE, BELOW
from core_architecture.tune.laboratory import Laboratory, masses_of
from core_architecture.tune.lessons import Lessons
from core_architecture.tune.outcome import CLEARLY, difference
from core_architecture.tune.puct import lineage
from core_architecture.tune.record import Proposal, Trial, Values
from core_architecture.tune.search import Candidate
from core_architecture.tune.wording import results_text, values_text

PROPOSALS = 4
NEIGHBOURS = 8
RECALLED = 12  # of the researcher's earlier candidates
_RULES = {"signal": f"{SIGNIFICANT:g}", "above": ABOVE, "below": BELOW, "clearly": f"{CLEARLY:g}"}
M = TypeVar("M", bound=Model)


class _Proposals(Model):
    candidates: list[Values] = Field(max_length=4 * PROPOSALS)


class _Mended(Model):
    candidate: Values | None


class _Lesson(Model):
    lesson: str = Field(min_length=1, max_length=600)


@dataclass(frozen=True)
class Roles:
    lab: Laboratory
    client: Client
    warn: Callable[[str], None]
    proposals: list[Proposal]
    """The record's, to which the researcher adds."""

    def research(self, parent: Trial | None, trials: list[Trial]) -> list[Candidate]:
        if not parent and self.lab.space.starts:
            return []
        line = lineage(parent, trials) if parent else []
        others = [trial for trial in self._nearest(parent, trials) if trial not in line]
        shown = {"lineage": list(map(self._shown, line)), "neighbours": list(map(self._shown, others[:NEIGHBOURS]))}
        shown["earlier"] = [self._fate(proposal, trials) for proposal in self.proposals[-RECALLED:]]
        lessons = self._lessons.of_other_campaigns()
        reply = self._ask("researcher", _Proposals, **shown, lessons=lessons, count=PROPOSALS, spent=len(trials))
        admitted = map(self._admitted, reply.candidates[:PROPOSALS] if reply else [])
        return [Candidate(*one, parent.run if parent else None) for one in admitted if one]

    def analyse(self, trial: Trial, trials: list[Trial]) -> None:
        line = lineage(trial, trials)
        others = [other for other in self._nearest(trial, trials) if other not in line and other.state != "pending"]
        shown = {"lineage": list(map(self._shown, line)), "neighbours": list(map(self._shown, others[:NEIGHBOURS]))}
        is_comparable = len(line) > 1 and trial.results and line[1].results
        changes = [difference(self.lab, trial, line[1], n) for n in range(len(trial.results))] if is_comparable else []
        if not (reply := self._ask("analyst", _Lesson, **shown, change=results_text(changes))):
            return
        lesson = one_line(reply.lesson)
        about = f"{one_line(self.lab.campaign.request)} on {self.lab.site.ensemble.name}"
        steps = [values_text(one.values, self.lab.space.free) for one in reversed(line)]
        result = results_text(trial.results) or trial.note
        trial.note = f"{trial.note} Analyst: {lesson}".strip()
        try:
            self._lessons.keep(trial.run.rpartition("/")[2], about=about, lineage=steps, result=result, lesson=lesson)
        except Failure as failure:
            self.warn(f"The lesson is not kept for later campaigns. {failure.cause}")

    def _admitted(self, values: Values) -> tuple[Values, str] | None:
        self.proposals.append(proposal := Proposal())
        try:
            proposal.values = self._valid(values)
            return proposal.values, "researcher"
        except Refusal as refusal:
            proposal.refusal = one_line(f"{json.dumps(values)[:300]} was refused. {refusal.cause[:300]}")
            reply = self._ask("engineer", _Mended, candidate=values, refusal=str(refusal))
        with suppress(Refusal):
            proposal.values = self._valid(reply.candidate) if reply and reply.candidate else None
        return (proposal.values, "engineer") if proposal.values else None

    def _fate(self, proposal: Proposal, trials: list[Trial]) -> str:
        if not (values := proposal.values):
            return proposal.refusal
        same = next((trial for trial in trials if self.lab.space.are_known([values], [trial.values])[0]), None)
        fate = f"is {same.run} -> {_result_text(same)}" if same else "was not picked"
        mended = f"{proposal.refusal} Mended: " if proposal.refusal else ""
        return f"{mended}{values_text(values, self.lab.space.free)} {fate}."

    def _valid(self, values: Values) -> Values:
        checked = self.lab.space.checked(values)
        self.lab.run(checked)
        return checked

    def _ask(self, role: Role, answer: type[M], **values: Any) -> M | None:
        lab, ensemble = self.lab, self.lab.site.ensemble
        facts = {"request": lab.campaign.request.strip(), "space": lab.space, "goals": lab.goals, "times": lab.times}
        facts |= {"ensemble": ensemble, "masses": masses_of(ensemble), "budget": lab.campaign.budget.trials}
        facts |= {"example": self._example, "rules": _RULES}
        system = self.client.prompt(f"tune/{role}.md", **facts)
        conversation = Conversation(self.client, role, system, schema=answer.model_json_schema())
        task = self.client.prompt(f"tune/{role}_task.md", **values)
        try:
            return conversation.ask(task, lambda text: read_json(answer, text))
        except Failure as failure:
            self.warn(f"Going on without the {role}. {failure.cause}")
            return None

    def _nearest(self, centre: Trial | None, trials: list[Trial]) -> list[Trial]:
        if not centre:
            return trials
        points = self.lab.space.features([trial.values for trial in [centre, *trials]])
        return [trials[n] for n in np.argsort(np.linalg.norm(points[1:] - points[0], axis=1), kind="stable")]

    def _shown(self, trial: Trial) -> str:
        energy = f"; energy {results_text([trial.energy])}" if trial.energy else ""
        values = values_text(trial.values, self.lab.space.free)
        return f"{trial.run}: {values} -> {_result_text(trial)}{energy}. {trial.note}".strip()

    @cached_property
    def _example(self) -> str:
        """The read-back that the checkpoint shows."""
        return write_request(self.lab.run(self.lab.examine()[0]).program.plan).strip()

    @property
    def _lessons(self) -> Lessons:
        varied = ["an operator" if name in self.lab.space.open else name.lower() for name in self.lab.space.free]
        aims = [f"{goal.aim} {goal.name.removeprefix(goal.line + '.')}" for goal in self.lab.goals]
        return Lessons(f"{', '.join(sorted(aims))} by {', '.join(sorted(varied))}", self.lab.folder.path)


def _result_text(trial: Trial) -> str:
    return results_text(trial.results) or ("still running" if trial.state == "pending" else "failed")
