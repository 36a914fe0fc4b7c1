"""A fit with priors on what the data can't resolve: chi^2 = |data - model|^2 + |(parameters - means) / widths|^2.

A prior that is wide, or far from Gaussian, is a sum of narrow Gaussians. Each is fitted, all at once, and weighs with

    evidence = weight exp(-chi^2 / 2) / (product of its widths  sqrt(det curvature)).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from core_architecture.analysis.fitting import Fit, Points
from core_architecture.analysis.statistics import Array

Models = Callable[[Array], tuple[Array, Array]]
"""From [term, parameter] to the predictions [term, point] and their derivatives [term, point, parameter]."""
MAX_STEPS = 150
DOUBT = 1.25
"""Widens what the priors add to an error, since they are themselves a guess."""


@dataclass(frozen=True)
class Prior:
    """Its arrays run over the terms of the sum."""

    means: Array
    """[term, parameter]"""
    widths: Array
    """Infinite for a parameter that the data alone decide."""
    log_weights: Array
    logarithmic: Array
    """Whether the term is fitted to log C. A fit to C is unbiased for Gaussian noise; but where a few configurations
    are far larger than the rest, it sinks below every point (Peelle's puzzle), and one to log C does not."""
    starts: Array
    """Where the search for each term's best parameters begins."""

    def of(self, terms: Array) -> Prior:
        return Prior(*(getattr(self, key.name)[terms] for key in fields(self)))


def fit_with_prior(data: Points, name: str, points: Array, model: Models, prior: Prior) -> Fit | None:
    """The mean over the terms. None if the covariance is singular, or the data leave a parameter free."""
    whiten, free = data.whitening(points), int(np.isinf(prior.widths[0]).sum())
    if whiten is None or len(points) < free:
        return None
    # The data weigh against the priors with the errors that they truly have.
    caution = data.inflation(len(points) - free)
    best, residuals, jacobian = _minimise(data.y[points], whiten / caution, model, prior)
    norms = np.linalg.norm(jacobian, axis=1)
    terms = np.flatnonzero(np.isfinite(residuals).all(axis=1) & (np.isfinite(norms) & (norms > 0)).all(axis=1))
    u, singular, vt = np.linalg.svd(jacobian[terms] / norms[terms, None], full_matrices=False)
    volume = np.log(np.where(np.isinf(prior.widths), 1, prior.widths) * norms)[terms] + np.log(singular)
    evidence = prior.log_weights[terms] - np.sum(residuals[terms] ** 2, axis=1) / 2 - volume.sum(axis=1)
    evidence[singular[:, -1] < 1e-10] = -np.inf
    if not np.isfinite(evidence).any():
        return None
    weights = np.exp(evidence - evidence.max())
    weights /= weights.sum()

    inverse = (vt.swapaxes(1, 2) / np.maximum(singular, 1e-10)[:, None]) @ u.swapaxes(1, 2) / norms[terms, :, None]
    from_data, from_prior = np.split(inverse, [len(points)], axis=2)
    mean = weights @ best[terms]
    spreads = DOUBT * np.sqrt(weights @ ((best[terms] - mean) ** 2 + np.sum(from_prior**2, axis=2)))
    likeliest = weights.argmax()
    misses = residuals[terms[likeliest], : len(points)] * caution
    response = np.tensordot(weights, from_data, 1) / caution
    taken_up = u[likeliest, : len(points)]
    return data.judged(name, points, whiten, mean, response, taken_up, float(misses @ misses), spreads)


def likeliest(data: Points, points: Array, model: Models, prior: Prior, count: int) -> Prior:
    """The terms that these points favour, starting where they fit them: for a larger fit that holds this one."""
    whiten = data.whitening(points)
    if whiten is None:
        return prior.of(np.arange(len(prior.means))[:count])
    best, residuals, _ = _minimise(data.y[points], whiten, model, prior)
    return replace(prior, starts=best).of(np.argsort(np.sum(residuals**2, axis=1) / 2 - prior.log_weights)[:count])


def _minimise(y: Array, whiten: Array, model: Models, prior: Prior) -> tuple[Array, Array, Array]:
    """Levenberg and Marquardt's method, on all terms at once. The priors' rows follow those of the data."""
    unit = np.eye(prior.means.shape[1])

    def linearised(parameters: Array, terms: Array) -> tuple[Array, Array]:
        total, slopes = model(parameters)
        logarithmic = prior.logarithmic[terms, None]
        misses = np.where(logarithmic, y * np.log(total / y), total - y) @ whiten.T
        slopes = whiten @ (slopes * np.where(logarithmic, y / total, 1)[..., None])
        pulls = (parameters - prior.means[terms]) / prior.widths[terms]
        return np.hstack([misses, pulls]), np.concatenate([slopes, unit / prior.widths[terms, None]], axis=1)

    best, active = prior.starts.copy(), np.arange(len(prior.means))
    residuals, jacobian = linearised(best, active)
    chi2, damping = np.sum(residuals**2, axis=1), np.full(len(best), 1e-4)
    active = active[np.isfinite(chi2)]
    for step in range(MAX_STEPS):
        if not len(active):
            break
        transposed = jacobian[active].swapaxes(1, 2)
        curvature, gradient = transposed @ jacobian[active], transposed @ residuals[active, :, None]
        curvature = curvature * (1 + damping[active, None, None] * unit) + 1e-100 * unit
        trial = best[active] - np.linalg.solve(curvature, gradient)[..., 0]
        new_residuals, new_jacobian = linearised(trial, active)
        gain = chi2[active] - np.sum(new_residuals**2, axis=1)
        better = gain > 0
        moved = active[better]
        best[moved], residuals[moved], jacobian[moved] = trial[better], new_residuals[better], new_jacobian[better]
        chi2[moved] -= gain[better]
        settled = (np.abs(gain) < 2e-3) & (damping[active] < 1e-5) | (damping[active] > 1e6)
        hopeless = better & (step > 10) & (chi2[active] - 100 * gain > np.nanmin(chi2) + 40)
        damping[active] = np.maximum(damping[active] * np.where(better, 0.2, 4), 1e-13)
        active = active[~(settled | hopeless)]
    return best, residuals, jacobian
