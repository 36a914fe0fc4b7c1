"""S(x0 + t, x0) = P+ U_t(x0 + t - 1)^dag ... U_t(x0)^dag for 0 <= t < Lt, and zero at any other place in space"""

from typing import Annotated, Literal

from pydantic import Field

from core_architecture.plan.documents import Model
from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of


class Static(Model):
    """Flavours whose propagator is the temporal Wilson line. They take no solve, and their fields are never smeared."""

    flavours: Annotated[list[Literal["c", "b"]], Field(min_length=1, max_length=2)]
    links: LinkSmearing | None = None

    def identity(self) -> Identity:
        return {"flavours": sorted(set(self.flavours)), "links": identity_of(self.links)}
