"""Correlated fits over many windows, averaged with the weights exp(-AIC / 2) (arXiv:2008.01069).

AIC = chi^2 + 2 (parameters) + 2 (points left out), which is chi^2 - 2 dof up to a constant.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core_architecture.analysis.findings import Quality, Unsupported
from core_architecture.analysis.statistics import MIN_FOR_ERRORS, Array, Chain, Estimate, Samples, fluctuations

MIN_FOR_FITS = 15
MIN_P_VALUE = 0.003

Model = Callable[[Array], tuple[Array, Array]]
"""From the parameters to the prediction [point] and its derivatives [point, parameter]."""


def require_samples(chain: Chain) -> None:
    if chain.size == 1:
        raise Unsupported("One configuration gives no error, so nothing is fitted.")
    if chain.size < MIN_FOR_FITS:
        lack = "an error or a covariance matrix" if chain.size < MIN_FOR_ERRORS else "a covariance matrix"
        raise Unsupported(f"{chain.size} configurations are too few for {lack}; a fit needs {MIN_FOR_FITS}.")


def aic(dof: int, p_value: float) -> float:
    """With the chi^2 that has this p-value for a known covariance."""
    from scipy.special import chdtri

    return float(chdtri(dof, p_value)) - 2 * dof


@dataclass(frozen=True)
class Fit:
    model: str
    window: tuple[float, float]
    parameters: Array
    errors: Array
    """From the covariance matrix: good enough to judge the fit, and not quoted."""
    response: Array
    """d parameters / d points."""
    points: Array
    chi2: float
    dof: int
    p_value: float
    inflation: float
    """For an estimated covariance. `errors` and `response` hold it."""


class Points:
    """Data to fit, with the covariance of their means."""

    def __init__(self, x: Array, samples: Samples, chain: Chain, spread: Array | None = None) -> None:
        require_samples(chain)
        self.x, self.chain, self.y = x, chain, samples[0]
        self.shifts = samples - samples[0]
        # Weights that knew the streams' offsets would steer the fit round them, and hide their scatter from its error.
        local = chain.within_streams(samples)
        self.offsets = samples - local
        self.scatter = chain.streams.scatter(chain.streams.gather(fluctuations(samples)))
        deltas = fluctuations(local)
        self.scale = np.abs(deltas).max(axis=0)
        if not (self.scale > 1e-13 * np.abs(self.y)).all():
            raise Unsupported("The data are the same on every configuration, so there is no variance to fit with.")
        deltas = deltas / self.scale
        # One tau_int for all points: a noisy one for each would spoil the cancellations between neighbours.
        # The steps between neighbours are what chi^2 mostly tests.
        unit = (local - local[0]) / self.scale / deltas.std(axis=0)
        tau = chain.gamma_method(np.diff(unit, axis=1) if len(x) > 1 else unit)[1]
        self.independent = chain.size / (2 * float(np.median(tau)))
        self.covariance = deltas.T @ deltas / (chain.size - 1) / self.independent
        if spread is not None:
            self.covariance += np.diag((spread / self.scale) ** 2)
        self.most = int(min(chain.size / 3, self.independent / 2))
        """Points in one fit, for a covariance matrix that can be inverted with confidence."""
        if self.most < 3:
            raise Unsupported(
                f"Autocorrelation leaves about {self.independent:.0f} independent configurations, "
                "too few for a covariance matrix."
            )

    def fit(self, name: str, points: Array, model: Model, guess: Array) -> Fit | None:
        """None if the covariance is singular, the search fails, or the data leave a parameter free."""
        from scipy.optimize import leastsq
        from scipy.special import fdtrc

        values, vectors = np.linalg.eigh(self.covariance[np.ix_(points, points)])
        if values[0] < 1e-13 * values[-1]:
            return None
        whiten = (vectors / np.sqrt(values)).T / self.scale[points]
        y = self.y[points]
        best, _, info, _, status = leastsq(
            lambda p: whiten @ (model(p)[0] - y),
            guess,
            Dfun=lambda p: whiten @ model(p)[1],
            full_output=True,
            maxfev=60,
        )
        jacobian, chi2 = whiten @ model(best)[1], float(info["fvec"] @ info["fvec"])
        norms = np.linalg.norm(jacobian, axis=0)
        if status > 4 or not (np.isfinite(chi2) and np.isfinite(norms).all() and norms.all()):
            return None
        u, singular, vt = np.linalg.svd(jacobian / norms, full_matrices=False)
        if singular[-1] < 1e-8 * singular[0]:
            return None
        inverse = (vt.T / singular) @ u.T / norms[:, None]

        # The covariance is itself estimated, from n samples: chi^2 follows Hotelling's distribution, the parameters
        # scatter more than with the true covariance, and the same samples understate that scatter.
        n, dof = self.independent, len(points) - len(guess)
        inflation = float(np.sqrt((n - 1) * (n - 2) / ((n - dof - 1) * (n - dof - 2))))
        inverse *= inflation
        # The streams' mean may miss the model by as much as they miss each other, in what no parameter can take up.
        excess = 1.0
        if dof and self.chain.streams.long:
            misses = whiten @ self.scatter[:, points].T
            misses -= u @ (u.T @ misses)
            excess = max(1.0, float(np.sum(misses**2)) * (n - dof - 2) / (dof * (n - 1)))
        chi2 /= excess
        errors = np.linalg.norm(inverse, axis=1) * np.sqrt(excess)
        p_value = float(fdtrc(dof, n - dof, chi2 * (n - dof) / (dof * (n - 1)))) if dof else np.nan
        window = (self.x[points[0]].item(), self.x[points[-1]].item())
        return Fit(name, window, best, errors, inverse @ whiten, points, chi2, dof, p_value, inflation)

    def fit_linear(self, name: str, points: Array, design: Array) -> Fit | None:
        guess = np.linalg.lstsq(design, self.y[points], rcond=None)[0]
        return self.fit(name, points, lambda p: (design @ p, design), guess)

    def parameter(self, fit: Fit, index: int) -> Samples:
        # The streams' offsets had no part in the covariance, so they need no inflation.
        shifts = self.shifts[:, fit.points] - (1 - 1 / fit.inflation) * self.offsets[:, fit.points]
        return fit.parameters[index] + shifts @ fit.response[index]

    def average(self, candidates: list[Fit | None], failure: str) -> tuple[Estimate, Quality]:
        """Of each fit's first parameter."""
        fits = [fit for fit in candidates if fit and fit.p_value > 1e-12]
        if not any(fit.p_value >= MIN_P_VALUE for fit in fits):
            raise Unsupported(failure)
        scores = np.array([aic(fit.dof, fit.p_value) for fit in fits])
        weights = np.exp((scores.min() - scores) / 2)
        weights /= weights.sum()
        samples = np.stack([self.parameter(fit, 0) for fit in fits], axis=1)
        mean = samples @ weights
        spread = float(np.sqrt(weights @ (samples[0] - mean[0]) ** 2))
        best = fits[weights.argmax()]
        quality = Quality(best.model, best.window, best.chi2, best.dof, best.p_value, float(weights.max()), len(fits))
        return Estimate.of(mean, self.chain, spread), quality
