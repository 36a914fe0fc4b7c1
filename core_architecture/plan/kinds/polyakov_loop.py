"""L = Tr [ prod_t U_t(x, t) ] / 3"""

from typing import Literal

from core_architecture.plan.clauses.common import COMMON, common
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.links import LINK_SMEARING, links_of
from core_architecture.plan.clauses.wording import Entry, Head, Wording
from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Measurement


class PolyakovLoop(Measurement):
    """The mean of Tr / 3 of the line round the time direction."""

    kind: Literal["polyakov_loop"] = "polyakov_loop"
    links: LinkSmearing | None = None

    @property
    def definition(self) -> str:
        return "L = Tr / 3 of the line round the time direction, averaged over sites, without the boundary's sign."

    def identity(self) -> Identity:
        return super().identity() | {"links": identity_of(self.links)}


def _expand(draft: Draft) -> list[Entry]:
    return [common(draft, "polyakov_loop") | {"links": links_of(draft)}]


WORDING = Wording(
    [Head("Polyakov loop", "Polyakov loop", _expand)], [LINK_SMEARING, *COMMON], lambda m: "Polyakov loop"
)
