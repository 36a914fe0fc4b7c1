"""eta(x) = delta(t, t0)"""

import numpy as np

from core_architecture.plan.shape import Site


def eta(x0: Site, dims: Site) -> np.ndarray:
    profile = np.zeros(dims[::-1])
    profile[x0[3]] = 1
    return profile


def sink(quarks: np.ndarray) -> np.ndarray:
    """Each quark field is summed over the slice by itself, which leaves one place."""
    return quarks.sum(axis=1, keepdims=True)


def sink_phases(phases: np.ndarray) -> np.ndarray:
    return np.ones((1, 1))
