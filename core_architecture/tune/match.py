"""Solves y(x) = target between trials:  x = sum_i w_i x_i,  where  sum_i w_i y_i = target,  sum_i w_i = 1,  w_i >= 0.

The n + 1 trials are the smallest simplex that holds the target, so nothing is extrapolated. The error of x is
(dx/dy) sum_i w_i dy_i, with that of the target, and with the shift that a curve through the nearest trials would give.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import qmc

from core_architecture.errors import Refusal
from core_architecture.text import counted
from core_architecture.tune.goals import Goal
from core_architecture.tune.record import Answer, Result, Trial, finished
from core_architecture.tune.search import Candidate
from core_architecture.tune.space import Range, Space
from core_architecture.tune.surrogate import Array

CLOSE = 0.2  # errors from the target, within which another trial would gain nothing
NEAREST = 12  # trials among which a simplex is sought, beside the corners
ErrorOf = Callable[[list[Trial], Array], float]
"""Of the sum of the trials' results with these coefficients, [trial, goal]."""


def largest_error(trials: list[Trial], coefficients: Array) -> float:
    """What no correlation can exceed. Trials on the same configurations come near it."""
    errors = [[result.error for result in trial.results] for trial in trials]
    return float(np.sum(np.abs(coefficients) * errors))


class _Table(NamedTuple):
    """The finished trials, the nearest to the target first."""

    trials: list[Trial]
    x: Array
    miss: Array
    """y - target, in units of `unit`."""
    unit: Array
    """Each goal's error."""


@dataclass(frozen=True)
class Match:
    space: Space
    goals: list[Goal]

    def check(self, budget: int) -> None:
        if budget < len(self._corners()):
            raise Refusal(f"A match begins with {len(self._corners())} trials, at the ends.", "Raise budget.trials.")
        if len(self.ranges) != len(self.space.free) or len(self.ranges) != len(self.goals):
            raise Refusal(
                f"{counted(len(self.goals), 'target')} can't fix the variables {', '.join(self.space.free)}.",
                "Give `match` one range, not `whole`, for each target, and a single choice to every other variable.",
            )

    @property
    def ranges(self) -> dict[str, Range]:
        return {name: v for name, v in self.space.free.items() if isinstance(v, Range) and not v.whole}

    def candidates(self, trials: list[Trial]) -> Iterator[Candidate]:
        """The corners, all at once. Each later trial needs the results of all before it."""
        places = [(corner, "corner") for corner in self._corners()]
        if not any(trial.state == "pending" for trial in trials):
            if len(finished(trials)) > len(self.goals):
                places += [(guess, "interpolation") for guess in self._guesses(self._table(trials))]
            places += [(point, "quasi-random") for point in qmc.Halton(len(self.goals), scramble=False).random(64)]
        for place, proposer in places:
            values = self.space.at(dict(zip(self.ranges, place, strict=True)))
            if not any(trial.values == values for trial in trials):
                yield Candidate(values, proposer)

    def ending(self, trials: list[Trial]) -> str | None:
        """Why no further trial is needed."""
        if len(finished(trials)) <= len(self.goals):
            return None
        table = self._table(trials)
        if not (simplex := _simplex(table)):
            has_corners = sum(trial.proposer == "corner" for trial in table.trials) == len(self._corners())
            return "the target is outside the range" if has_corners else None
        rows, _ = simplex
        is_near = np.abs(table.miss[0]).max() < CLOSE or np.abs(table.miss[rows]).max() < 1
        return "the target is met" if is_near or np.ptp(table.x[rows], axis=0).max() < 1e-3 else None

    def solution(self, trials: list[Trial], error_of: ErrorOf = largest_error) -> Answer | None:
        if len(finished(trials)) <= len(self.goals) or not (simplex := _simplex(table := self._table(trials))):
            return None
        rows, weights = simplex
        place, chosen = weights @ table.x[rows], [table.trials[row] for row in rows]
        values = self.space.at(dict(zip(self.ranges, place, strict=True)))
        slopes = _slopes(table) / table.unit
        curvature = _curvature(table, rows, weights)
        errors = {}
        for n, (name, variable) in enumerate(self.ranges.items()):
            measured = error_of(chosen, np.outer(weights, slopes[n]))
            of_target = slopes[n] * [goal.target_error for goal in self.goals]
            errors[name] = variable.slope(values[name]) * float(np.linalg.norm([measured, curvature[n], *of_target]))
        results = [
            Result(value=goal.target, error=error_of(chosen, np.outer(weights, axis)))
            for goal, axis in zip(self.goals, np.eye(len(self.goals)), strict=True)
        ]
        return Answer(values=values, errors=errors, results=results)

    def _corners(self) -> list[Array]:
        return [np.array(corner) for corner in itertools.product((0.0, 1.0), repeat=len(self.goals))]

    def _table(self, trials: list[Trial]) -> _Table:
        done = finished(trials)
        x = np.array([[v.place(trial.values[name]) for name, v in self.ranges.items()] for trial in done])
        y = np.array([[result.value for result in trial.results] for trial in done])
        errors = np.array([[result.error for result in trial.results] for trial in done])
        unit = np.maximum(errors.min(axis=0), 1e-5 * np.ptp(y, axis=0) + 1e-300)
        miss = (y - [goal.target for goal in self.goals]) / unit
        order = np.argsort(np.linalg.norm(miss, axis=1), kind="stable")
        return _Table([done[n] for n in order], x[order], miss[order], unit)

    def _guesses(self, table: _Table) -> list[Array]:
        guess = _curve(table)
        if not (simplex := _simplex(table)):
            return [guess] if ((guess > 0) & (guess < 1)).all() else []
        rows, weights = simplex
        corners = table.x[rows]
        is_inside = ((corners.min(axis=0) < guess) & (guess < corners.max(axis=0))).all()
        return [guess] * bool(is_inside) + [weights @ corners, corners.mean(axis=0)]


