"""U_i(x) -> exp(i pi theta_i / L_i) U_i(x), on every link that a twisted quark takes. It gains pi theta / L."""

import json
from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from pydantic import Field

from core_architecture.plan.fields import Boost, Smearing
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import MASS_OF, QUARKS

Flavour = Literal["u", "d", "s", "c", "b"]
Angle = Annotated[float, Field(ge=-64, le=64)]
Twist = tuple[Angle, Angle, Angle]
UNTWISTED: Twist = (0.0, 0.0, 0.0)
_MARK = " twisted by "


def quark_name(flavour: str, twist: Twist) -> str:
    """`light`, or `light twisted by [0.0, 0.3, 0.5]`. A name holds in any plan, and in the rehearsal."""
    angles = [angle + 0.0 for angle in twist]  # or -0.0 would name another quark
    return MASS_OF[flavour] + (_MARK + json.dumps(angles) if any(angles) else "")


def mass_of(quark: str) -> str:
    return quark.partition(_MARK)[0]


def twist_of(quark: str) -> Twist:
    angles = quark.partition(_MARK)[2]
    return tuple(json.loads(angles)) if angles else UNTWISTED


def in_order(quarks: Iterable[str]) -> list[str]:
    """Each once, the lighter first."""
    return sorted(set(quarks), key=lambda quark: (QUARKS.index(mass_of(quark)), quark))


def twisted_boost(smearing: Smearing | None, flavour: str, anti: bool, twist: Twist) -> Boost:
    """The boost that smears on untwisted links as the field's own boost does on twisted ones."""
    if smearing is None:
        return 0, 0, 0
    sign = 1 if anti else -1
    x, y, z = (k + sign * angle / 2 for k, angle in zip(smearing.boost_of(flavour + "bar" * anti), twist, strict=True))
    return x, y, z


def check_links(operators: Iterable[str], twist: Callable[[str], Twist]) -> None:
    """Links that join two quark fields take their twist, so they must have the same."""
    for text in operators:
        for bilinear in parse_operator(text).bilinears:
            if (bilinear.displaced or bilinear.derivatives) and twist(bilinear.antiquark) != twist(bilinear.quark):
                raise ValueError(f"`{text}` has links between two quarks of different twist")
