"""What the Green functions of RI/MOM share: quarks that start from exp(i p.y) on every site, in Landau gauge."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.identity import Identity
from core_architecture.plan.measurement import Axes, one_to
from core_architecture.plan.twists import in_order
from core_architecture.plan.valence import Valence

FourMomentum = tuple[float, float, float, float]
MATRIX_AXES: Axes = {"row": list(range(12)), "column": list(range(12))}
_Component = Annotated[float, Field(ge=-1024, le=1024)]


def _on_the_lattice(p: FourMomentum) -> FourMomentum:
    x, y, z, t = (n + 0.0 for n in p)  # or -0.0 would be another momentum
    if x % 1 or y % 1 or z % 1 or 2 * t % 1:
        raise ValueError("a four-momentum is (nx, ny, nz, nt), all whole but for nt, which may be half-whole")
    return x, y, z, t


FourMomenta = Annotated[
    list[Annotated[tuple[_Component, _Component, _Component, _Component], AfterValidator(_on_the_lattice)]],
    one_to(2048),
]


class PlaneWaves(Valence):
    momenta: FourMomenta
    """Of the incoming quark, as (nx, ny, nz, nt), with p = 2 pi n / L."""

    @property
    def flavours(self) -> set[str]:
        raise NotImplementedError

    @property
    def solved_momenta(self) -> list[FourMomentum]:
        """Each once."""
        return list(dict.fromkeys(self.momenta))

    @property
    def quarks(self) -> list[str]:
        return in_order(map(self.quark, self.flavours))

    @property
    def is_gauge_invariant(self) -> bool:
        return False

    def misfits(self, ensemble: Ensemble) -> list[FourMomentum]:
        """Those whose waves break the boundary condition in time. They are used as written, and deserve a warning."""
        return [p for p in self.solved_momenta if bool(p[3] % 1) != (ensemble.boundary_sign < 0)]

    def remarks(self) -> list[str]:
        return ["the 12 x 12 matrices have the index 3 spin + colour, and are not amputated"]

    def identity(self) -> Identity:
        return super().identity() | {"momenta": self.momenta}

    def parameters(self) -> dict[str, Any]:
        return {"incoming": list(map(list, self.momenta))}

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        labels = self.axes(ensemble.dims)["p"]
        if len(set(labels)) < len(labels):
            raise Refusal("A four-momentum, or a pair of them, stands twice.", "List each once.")
        if (self.gauge_fixing.gauge if self.gauge_fixing else ensemble.gauge_fixed) != "landau":
            raise Refusal(
                "The Green functions of RI/MOM are defined in Landau gauge, and these links are not in it.",
                "Add `Landau gauge`, or set `gauge_fixed: landau` in the ensemble's file if its fields already are.",
            )
