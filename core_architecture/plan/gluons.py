"""What the gluonic observables share: a result on each time slice, sum_x exp(-i p.x) O(x, t), and flowed links.

Times and phases count from the origin.
"""

from typing import Any, Literal

from pydantic import Field, model_validator

from core_architecture.plan.correlator import Momenta
from core_architecture.plan.documents import Model
from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Axes, Measurement
from core_architecture.plan.shape import Site

MAX_STEPS = 100_000


class Flowed(Model):
    """The links after the gradient flow to t = steps * step."""

    action: Literal["wilson", "symanzik"] = "wilson"
    step: float = Field(gt=0, le=0.2)
    steps: int = Field(ge=1, le=MAX_STEPS)

    def identity(self) -> Identity:
        return {"action": self.action, "step": self.step, "steps": self.steps}

    def parameters(self) -> dict[str, Any]:
        return {"flow_step": self.step, "flow_steps": self.steps}


class Gluonic(Measurement):
    links: LinkSmearing | None = None
    """They are smeared before any flow."""
    per_time_slice: bool = False
    momenta: Momenta | None = None
    """Of each time slice, in units of 2 pi / L."""

    @property
    def extent(self) -> str:
        """Over what it is summed or averaged, for the definition."""
        if not self.per_time_slice:
            return "sites"
        return "the sites of each time slice" + (", with exp(-i p.x)," if self.momenta else "")

    def identity(self) -> Identity:
        slices = {"per_time_slice": self.per_time_slice or None, "momenta": self.momenta}
        return super().identity() | slices | {"links": identity_of(self.links)}

    def momentum_axes(self) -> Axes:
        return {"p": self.momenta} if self.momenta else {}

    def time_axes(self, dims: Site) -> Axes:
        return {"t": list(range(dims[3]))} if self.per_time_slice else {}

    @model_validator(mode="after")
    def _check_slices(self) -> "Gluonic":
        if self.momenta and not self.per_time_slice:
            raise ValueError("momenta are those of a time slice; add `on each time slice`")
        return self
