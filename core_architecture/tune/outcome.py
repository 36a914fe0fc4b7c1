"""What a search has found: the solution of a match, or the winners as they are on fresh data."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from core_architecture.analysis.findings import with_error
from core_architecture.tune.agreement import paired_difference
from core_architecture.tune.laboratory import Laboratory
from core_architecture.tune.match import Match, largest_error
from core_architecture.tune.record import Answer, Record, Result, Trial, finished
from core_architecture.tune.scores import Scores
from core_architecture.tune.search import leaders
from core_architecture.tune.surrogate import Array, dominators
from core_architecture.tune.wording import production, results_text, values_text

FRONT = 4  # the most trials of a front that are measured again
CLEARLY = 2.0  # errors by which a winner must beat the start


def most_fresh_runs(lab: Laboratory) -> int:
    return 0 if lab.is_match else (FRONT if len(lab.goals) > 1 else 1) + bool(lab.space.starts)


def to_measure_again(lab: Laboratory, trials: list[Trial]) -> list[Trial]:
    """The start first, and then the winner, or trials spread along the front."""
    if lab.is_match or not (front := leaders(trials, lab.goals)):
        return []
    spread = [front[n] for n in np.unique(np.linspace(0, len(front) - 1, FRONT).round().astype(int))]
    start = finished(trials[:1]) if lab.space.starts else []
    return start + [trial for trial in spread if trial not in start]


def conclude(lab: Laboratory, record: Record) -> None:
    record.best = record.front = None
    if not finished(record.trials):
        first = f" The first: {record.trials[0].note}" if record.trials else ""
        record.verdict = f"No trial gave a number.{first}"
    elif lab.is_match:
        record.verdict = _solve(lab, record)
    elif not finished(record.fresh):
        record.verdict = " ".join(["No winner gave a number on fresh data.", *(one.note for one in record.fresh[-1:])])
    else:
        record.verdict = _front(lab, record) if len(lab.goals) > 1 else _best(lab, record)
    answers: list[Answer] = [record.best] if record.best else record.front or []
    record.production = [production(lab.campaign, answer.values) for answer in answers]


def error_of_sum(lab: Laboratory, trials: list[Trial], coefficients: Array) -> float:
    """With the correlation of trials on the same configurations, where they have samples."""
    scores = [Scores(lab.folder.run(trial), lab.times) for trial in trials]
    observables = [one.observable(goal) for one in scores for goal in lab.goals]
    if any(observable is None for observable in observables):
        return largest_error(trials, coefficients)
    total: Any = sum(float(c) * observable for c, observable in zip(coefficients.flat, observables, strict=True))
    total.gamma_method()
    return float(total.dvalue)


def difference(lab: Laboratory, trial: Trial, other: Trial, n: int = 0) -> Result:
    """Of the two trials' results for goal `n`. It is paired, where they have samples."""
    observables = [Scores(lab.folder.run(one), lab.times).observable(lab.goals[n]) for one in (trial, other)]
    if all(observable is not None for observable in observables):
        return paired_difference(*observables)
    own, theirs = trial.results[n], other.results[n]
    return Result(value=own.value - theirs.value, error=math.hypot(own.error, theirs.error))


def _solve(lab: Laboratory, record: Record) -> str:
    match = Match(lab.space, lab.goals)
    record.best = match.solution(record.trials, lambda trials, weights: error_of_sum(lab, trials, weights))
    if best := record.best:
        solved = [f"{name} = {with_error(best.values[name], error)}" for name, error in best.errors.items()]
        return f"{', '.join(solved)} gives {', '.join(goal.name for goal in lab.goals)} = {results_text(best.results)}."
    spans = []
    for n, goal in enumerate(lab.goals):
        found = [trial.results[n].value for trial in finished(record.trials)]
        spans.append(f"{goal.name} runs from {min(found):.4g} to {max(found):.4g}, and its target is {goal.target:.4g}")
    return f"The target is outside the range that the trials cover: {'; '.join(spans)}. Nothing is extrapolated."


def _best(lab: Laboratory, record: Record) -> str:
    (goal,), winner = lab.goals, finished(record.fresh)[-1]
    start = next((trial for trial in finished(record.fresh) if trial.values in lab.space.starts[:1]), None)
    found = f"{values_text(winner.values, lab.space.free)} gives {goal.name} = {results_text(winner.results)}"
    record.best = _answer(winner)
    if not start:
        return f"On fresh data, {found}."
    if winner is start and record.fresh[-1] is not start:
        return f"The winner failed on fresh data, so the start stays: {found}."
    if winner is start:
        return f"Nothing was found that beats the start. On fresh data, {found}."
    change = difference(lab, start, winner)
    gain, error = goal.sign * change.value, change.error
    compared = (
        f"On fresh data, {found}, and the start {results_text(start.results)}: a gain of {with_error(gain, error)}."
    )
    if gain > CLEARLY * error:
        return f"The winner beats the start. {compared}"
    record.best = _answer(start)
    return f"Nothing was found that clearly beats the start, which stays. {compared}"


def _front(lab: Laboratory, record: Record) -> str:
    done = finished(record.fresh)
    y = np.array([[result.value for result in trial.results] for trial in done]) * [goal.sign for goal in lab.goals]
    beaten = dominators(y)
    record.front = [_answer(done[n]) for n in np.argsort(y[:, 0]) if not beaten[n]]
    lines = [f"  {values_text(one.values, lab.space.free)}: {results_text(one.results)}" for one in record.front]
    return "\n".join([f"The front of {' and '.join(goal.name for goal in lab.goals)}, on fresh data:", *lines])


def _answer(trial: Trial) -> Answer:
    return Answer(values=trial.values, results=trial.results, run=trial.run)
