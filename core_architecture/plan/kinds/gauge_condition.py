"""F = mean of Re Tr U_mu / 3, and theta = mean of |sum_mu [A_mu(x) - A_mu(x - mu)]|^2 / 3, over the fixed directions"""

from typing import Literal

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON, GAUGE, common
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.wording import Entry, Head, Wording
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


def _expand(draft: Draft) -> list[Entry]:
    if not draft.has("gauge_fixing"):
        raise Refusal("The line names no gauge.", "Add `Coulomb gauge` or `Landau gauge`.")
    return [common(draft, f"{draft.take('gauge_fixing')['gauge']}_gauge")]


WORDING = Wording(
    [
        Head(f"fix to {GAUGE}", "fix to Landau gauge", _expand, lambda values: {"gauge_fixing": values}),
        Head("gauge condition", "gauge condition", _expand),
    ],
    COMMON,
    lambda m: "gauge condition",
)
