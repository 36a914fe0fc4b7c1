"""eta(x) = delta(x, x0)"""

import numpy as np

from core_architecture.plan.shape import Site


def eta(x0: Site, dims: Site) -> np.ndarray:
    """[t, z, y, x]"""
    profile = np.zeros(dims[::-1])
    profile[x0[::-1]] = 1
    return profile


def sink(quarks: np.ndarray) -> np.ndarray:
    """From [slice, site, ...] to the places on a slice at which the sink's operator is formed."""
    return quarks


def sink_phases(phases: np.ndarray) -> np.ndarray:
    """From [p, site] to those places."""
    return phases
