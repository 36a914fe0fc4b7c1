"""From one level of two hadrons in a box of side L to their momentum k in the centre of mass, and k cot delta.

The level's distance from the nearest free one is measured, and added to that free level's energy in the continuum.
So the hadrons' own lattice artefacts are not taken for an interaction.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core_architecture.analysis.statistics import Array, Chain, Estimate
from core_architecture.analysis.zeta import Frame, q_cot_delta
from core_architecture.plan.operators import Momentum


@dataclass(frozen=True)
class Level:
    """Each function takes x = (E, E_1, E_2, m_1, m_2): the level, its two free hadrons, and their masses."""

    length: int
    d: Momentum
    squares: list[int]
    """Of the free hadrons' momenta."""
    axis: Array | None

    @property
    def unit(self) -> float:
        return 2 * np.pi / self.length

    def energy(self, x: Array) -> float:
        free = np.sqrt(x[3:] ** 2 + self.unit**2 * np.array(self.squares))
        return float(x[0] - x[1] - x[2] + free.sum())

    def e_cm(self, x: Array) -> float:
        return float(np.sqrt(self.energy(x) ** 2 - self.unit**2 * np.dot(self.d, self.d)))

    def k_squared(self, x: Array) -> float:
        s = self.e_cm(x) ** 2
        return float((s - (x[3] + x[4]) ** 2) * (s - (x[3] - x[4]) ** 2) / (4 * s))

    def k_cot_delta(self, x: Array) -> float:
        e_cm = self.e_cm(x)
        frame = Frame(self.d, self.energy(x) / e_cm, (1 + (x[3] ** 2 - x[4] ** 2) / e_cm**2) / 2)
        return self.unit * q_cot_delta(self.k_squared(x) / self.unit**2, frame, self.axis)

    def delta(self, x: Array) -> float:
        """In degrees, from -90 to 90."""
        return float(np.degrees(np.arctan(np.sqrt(self.k_squared(x)) / self.k_cot_delta(x))))


def propagated(function: Callable[[Array], float], inputs: list[Estimate], chain: Chain, period: float = 0) -> Estimate:
    """To first order. An input that stands twice moves as one."""
    x = np.array([one.value for one in inputs])
    value = function(x)
    samples, spreads = np.full(chain.size + 1, value), []
    for one in {id(one): one for one in inputs}.values():
        step = 1e-7 * np.array([other is one for other in inputs])
        change = function(x + step) - function(x - step)
        slope = (change - (period and period * round(change / period))) / 2e-7
        samples += slope * (one.samples - one.value)
        spreads.append(slope * one.spread)
    return Estimate.of(samples, chain, float(np.linalg.norm(spreads)))
