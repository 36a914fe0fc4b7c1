"""corr = custom.<name>(latt_info, gauge, propagators, x0), for an observable that no other kind can state"""

import keyword
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from core_architecture.errors import Refusal
from core_architecture.plan.ends import Placement
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import Smearing
from core_architecture.plan.identity import Identity
from core_architecture.plan.measurement import Axes, Distinct, Measurement, one_to
from core_architecture.plan.operators import Mass
from core_architecture.plan.shape import Site


class Custom(Measurement):
    """An observable outside this vocabulary. A model writes its code, and no reference checks its numbers."""

    kind: Literal["custom"] = "custom"
    description: str = Field(min_length=1, max_length=4000)
    """Its full definition, normalisation included."""
    source: Placement = Placement()
    propagators: Annotated[list[Mass], Distinct] = []
    observables: Annotated[list[str], one_to(4096), Distinct] = ["value"]
    per_time_slice: bool = False
    gauge_invariant: bool = True

    own_code: ClassVar[bool] = True

    @property
    def definition(self) -> str:
        return " ".join(self.description.split())

    @property
    def placement(self) -> Placement:
        return self.source

    @property
    def quarks(self) -> list[str]:
        return list(self.propagators)

    @property
    def smearings(self) -> list[Smearing]:
        return [self.source.smearing] if self.source.smearing else []

    @property
    def is_gauge_invariant(self) -> bool:
        return super().is_gauge_invariant and self.gauge_invariant and self.source.local

    def identity(self) -> Identity:
        return super().identity() | {
            "description": self.description,
            "source": self.source.identity(),
            "propagators": self.propagators,
            "observables": self.observables,
            "per_time_slice": self.per_time_slice,
            "gauge_invariant": self.gauge_invariant,
        }

    def axes(self, dims: Site) -> Axes:
        time = {"t": list(range(dims[3]))} if self.per_time_slice else {}
        return {"source": self.source.sites(dims), "observable": self.observables, **time}

    def parameters(self) -> dict[str, Any]:
        return self.source.parameters()

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        if keyword.iskeyword(self.name):
            raise Refusal(f"A custom measurement can't be named `{self.name}`, a keyword of Python.", "Rename it.")
