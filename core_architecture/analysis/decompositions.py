"""What each form factor adds to the ratio R of `ratio.py`. To match the Euclidean gammas, p is (-i p_k, E).

spin 0      2 sqrt(Ei Ef) R = F P,  or  f_+ (P - D) + f_0 D,     P = pi + pf,  D = (pi - pf) (mi^2 - mf^2) / q^2
spin 1/2    R = Tr[projector Lf G Li] / sqrt(Tr[P+ Lf] Tr[P+ Li]),     L = (p.g + m) / 2E
  vector    G = G_M g + (G_E - G_M) P / (2 m (1 + Q^2 / 4 m^2))
  axial     G = G_A g g5 + G_P (pf - pi) g5 / (2 m)
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core_architecture.analysis.statistics import Array
from core_architecture.plan.gamma import G5, G_MU, ONE, P_PLUS, Matrix


@dataclass(frozen=True)
class Particle:
    mass: float
    momentum: Array

    @property
    def energy(self) -> float:
        return float(np.sqrt(self.mass**2 + self.momentum @ self.momentum))

    @property
    def vector(self) -> Array:
        return np.array([*(-1j * self.momentum), self.energy])

    @property
    def spinors(self) -> Matrix:
        return (np.tensordot(self.vector, G_MU, 1) + self.mass * ONE) / (2 * self.energy)


Factors = dict[str, complex]
Decomposition = Callable[[Particle, Particle, int, Matrix], Factors]
"""From the initial and the final particle, the current's direction and the projector."""


def q_squared(initial: Particle, final: Particle) -> float:
    """Negative if it is spacelike."""
    return float(np.sum((final.vector - initial.vector) ** 2).real)


def spinless(initial: Particle, final: Particle, mu: int, projector: Matrix) -> Factors:
    return {"F": (initial.vector + final.vector)[mu] / (2 * np.sqrt(initial.energy * final.energy))}


def semileptonic(initial: Particle, final: Particle, mu: int, projector: Matrix) -> Factors:
    along = (initial.vector - final.vector)[mu] * (initial.mass**2 - final.mass**2) / q_squared(initial, final)
    scalar = along / (2 * np.sqrt(initial.energy * final.energy))
    return {"f_+": spinless(initial, final, mu, projector)["F"] - scalar, "f_0": scalar}


def sachs(initial: Particle, final: Particle, mu: int, projector: Matrix) -> Factors:
    m = initial.mass
    convection = (initial.vector + final.vector)[mu] / (2 * m - q_squared(initial, final) / (2 * m)) * ONE
    return _between(initial, final, projector, {"G_E": convection, "G_M": G_MU[mu] - convection})


def axial(initial: Particle, final: Particle, mu: int, projector: Matrix) -> Factors:
    induced = (final.vector - initial.vector)[mu] / (2 * initial.mass) * G5
    return _between(initial, final, projector, {"G_A": G_MU[mu] @ G5, "G_P": induced})


def _between(initial: Particle, final: Particle, projector: Matrix, vertices: dict[str, Matrix]) -> Factors:
    norm = np.sqrt(np.trace(P_PLUS @ initial.spinors) * np.trace(P_PLUS @ final.spinors))
    return {name: np.trace(projector @ final.spinors @ g @ initial.spinors) / norm for name, g in vertices.items()}
