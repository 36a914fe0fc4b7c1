"""corr = custom.<name>(latt_info, gauge, propagators, x0), for an observable that no other kind can state"""

import keyword
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON, SUMS, common
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.smearing import SMEARING, smearing
from core_architecture.plan.clauses.source import SOURCE, placement
from core_architecture.plan.clauses.values import label, quoted
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording, setting
from core_architecture.plan.dirichlet import source_time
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

    def check_dirichlet(self, dims: Site) -> None:
        source_time(self.source, dims)

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        if keyword.iskeyword(self.name):
            raise Refusal(f"A custom measurement can't be named `{self.name}`, a keyword of Python.", "Rename it.")


def _expand(draft: Draft) -> list[Entry]:
    keys = draft.given("description", "propagators", "observables", "per_time_slice", "gauge_invariant")
    source = placement(draft) | {"smearing": smearing(draft, "source")}
    return [common(draft, "custom", ["source", *["t"] * draft.has("per_time_slice")]) | keys | {"source": source}]


WORDING = Wording(
    [Head("custom description:TEXT", 'custom "The full definition, normalisation included."', _expand)],
    [
        Clause(
            "propagators propagators:LABELS",
            "propagators light, strange",
            lambda m: m.propagators and f"propagators {', '.join(m.propagators)}",
            lambda values: {"propagators": [name.lower() for name in values["propagators"]]},
        ),
        Clause(
            "observables observables:LABELS",
            'observables value, "its square"',
            lambda m: f"observables {', '.join(map(label, m.observables))}",
        ),
        Clause(
            "on each time-slice",
            "on each time slice",
            lambda m: m.per_time_slice and "on each time slice",
            setting({"per_time_slice": True}),
        ),
        Clause(
            "not gauge invariant",
            "not gauge invariant",
            lambda m: not m.gauge_invariant and "not gauge invariant",
            setting({"gauge_invariant": False}),
        ),
        *SOURCE,
        *SMEARING,
        SUMS,
        *COMMON,
    ],
    lambda m: f"custom {quoted(m.description)}",
)
