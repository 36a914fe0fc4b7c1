"""Correlated fits over many windows, averaged with the weights exp(-AIC / 2) (arXiv:2008.01069).

AIC = chi^2 + 2 (parameters) + 2 (points left out), which is chi^2 - 2 dof up to a constant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core_architecture.analysis.findings import Finding, Quality, Unsupported
from core_architecture.analysis.statistics import MIN_FOR_ERRORS, Array, Chain, Estimate, Samples, fluctuations
from core_architecture.plan.steering import UNSTEERED, Steering

MIN_FOR_FITS = 15
MIN_P_VALUE, GOOD_P_VALUE = 0.003, 0.1
TAU_POINTS = 16
"""So many are enough for a median of tau_int."""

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
    spreads: Array
    """What the priors add to each parameter's error. `errors` holds it."""


class Points:
    """Data to fit, with the covariance of their means."""

    def __init__(
        self, x: Array, samples: Samples, chain: Chain, spread: Array | None = None, steering: Steering = UNSTEERED
    ) -> None:
        require_samples(chain)
        self.correlated = steering.correlated is not False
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
        steps = np.diff(unit, axis=1) if len(x) > 1 else unit
        tau = chain.gamma_method(steps[:, :: -(-steps.shape[1] // TAU_POINTS)])[1]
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
        if not self.correlated:
            self.most = len(x)

    def whitening(self, points: Array) -> Array | None:
        """The matrix that turns the misses into the terms of chi^2. None if the covariance is singular."""
        covariance = self.covariance[np.ix_(points, points)]
        values, vectors = np.linalg.eigh(covariance if self.correlated else np.diag(covariance.diagonal()))
        return None if values[0] < 1e-13 * values[-1] else (vectors / np.sqrt(values)).T / self.scale[points]

    def inflation(self, dof: int) -> float:
        """The covariance is itself estimated, from n samples: the parameters scatter more than with the true
        covariance, and the same samples understate that scatter."""
        n = self.independent
        return float(np.sqrt((n - 1) * (n - 2) / ((n - dof - 1) * (n - dof - 2)))) if self.correlated else 1.0

    def fit(self, name: str, points: Array, model: Model, guess: Array) -> Fit | None:
        """None if the covariance is singular, the search fails, or the data leave a parameter free."""
        from scipy.optimize import leastsq

        whiten = self.whitening(points)
        if whiten is None:
            return None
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
        return self.judged(name, points, whiten, best, inverse, u, chi2, np.zeros(len(best)))

    def judged(
        self,
        name: str,
        points: Array,
        whiten: Array,
        best: Array,
        inverse: Array,
        u: Array,
        chi2: float,
        spreads: Array,
    ) -> Fit:
        """`inverse` is d parameters / d whitened points, and u u^T the part of those that the parameters take up."""
        from scipy.special import chdtrc, fdtrc

        n, dof = self.independent, round(len(points) - float(np.sum(u**2)))
        inflation, left = self.inflation(dof), np.eye(len(points)) - u @ u.T
        scaled = whiten * self.scale[points]
        covariance = scaled @ self.covariance[np.ix_(points, points)] @ scaled.T  # 1, if the fit is correlated
        # The streams' mean may miss the model by as much as they miss each other, in what no parameter can take up.
        excess = 1.0
        if dof and self.chain.streams.long:
            expected = dof * (n - 1) / (n - dof - 2) if self.correlated else np.trace(left @ covariance)
            excess = max(1.0, float(np.sum((left @ whiten @ self.scatter[:, points].T) ** 2) / expected))
        chi2 /= excess
        variances = np.sum(inverse @ covariance * inverse, axis=1) * inflation**2 * excess
        if not dof:
            p_value = np.nan
        elif self.correlated:  # Hotelling's distribution
            p_value = float(fdtrc(dof, n - dof, chi2 * (n - dof) / (dof * (n - 1))))
        else:  # the chi^2 distribution that has this sum's mean and variance (arXiv:2209.14188)
            kept = left @ covariance
            mean, square = np.trace(kept), np.trace(kept @ kept)
            p_value = float(chdtrc(mean**2 / square, chi2 * mean / square))
        window = (self.x[points].min().item(), self.x[points].max().item())
        errors, response = np.sqrt(variances + spreads**2), inflation * inverse @ whiten
        name += ", uncorrelated" * (not self.correlated)
        return Fit(name, window, best, errors, response, points, chi2, dof, p_value, inflation, spreads)

    def fit_linear(self, name: str, points: Array, design: Array) -> Fit | None:
        guess = np.linalg.lstsq(design, self.y[points], rcond=None)[0]
        return self.fit(name, points, lambda p: (design @ p, design), guess)

    def parameter(self, fit: Fit, index: int) -> Samples:
        # The streams' offsets had no part in the covariance, so they need no inflation.
        shifts = self.shifts[:, fit.points] - (1 - 1 / fit.inflation) * self.offsets[:, fit.points]
        return fit.parameters[index] + shifts @ fit.response[index]

    def average(self, candidates: Sequence[Fit | None], failure: str, index: int = 0) -> tuple[Estimate, Quality]:
        """Of one parameter of each fit."""
        fits = [fit for fit in candidates if fit and fit.p_value > 1e-12]
        if not any(fit.p_value >= MIN_P_VALUE for fit in fits):
            raise Unsupported(failure)
        scores = np.array([aic(fit.dof, fit.p_value) for fit in fits])
        weights = np.exp((scores.min() - scores) / 2)
        return self.weighted(fits, weights / weights.sum(), index)

    def weighted(self, fits: list[Fit], weights: Array, index: int = 0) -> tuple[Estimate, Quality]:
        samples = np.stack([self.parameter(fit, index) for fit in fits], axis=1)
        mean, priors = samples @ weights, np.array([fit.spreads[index] for fit in fits])
        spread = float(np.sqrt(weights @ ((samples[0] - mean[0]) ** 2 + priors**2)))
        best = fits[weights.argmax()]
        quality = Quality(best.model, best.window, best.chi2, best.dof, best.p_value, float(weights.max()), len(fits))
        return Estimate.of(mean, self.chain, spread), quality

    def asked_for(self, fit: Fit | None, index: int = 0) -> tuple[Estimate, Quality]:
        """The physicist's own fit stands, however poor."""
        if not fit:
            raise Unsupported("The fit that was asked for fails: its window leaves a parameter free.")
        return self.weighted([fit], np.ones(1), index)


def thinned(points: Array, most: int) -> Array:
    """At most so many, evenly from the first to the last."""
    return points[np.unique(np.linspace(0, len(points) - 1, min(most, len(points))).round().astype(int))]


def first_good(fits: Iterable[Fit | None]) -> Fit | None:
    """Of ever shorter windows, up to the first whose fit is good, the one of least AIC. Later ones are not computed."""
    tried = []
    for fit in filter(None, fits):
        tried += [fit] * (fit.p_value >= MIN_P_VALUE)
        if fit.p_value >= GOOD_P_VALUE:
            break
    return min(tried, key=lambda fit: aic(fit.dof, fit.p_value), default=None)


def say_if_poor(finding: Finding, quality: Quality, channel: str) -> None:
    if quality.p_value < MIN_P_VALUE:
        finding.say("The fit that was asked for does not describe the data, so its error means little.", channel)
