"""What is done to quark and gauge fields before they are contracted: smearing, Wilson lines and gauge fixing."""

import math
import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Discriminator, Field, Tag

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model, kind_of
from core_architecture.plan.gamma import DIRECTIONS
from core_architecture.plan.identity import Identity, identity_of

MAX_PATH = 512
Weight = Annotated[float, Field(ge=0, le=1)]
Boost = tuple[float, float, float]
FieldName = Literal["u", "d", "s", "c", "b", "ubar", "dbar", "sbar", "cbar", "bbar"]


class _LinkSmearing(Model):
    kind: str
    steps: int = Field(1, ge=1, le=1000)
    directions: Literal["all", "spatial"] = "all"

    @property
    def weights(self) -> dict[str, float]:
        """In the order that PyQUDA takes them."""
        raise NotImplementedError

    def identity(self) -> Identity:
        return {"kind": self.kind, "steps": self.steps, "directions": self.directions, **self.weights}


class Stout(_LinkSmearing):
    kind: Literal["stout"] = "stout"
    rho: Weight

    @property
    def weights(self) -> dict[str, float]:
        return {"rho": self.rho}


class Ape(_LinkSmearing):
    kind: Literal["ape"] = "ape"
    alpha: Weight
    """The weight of the staples; the old link has 1 - alpha."""

    @property
    def weights(self) -> dict[str, float]:
        return {"alpha": self.alpha}


class Hyp(_LinkSmearing):
    kind: Literal["hyp"] = "hyp"
    alpha1: Weight = 0.75
    alpha2: Weight = 0.6
    alpha3: Weight = 0.3

    @property
    def weights(self) -> dict[str, float]:
        return {"alpha1": self.alpha1, "alpha2": self.alpha2, "alpha3": self.alpha3}


LinkSmearing = Annotated[
    Annotated[Stout, Tag("stout")] | Annotated[Ape, Tag("ape")] | Annotated[Hyp, Tag("hyp")],
    Discriminator(kind_of, custom_error_type="kind", custom_error_message="`kind` must be stout, ape or hyp"),
]


class Smearing(Model):
    """Gaussian smearing of every quark field: (1 + width^2 / (4 steps) Laplacian)^steps."""

    width: float = Field(gt=0, le=1000)
    steps: int = Field(ge=1, le=2000)
    boost: Boost = (0.0, 0.0, 0.0)
    """The momentum that quarks and antiquarks favour, in units of 2 pi / L."""
    boosts: dict[FieldName, Boost] = {}
    """Replaces `boost` for single fields of the operator as written."""
    links: LinkSmearing | None = None

    def identity(self) -> Identity:
        boosts = {"boost": self.boost, "boosts": dict(self.boosts)}
        return {"width": self.width, "steps": self.steps, **boosts, "links": identity_of(self.links)}

    def check(self) -> None:
        if math.isclose(3 * self.width**2, 2 * self.steps):
            raise Refusal(
                f"PyQUDA divides by zero for a width of {self.width:g} in {self.steps} steps.",
                "Take more steps than 1.5 width^2.",
            )

    def boost_of(self, field: str) -> Boost:
        return self.boosts.get(field, self.boost)  # type: ignore[call-overload]

    @property
    def rms_radius(self) -> float:
        """Of the smearing kernel on unit links."""
        return self.width * math.sqrt(1.5)


def path_steps(path: str) -> tuple[int, ...]:
    """`+2z -x` is (2, 2, 4): a direction, plus 4 for a step backwards. `0` is the empty path."""
    text = path.lower().replace("\u2212", "-")
    if text.strip() == "0":
        return ()
    if not re.fullmatch(r"([\s,]*[+-]?\d{0,4}[xyzt])+\s*", text):
        raise ValueError(f"`{path}` is not a path such as `0`, `+3z` or `+2x +3z -2x`")
    steps = [
        DIRECTIONS.index(axis) + 4 * (sign == "-")
        for sign, count, axis in re.findall(r"([+-]?)(\d*)([xyzt])", text)
        for _ in range(int(count or 1))
    ]
    if len(steps) > MAX_PATH:
        raise ValueError(f"a path may have {MAX_PATH} links at most")
    return tuple(steps)


def path_text(steps: tuple[int, ...]) -> str:
    legs = re.finditer(r"(.)\1*", "".join(map(str, steps)))
    words = (f"{'+-'[int(leg[1]) // 4]}{len(leg[0])}{DIRECTIONS[int(leg[1]) % 4]}" for leg in legs)
    return " ".join(words) or "0"


LinePath = Annotated[str, AfterValidator(lambda path: path_text(path_steps(path)))]


class WilsonLine(Model):
    """The W in `abar G W b`: from the antiquark's site to the quark's."""

    paths: list[LinePath] = Field(min_length=1, max_length=4096)
    """Such as "0", "+3z" or "+2x +3z -2x". They form the displacement axis."""
    links: LinkSmearing | None = None
    unit: bool = False
    """W = 1, with no links. Only in a fixed gauge."""

    def identity(self) -> Identity:
        return {"paths": self.paths, "links": identity_of(self.links), "unit": self.unit}

    @property
    def has_time_links(self) -> bool:
        return any("t" in path for path in self.paths)

    @property
    def leaves_its_slice(self) -> bool:
        return any(steps.count(3) != steps.count(7) for steps in map(path_steps, self.paths))

    def check(self, gauge: str | None) -> None:
        """`gauge` is the one that the links are fixed to."""
        if not self.unit:
            return
        if gauge is None:
            raise Refusal(
                "A displacement with no links averages to zero unless the gauge is fixed.",
                "Ask for Coulomb or Landau gauge, or set `gauge_fixed` in the ensemble's file "
                "if its fields already are.",
            )
        if gauge == "coulomb" and self.leaves_its_slice:
            raise Refusal(
                "Coulomb gauge leaves each time slice free, so a displacement in time with no links is undefined.",
                "Use Landau gauge, a spatial displacement, or a Wilson line.",
            )


class GaugeFixing(Model):
    gauge: Literal["coulomb", "landau"]
    tolerance: float = Field(1e-14, gt=0, lt=1)
    """On theta, the mean square of the gauge condition."""
    max_steps: int = Field(20000, ge=1, le=10_000_000)

    def identity(self) -> Identity:
        return {"gauge": self.gauge, "tolerance": self.tolerance}
