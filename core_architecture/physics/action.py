"""What the quarks' action and boundaries add to any measurement: its facts and cautions, and PyQUDA's limits."""

import math
from collections.abc import Iterator

from core_architecture.errors import Refusal
from core_architecture.physics.wording import Fact
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.valence import Valence


def check_anisotropy(ensemble: Ensemble) -> None:
    """PyQUDA sets the two clover coefficients by rescaling the spatial links, and only if xi_0 / nu is not 1."""
    if not (action := ensemble.anisotropy):
        return
    if bool(action.csw_spatial) != bool(action.csw_temporal):
        raise Refusal(
            "PyQUDA has no clover term in which only one of `csw_spatial` and `csw_temporal` is zero.",
            "Give both, or set both to 0 for the Wilson action.",
        )
    if action.xi_0 / action.nu == 1 and not math.isclose(action.csw_spatial / action.xi_0, action.csw_temporal):
        raise Refusal(
            "With nu = xi_0, PyQUDA takes the lattice for isotropic and would ignore `csw_spatial`.",
            "Check `nu` and `xi_0`. If they are equal, change `nu` in its twelfth digit.",
        )


def facts(m: Measurement) -> Iterator[Fact]:
    for flavour, twist in m.twists.items() if isinstance(m, Valence) else ():
        angles = ", ".join(f"{angle:g}" for angle in twist)
        yield f"Twist of {flavour}", f"theta = ({angles}); the quark gains pi theta / L, and its antiquark loses it"


def cautions(m: Measurement, ensemble: Ensemble) -> Iterator[str]:
    if m.quarks and ensemble.t_boundary == "dirichlet":
        yield "The Dirichlet boundary distorts the slices near it, and the times past it are those before the source."