def _simplex(table: _Table) -> tuple[list[int], Array] | None:
    """Its rows and weights. The error of a linear interpolation goes as sum_i w_i |x_i - x|^2, so that is least."""
    size, found = table.x.shape[1] + 1, []
    usable = [n for n, trial in enumerate(table.trials) if n < NEAREST or trial.proposer == "corner"]
    for rows in map(list, itertools.combinations(usable, size)):
        matrix = np.vstack([table.miss[rows].T, np.ones(size)])
        if np.linalg.matrix_rank(matrix) == size:
            weights = np.linalg.solve(matrix, np.eye(size)[-1])
            if (weights >= -1e-12).all():
                offsets = table.x[rows] - weights @ table.x[rows]
                found.append((weights @ np.sum(offsets**2, axis=1), rows, weights))
    return min(found, key=lambda one: one[0])[1:] if found else None


def _curve(table: _Table) -> Array:
    """x at the target, from a parabola x(y) through the nearest three trials, or in more dimensions from a plane."""
    is_line = table.x.shape[1] == 1
    count = 3 if is_line else table.x.shape[1] + 1
    miss = table.miss[:count] / np.abs(table.miss[:count]).max(initial=1)
    powers = [np.ones((len(miss), 1)), miss] + [miss**2] * (is_line and len(miss) == 3)
    return np.linalg.lstsq(np.hstack(powers), table.x[:count], rcond=None)[0][0]


def _curvature(table: _Table, rows: list[int], weights: Array) -> Array:
    """The solution lies no further off than the simplex is wide around it, which is all that the corners alone tell."""
    place = weights @ table.x[rows]
    width = weights @ np.abs(table.x[rows] - place)
    if all(trial.proposer == "corner" for trial in table.trials) or len(table.trials) == len(rows):
        return width / 2
    if table.x.shape[1] > 1:
        return np.minimum(np.abs(table.x[0] - _slopes(table) @ table.miss[0] - place), width)
    return np.minimum(np.abs(_curve(table) - place), width)


def _slopes(table: _Table) -> Array:
    """dx/dy, [variable, goal]. Trials within a few errors of each other say little of it, and far ones no more."""
    weights = 1 / np.sqrt(9 + np.sum(table.miss**2, axis=1, keepdims=True))
    design = np.hstack([np.ones_like(weights), table.x])
    gradient = np.linalg.lstsq(weights * design, weights * table.miss, rcond=None)[0][1:]
    return np.linalg.pinv(gradient.T)
