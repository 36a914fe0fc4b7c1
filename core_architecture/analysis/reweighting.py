"""<O> = <w O> / <w>, with a factor w for each configuration.

Each O becomes <O> + (O - <O>) w / <w>. These numbers have the reweighted mean, and the fluctuations of that ratio,
which hold those of w. So whatever is made of means is reweighted, errors and all. A product on one configuration, such
as Q^2, must be taken of the numbers as they were measured, and then reweighted: `product` does that.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from core_architecture.analysis.streams import Array
from core_architecture.errors import Refusal
from core_architecture.text import listing

MIN_EFFECTIVE = 15
Factors = Mapping[str, float]
"""By the configuration's name."""


def relative_weights(factors: Factors | None, configs: list[str]) -> Array | None:
    """w / <w> on these configurations."""
    if factors is None:
        return None
    if missing := [config for config in configs if config not in factors]:
        raise Refusal(
            f"There is no reweighting factor for the configurations {listing(missing, 6)}.",
            f"Give each one a line, with its name and its factor. The factors are for {listing(list(factors), 4)}.",
        )
    weights = np.array([factors[config] for config in configs])
    weights = weights / (np.abs(weights).max() or 1)
    if (weights < 0).all():
        raise Refusal("All reweighting factors are negative.", "Give the factors, and not their logarithms.")
    if not weights.mean() > 3 * weights.std() / np.sqrt(len(weights)) * (weights < 0).any():
        raise Refusal(
            "The mean of the reweighting factors is not clearly above zero, so nothing can be divided by it.",
            "Give the factors, and not their logarithms.",
        )
    if effective_size(weights) < min(MIN_EFFECTIVE, len(weights) / 2):
        raise Refusal(
            f"A few reweighting factors outweigh the rest, above all that of {configs[weights.argmax()]}: "
            f"{len(weights):,} configurations count as {effective_size(weights):.1f}, and no error could be trusted.",
            "Check the factors, or measure more configurations.",
        )
    return weights / weights.mean()


def reweighted(values: Array, weights: Array | None) -> Array:
    """Of [configuration, ...]."""
    if weights is None:
        return values
    weights = weights.reshape(-1, *[1] * (values.ndim - 1))
    mean = (weights * values).mean(axis=0)
    return mean + weights * (values - mean)


def as_measured(values: Array, weights: Array | None) -> Array:
    """Undoes `reweighted`. A configuration of no weight comes back as the mean."""
    if weights is None:
        return values
    weights = weights.reshape(-1, *[1] * (values.ndim - 1))
    mean = values.mean(axis=0)
    return mean + (values - mean) / np.where(np.abs(weights) > 1e-12, weights, np.inf)


def product(first: Array, second: Array, weights: Array | None) -> Array:
    """On each configuration, of two reweighted arrays."""
    return reweighted(as_measured(first, weights) * as_measured(second, weights), weights)


def effective_size(weights: Array) -> float:
    """So many configurations of equal weight would give the same error."""
    return float(weights.sum() ** 2 / (weights**2).sum())
