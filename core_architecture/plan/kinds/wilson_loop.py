"""W(R, T) = Re Tr / 3 of the R x T rectangle of links"""

from typing import Annotated, Any, Literal

from core_architecture.plan.clauses.common import COMMON, SUMS, common
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.links import LINK_SMEARING, links_of
from core_architecture.plan.clauses.steering import FITS
from core_architecture.plan.clauses.values import wholes
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording
from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Axes, Distinct, Lengths, Measurement, one_to
from core_architecture.plan.quantities.lengths import loop_sides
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


_PLANES = {"temporal": ["xt", "yt", "zt"], "spatial": ["xy", "xz", "yz"], "all": ["xt", "yt", "zt", "xy", "xz", "yz"]}


def _loops(draft: Draft) -> list[Entry]:
    sides = {side: draft.take(side, [1, 2, 3, 4]) for side in "RT"}
    return [common(draft, "wilson_loop", "RT") | sides | draft.given("planes") | {"links": links_of(draft)}]


def _potential(draft: Draft) -> list[Entry]:
    """Smeared links in time would change the static quark's action."""
    sides = {side: draft.take(side) or loop_sides(draft, side) for side in "RT"}
    return [_loops(draft)[0] | sides | {"links": links_of(draft, directions="spatial")}]


WORDING = Wording(
    [
        Head("Wilson loops", "Wilson loops", _loops),
        Head("static potential", "static potential", _potential, quantity="static_potential"),
    ],
    [
        Clause("R R:WHOLES", "R = 1..4", lambda m: f"R = {wholes(m.R)}"),
        Clause("T T:WHOLES", "T = 1..6", lambda m: f"T = {wholes(m.T)}"),
        Clause("planes planes:PLANES", "planes xt, yt", lambda m: f"planes {', '.join(m.planes)}"),
        Clause(
            "planes:(all|spatial|temporal) planes", "spatial planes", sets=lambda v: {"planes": _PLANES[v["planes"]]}
        ),
        LINK_SMEARING,
        SUMS,
        *FITS,
        *COMMON,
    ],
    lambda m: "Wilson loops",
)
