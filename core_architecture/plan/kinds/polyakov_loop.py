"""L = Tr [ prod_t U_t(x, t) ] / 3"""

from typing import Literal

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
