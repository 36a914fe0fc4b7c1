"""What the analysis of one measurement may know of the whole run."""

from dataclasses import dataclass, field
from typing import cast

from core_architecture.analysis.data import Data
from core_architecture.analysis.gathered import Vacuum
from core_architecture.plan.brackets import total_momenta
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.identity import Identity
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.measurement import Measurement


@dataclass(frozen=True)
class Study:
    ensemble: Ensemble
    measured: list[tuple[Measurement, Data]]
    vacuum: dict[str, dict[str, Vacuum]] = field(default_factory=dict)
    """By measurement and configuration."""

    @property
    def two_points(self) -> list[tuple[TwoPoint, Data]]:
        """They have nothing between their two ends, and normalise the others."""
        return [(cast(TwoPoint, m), data) for m, data in self.measured if _is_local_two_point(m)]

    def other_smearings(self, m: TwoPoint) -> list[tuple[TwoPoint, Data]]:
        """Those that join the fit of its mass."""
        if m.auxiliary or m.disconnected or "mass" not in (m.quantities or ()):
            return []
        joining = [(other, data) for other, data in self.two_points if other.joins_a_mass]
        alike = [(other, data) for other, data in joining if _unsmeared(other) == _unsmeared(m)]
        return [(other, data) for other, data in alike if other.identity() != m.identity()]


def _unsmeared(m: TwoPoint) -> Identity:
    ends = {name: end.model_copy(update={"smearing": None}) for name, end in m.ends.items()}
    return m.model_copy(update=ends).identity()


def _is_local_two_point(m: Measurement) -> bool:
    """Distilled fields and brackets have other overlaps than the same operators on a site."""
    return bool(m.operators) and not (m.insertions or hasattr(m, "vectors") or total_momenta(m.operators))
