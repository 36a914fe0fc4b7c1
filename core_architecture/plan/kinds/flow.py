"""dV/dt = -g0^2 (dS/dV) V, from V(0) = U"""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, model_validator

from core_architecture.plan.identity import Identity
from core_architecture.plan.measurement import Axes, Distinct, Measurement, one_to
from core_architecture.plan.shape import Site


class Flow(Measurement):
    """The clover energy E (its parts are E_spatial and E_temporal) and the charge Q, along the gradient flow."""

    kind: Literal["flow"] = "flow"
    action: Literal["wilson", "symanzik"] = "wilson"
    step: float = Field(gt=0, le=0.2)
    steps: int = Field(ge=0, le=100_000)
    at: Annotated[list[NonNegativeInt], one_to(100_001), Distinct] | None = None
    """The numbers of the steps after which to measure. The default is 0 to `steps`."""
    observables: Annotated[list[Literal["E", "E_spatial", "E_temporal", "Q"]], one_to(4), Distinct] = ["E", "Q"]

    @property
    def measured_steps(self) -> list[int]:
        return self.at or list(range(self.steps + 1))

    @property
    def definition(self) -> str:
        wanted = [f"the {'charge' if name == 'Q' else 'clover energy'} {name}" for name in self.observables]
        return f"Along the {self.action.capitalize()} flow: {' and '.join(wanted)}."

    def identity(self) -> Identity:
        times = {"step": self.step, "at": self.measured_steps}
        return super().identity() | times | {"action": self.action, "observables": self.observables}

    def axes(self, dims: Site) -> Axes:
        return {"observable": self.observables, "flow_time": [round(n * self.step, 12) for n in self.measured_steps]}

    def parameters(self) -> dict[str, Any]:
        return {"step": self.step, "steps": self.measured_steps}

    @model_validator(mode="after")
    def _check(self) -> Flow:
        if max(self.measured_steps) > self.steps:
            raise ValueError("`at` lists a step past `steps`")
        return self
