"""What the analysis of one measurement may know of the whole run."""

from dataclasses import dataclass
from typing import cast

from core_architecture.analysis.data import Data
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.measurement import Measurement


@dataclass(frozen=True)
class Study:
    ensemble: Ensemble
    measured: list[tuple[Measurement, Data]]

    @property
    def two_points(self) -> list[tuple[TwoPoint, Data]]:
        """They have nothing between their two ends, and normalise the others."""
        return [(cast(TwoPoint, m), data) for m, data in self.measured if m.operators and not m.insertions]
