"""The parent of the next candidates is the trial s with the largest

    Q(s) + c P(s) sqrt(1 + T) / (1 + n(s)).

Q is the best reward among its children, or its own if it has none; P is a prior that falls with its rank; n counts its
descendants, failed ones too; and T counts all trials that have a parent. Rewards lie between 0 and 1.
"""

from __future__ import annotations

import math
from collections import Counter

from core_architecture.tune.record import Trial

EXPLORATION = 1.0


def choose_parent(trials: list[Trial], rewards: dict[str, float]) -> Trial:
    """`rewards` has the finished trials, by their `run`."""
    descendants = Counter(ancestor.run for trial in trials for ancestor in lineage(trial, trials)[1:])
    expansions = sum(trial.parent is not None for trial in trials)
    ranked = sorted((trial for trial in trials if trial.run in rewards), key=lambda trial: rewards[trial.run])
    total = len(ranked) * (len(ranked) + 1) / 2

    def score(rank: int) -> float:
        run = ranked[rank].run
        children = [rewards[trial.run] for trial in ranked if trial.parent == run]
        prior = (rank + 1) / total
        bonus = EXPLORATION * prior * math.sqrt(1 + expansions) / (1 + descendants[run])
        return max(children, default=rewards[run]) + bonus

    return ranked[max(range(len(ranked)), key=score)]


def lineage(trial: Trial, trials: list[Trial]) -> list[Trial]:
    """The trial, its parent, and so on."""
    by_run = {one.run: one for one in trials}
    line = [trial]
    while line[-1].parent in by_run:
        line.append(by_run[line[-1].parent])
    return line
