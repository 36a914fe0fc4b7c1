"""A Gaussian process for each goal, with each trial's error as its noise, and what a candidate is expected to gain.

One goal:   E[max(best - f(x), 0)], the expected improvement.
Two goals:  the area that (f1(x), f2(x)) is expected to add to what the front dominates.

Here less is always better.
"""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import norm
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern

Array = NDArray[Any]
LENGTHS = (0.15, 5.0)  # in units of a variable's range; a few trials can't tell shorter ones from noise
ANGLES = (0.15, 1.0)  # between operators, of which orthogonal ones lie 1 apart
CONTRAST = 3.0  # errors by which a goal is taken to vary at least
MARGIN = 0.1  # of the trials' span, from the worst of them to the corner of the area


def expected_gain(x: Array, y: Array, errors: Array, pending: Array, candidates: Array, isotropic: bool) -> Array:
    """`y` and `errors` are [trial, goal]. A `pending` trial is taken to give what is expected of it."""
    points = np.vstack([x, pending, candidates])
    fits = [_predict(x, y[:, n], errors[:, n], pending, points, isotropic) for n in range(y.shape[1])]
    mean, spread = np.transpose(fits, (1, 2, 0))
    seen, mean, spread = mean[: -len(candidates)], mean[-len(candidates) :], spread[-len(candidates) :]
    if y.shape[1] == 1:
        return _shortfall(seen.min(), mean[:, 0], spread[:, 0])

    # The area that is not yet dominated is a row of strips, and the two goals are independent.
    corner = seen.max(axis=0) + MARGIN * np.ptp(seen, axis=0)
    front = seen[dominators(seen) == 0]
    front = front[np.argsort(front[:, 0])]
    widths = [_shortfall(edge, mean[:, 0], spread[:, 0]) for edge in [*front[:, 0], corner[0]]]
    heights = [_shortfall(top, mean[:, 1], spread[:, 1]) for top in [corner[1], *front[:, 1]]]
    return np.sum(np.diff(widths, axis=0, prepend=0) * heights, axis=0)


def dominators(y: Array) -> Array:
    """For each row, how many are as good in every goal and better in one."""
    as_good, better = (y[:, None] <= y[None]).all(axis=2), (y[:, None] < y[None]).any(axis=2)
    return np.sum(as_good & better, axis=0)


def _shortfall(level: float, mean: Array, spread: Array) -> Array:
    """E[max(level - f, 0)] for a normal f."""
    z = (level - mean) / spread
    return spread * (z * norm.cdf(z) + norm.pdf(z))


def _predict(x: Array, y: Array, errors: Array, pending: Array, points: Array, isotropic: bool) -> tuple[Array, Array]:
    """In units of the trials' scatter. Trials that agree within their errors don't show that the goal is flat."""
    scale = max(y.std(), CONTRAST * np.median(errors)) or 1.0
    y, noise = (y - y.mean()) / scale, (errors / scale) ** 2 + 1e-6
    lengths, bounds = (0.5, ANGLES) if isotropic else (np.full(x.shape[1], 0.5), LENGTHS)
    kernel = ConstantKernel(1.0, (0.3, 30.0)) * Matern(lengths, bounds, nu=2.5)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a length at its bound is as meant
        process = GaussianProcessRegressor(kernel, alpha=noise).fit(x, y)
    if len(pending):
        noise = np.append(noise, np.full(len(pending), 1e-6))
        believed = np.append(y, process.predict(pending))
        process = GaussianProcessRegressor(process.kernel_, alpha=noise, optimizer=None)
        process.fit(np.vstack([x, pending]), believed)
    mean, spread = process.predict(points, return_std=True)
    return mean, np.maximum(spread, 1e-9)
