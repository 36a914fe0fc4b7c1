"""P = Re Tr [ U_mu(x) U_nu(x + mu) U_mu(x + nu)^dag U_nu(x)^dag ] / 3"""

from typing import Any, Literal

from core_architecture.plan.clauses.common import COMMON
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.gluons import FLOWED, SLICES, flowed, gluonic
from core_architecture.plan.clauses.links import LINK_SMEARING, links_of
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording
from core_architecture.plan.gluons import Flowed, Gluonic
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Axes
from core_architecture.plan.shape import Site


class Plaquette(Gluonic):
    kind: Literal["plaquette"] = "plaquette"
    planes: Literal["all", "spatial", "temporal"] = "all"
    flow: Flowed | None = None

    @property
    def definition(self) -> str:
        planes = self.planes.replace("all", "all six")
        return f"P = Re Tr / 3 of the plaquette, averaged over {self.extent} and {planes} planes."

    def identity(self) -> Identity:
        return super().identity() | {"planes": self.planes, "flow": identity_of(self.flow)}

    def axes(self, dims: Site) -> Axes:
        return self.momentum_axes() | self.time_axes(dims)

    def parameters(self) -> dict[str, Any]:
        return {"planes": self.planes} | (self.flow.parameters() if self.flow else {})


def _expand(draft: Draft) -> list[Entry]:
    planes = draft.take("planes", "all")
    entry = gluonic(draft, f"plaquette_{planes}".removesuffix("_all"))
    return [entry | {"planes": planes, "links": links_of(draft), "flow": flowed(draft)}]


WORDING = Wording(
    [Head("plaquette", "plaquette", _expand)],
    [
        Clause("planes:(all|spatial|temporal) planes", "spatial planes", lambda m: f"{m.planes} planes"),
        *SLICES,
        LINK_SMEARING,
        FLOWED,
        *COMMON,
    ],
    lambda m: "plaquette",
)
