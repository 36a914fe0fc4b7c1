"""Luescher's zeta function (Nucl. Phys. B354, 531), also in a moving frame (hep-lat/9503028, arXiv:1202.2145):

    Z[h](q^2) = sum_r h(r) / (r^2 - q^2) / sqrt(4 pi),        r = gamma^-1 (n - alpha d)

gamma^-1 shortens the part along the total momentum d, and h = 1 gives Z_00. The sum is continued analytically: its
heat kernel is summed directly for t > 1, and by Poisson's formula for t < 1.
"""

from dataclasses import dataclass

import numpy as np

from core_architecture.analysis.statistics import Array

_DEPTH = 36
"""Terms below exp(-36) are dropped."""
_NODES = 64


@dataclass(frozen=True)
class Frame:
    d: tuple[int, ...] = (0, 0, 0)
    gamma: float = 1.0
    alpha: float = 0.5
    """(1 + (m1^2 - m2^2) / E_cm^2) / 2"""

    def stretched(self, vectors: Array, factor: float) -> Array:
        d = np.array(self.d)
        return np.asarray(vectors + (factor - 1) * np.outer(vectors @ d, d) / max(d @ d, 1))


def zeta(q2: float, frame: Frame, axis: Array | None = None) -> float:
    """With h = 1, or with h = 3 (axis.r)^2 - r^2 for a unit vector, which gives 2 Z_20 / sqrt(5) about it."""

    def h(vectors: Array) -> Array:
        return np.ones(len(vectors)) if axis is None else 3 * (vectors @ axis) ** 2 - (vectors**2).sum(axis=1)

    centre, depth = frame.alpha * np.array(frame.d), _DEPTH + max(q2, 0)
    r = frame.stretched(_cube(frame.gamma * np.sqrt(depth) + 1) + centre.round() - centre, 1 / frame.gamma)
    distance = (r**2).sum(axis=1) - q2
    direct = h(r) @ (np.exp(-distance) / distance)

    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    t = ((nodes + 1) / 2) ** 2
    measure = weights * np.pi**1.5 / t  # dt (pi / t)^(3/2)
    n = _cube(np.sqrt(depth) / np.pi)
    n = n[n.any(axis=1)]
    w = frame.stretched(n, frame.gamma)
    images = (h(w) * np.cos(2 * np.pi * n @ centre)) @ np.exp(t * q2 - np.outer((w**2).sum(axis=1), np.pi**2 / t))
    if axis is None:
        dual = measure @ (images + np.expm1(t * q2)) - 2 * np.pi**1.5
    else:
        dual = -measure @ (images * (np.pi / t) ** 2)
    return float(direct + frame.gamma * dual) / (4 * np.pi) ** 0.5


def q_cot_delta(q2: float, frame: Frame, axis: Array | None = None) -> float:
    """Luescher's condition for an S wave, or for a P wave that is polarised along this axis."""
    anisotropic = 0.0 if axis is None else zeta(q2, frame, axis) / q2
    return (zeta(q2, frame) + anisotropic) / (frame.gamma * np.pi**1.5)


def _cube(reach: float) -> Array:
    size = int(np.ceil(reach))
    return np.asarray(np.indices((2 * size + 1,) * 3).reshape(3, -1).T - size)
