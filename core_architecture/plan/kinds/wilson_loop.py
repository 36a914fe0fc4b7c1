"""W(R, T) = Re Tr / 3 of the R x T rectangle of links"""

from typing import Annotated, Any, Literal

from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Axes, Distinct, Lengths, Measurement, one_to
from core_architecture.plan.shape import Site

Plane = Literal["xy", "xz", "xt", "yx", "yz", "yt", "zx", "zy", "zt"]


class WilsonLoop(Measurement):
    """Re Tr / 3 of the R x T rectangle, averaged over sites and planes."""

    kind: Literal["wilson_loop"] = "wilson_loop"
    R: Lengths
    T: Lengths
    planes: Annotated[list[Plane], one_to(9), Distinct] = ["xt", "yt", "zt"]
    """R runs along the first direction of each, and T along the second."""
    links: LinkSmearing | None = None

    @property
    def definition(self) -> str:
        planes = ", ".join(self.planes)
        return f"W(R, T) = Re Tr / 3 of the R x T rectangle, averaged over sites and the planes {planes}."

    def identity(self) -> Identity:
        sides = {"R": self.R, "T": self.T}
        return super().identity() | sides | {"planes": sorted(self.planes), "links": identity_of(self.links)}

    def axes(self, dims: Site) -> Axes:
        return {"R": self.R, "T": self.T}

    def parameters(self) -> dict[str, Any]:
        return {"planes": self.planes}
