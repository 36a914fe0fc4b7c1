"""The next trial of a search: fill a reservoir, drop the invalid and the known, and take the surrogate's pick.

It depends on the seed and the trials so far, and on nothing else. So a campaign that is resumed goes the same way.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import qmc

from core_architecture.errors import Refusal
from core_architecture.tune import puct
from core_architecture.tune.goals import Goal
from core_architecture.tune.interpolators import Interpolator
from core_architecture.tune.record import Trial, Values, finished
from core_architecture.tune.space import Space
from core_architecture.tune.surrogate import Array, dominators, expected_gain

QUASI_RANDOM = 256
CHANGES = 48
STEP = 0.1  # of a range, in a small change


class Candidate(NamedTuple):
    values: Values
    proposer: str
    parent: str | None = None


Researcher = Callable[[Trial | None, list[Trial]], list[Candidate]]


@dataclass(frozen=True)
class Search:
    space: Space
    goals: list[Goal]
    seed: int
    researcher: Researcher | None = None
    choose_parent: Callable[[list[Trial], dict[str, float]], Trial | None] = puct.choose_parent

    def candidates(self, trials: list[Trial]) -> Iterator[Candidate]:
        """The best first. The caller takes the first that is valid."""
        yield from self._new([Candidate(values, "start") for values in self.space.starts], trials)
        rewards = self._rewards(finished(trials))
        parent = self.choose_parent(trials, rewards) if rewards else None
        plain = self._new(self._reservoir(parent, len(trials)), trials)
        proposed = self._new(self.researcher(parent, trials), trials) if self.researcher else []
        # As many plain candidates stand beside the researcher's, so that a poor model can't hold the search back.
        rivals = len(proposed) or len(plain)
        yield from self._ranked(proposed + plain[:rivals], trials)
        yield from plain[rivals:]

    def _reservoir(self, parent: Trial | None, number: int) -> list[Candidate]:
        rng, free = np.random.default_rng([self.seed, number]), self.space.free
        changes = []
        if parent or self.space.open:
            origin, run = (parent.values, parent.run) if parent else (self.space.starts[0], None)
            changes = [Candidate(self._near(origin, rng), "small change", run) for _ in range(CHANGES)]
        if self.space.open:
            return changes
        points = qmc.Halton(len(free), seed=self.seed).fast_forward(number).random(QUASI_RANDOM)
        spread = [self.space.at(dict(zip(free, point, strict=True))) for point in points]
        return [Candidate(values, "quasi-random") for values in spread] + changes

    def _near(self, parent: Values, rng: np.random.Generator) -> Values:
        values = dict(parent)
        for name, variable in self.space.free.items():
            if isinstance(variable, Interpolator):
                with suppress(Refusal):  # a sum may grow too long
                    values[name] = variable.near(parent[name], rng)
            else:
                values[name] = variable.at(variable.place(parent[name]) + STEP * rng.normal())
        return values

    def _new(self, candidates: list[Candidate], trials: list[Trial]) -> list[Candidate]:
        distinct: dict[str, Candidate] = {}
        for candidate in candidates:
            distinct.setdefault(repr(candidate.values), candidate)
        are_known = self.space.are_known([one.values for one in distinct.values()], [trial.values for trial in trials])
        return list(itertools.compress(distinct.values(), ~are_known))

    def _ranked(self, candidates: list[Candidate], trials: list[Trial]) -> list[Candidate]:
        done = finished(trials)
        if not candidates or len(done) < max(3, len(self.space.free) + 1):
            return candidates
        failed = [trial for trial in trials if trial.state == "failed"]
        pending = [trial for trial in trials if trial.state == "pending"]
        y, errors = losses(done, self.goals)
        # A failure counts as the worst result so far, or the search would return to its neighbours for ever.
        errors = np.vstack([errors, np.tile(y.std(axis=0) / 2, (len(failed), 1))])
        y = np.vstack([y, np.tile(y.max(axis=0), (len(failed), 1))])
        points = [trial.values for trial in done + failed + pending] + [one.values for one in candidates]
        x, waiting, offered = np.split(self.space.features(points), [len(y), len(trials)])
        gain = expected_gain(x, y, errors, waiting, offered, isotropic=bool(self.space.open))
        return [candidates[n] for n in np.argsort(-gain, kind="stable")]

    def _rewards(self, done: list[Trial]) -> dict[str, float]:
        if not done:
            return {}
        beaten = dominators(_cautious(done, self.goals))
        return {trial.run: 1 - count / len(done) for trial, count in zip(done, beaten, strict=True)}


def losses(done: list[Trial], goals: list[Goal]) -> tuple[Array, Array]:
    """[trial, goal], of which less is better, and their errors."""
    y = np.array([[result.value for result in trial.results] for trial in done])
    errors = np.array([[result.error for result in trial.results] for trial in done])
    for n, goal in enumerate(goals):
        if goal.is_scale and (y[:, n] > 0).all():
            y[:, n], errors[:, n] = np.log(y[:, n]), errors[:, n] / y[:, n]
    return y * [goal.sign for goal in goals], errors


def _cautious(done: list[Trial], goals: list[Goal]) -> Array:
    """One error on the bad side, so that no trial wins by being noisy."""
    y, errors = losses(done, goals)
    return y + errors


def leaders(trials: list[Trial], goals: list[Goal]) -> list[Trial]:
    """The best trial, or the Pareto front in the order of the first goal."""
    if not (done := finished(trials)):
        return []
    y = _cautious(done, goals)
    beaten = dominators(y)
    front = [done[n] for n in np.argsort(y[:, 0], kind="stable") if not beaten[n]]
    return front if len(goals) > 1 else front[:1]
