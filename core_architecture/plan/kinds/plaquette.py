"""P = Re Tr [ U_mu(x) U_nu(x + mu) U_mu(x + nu)^dag U_nu(x)^dag ] / 3"""

from typing import Any, Literal

from core_architecture.plan.clauses.common import COMMON, common
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.links import LINK_SMEARING, links_of
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording
from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Measurement


class Plaquette(Measurement):
    kind: Literal["plaquette"] = "plaquette"
    planes: Literal["all", "spatial", "temporal"] = "all"
    links: LinkSmearing | None = None

    @property
    def definition(self) -> str:
        planes = self.planes.replace("all", "all six")
        return f"P = Re Tr / 3 of the plaquette, averaged over sites and {planes} planes."

    def identity(self) -> Identity:
        return super().identity() | {"planes": self.planes, "links": identity_of(self.links)}

    def parameters(self) -> dict[str, Any]:
        return {"planes": self.planes}


def _expand(draft: Draft) -> list[Entry]:
    planes = draft.take("planes", "all")
    return [common(draft, f"plaquette_{planes}".removesuffix("_all")) | {"planes": planes, "links": links_of(draft)}]


WORDING = Wording(
    [Head("plaquette", "plaquette", _expand)],
    [
        Clause("planes:(all|spatial|temporal) planes", "spatial planes", lambda m: f"{m.planes} planes"),
        LINK_SMEARING,
        *COMMON,
    ],
    lambda m: "plaquette",
)
