"""F = mean of Re Tr U_mu / 3, and theta = mean of |sum_mu [A_mu(x) - A_mu(x - mu)]|^2 / 3, over the fixed directions"""

from typing import Literal

from core_architecture.plan.fields import GaugeFixing
from core_architecture.plan.measurement import Axes, Measurement
from core_architecture.plan.shape import Site


class GaugeCondition(Measurement):
    """How well the gauge was fixed: the functional (the mean of Re Tr U / 3) and theta."""

    kind: Literal["gauge_condition"] = "gauge_condition"
    gauge_fixing: GaugeFixing

    @property
    def definition(self) -> str:
        gauge = self.gauge_fixing.gauge.capitalize()
        return f"The mean of Re Tr U / 3 over the links that {gauge} gauge fixes, and theta."

    def axes(self, dims: Site) -> Axes:
        return {"observable": ["functional", "theta"]}
