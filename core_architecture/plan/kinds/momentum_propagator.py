"""S(p) = (1/V) sum_xy exp(-i p.x) S(x, y) exp(i p.y)"""

from typing import Literal

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON, SUMS, common
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.valence import FLAVOUR, TWIST, twists
from core_architecture.plan.clauses.values import counted, vectors
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording
from core_architecture.plan.identity import Identity
from core_architecture.plan.measurement import Axes
from core_architecture.plan.operators import MASS_OF
from core_architecture.plan.plane_waves import MATRIX_AXES, PlaneWaves
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import Flavour


class MomentumPropagator(PlaneWaves):
    """S(p) = (1/V) sum_xy exp(-i p.x) S(x, y) exp(i p.y), as a 12 x 12 matrix in Landau gauge."""

    kind: Literal["momentum_propagator"] = "momentum_propagator"
    flavour: Flavour

    @property
    def flavours(self) -> set[str]:
        return {self.flavour}

    @property
    def definition(self) -> str:
        return f"S(p) = (1/V) sum_xy exp(-i p.x) S_{self.flavour}(x, y) exp(i p.y)"

    def identity(self) -> Identity:
        return super().identity() | {"flavour": MASS_OF[self.flavour]}

    def axes(self, dims: Site) -> Axes:
        return {"p": self.momenta, **MATRIX_AXES}


def four_momenta(draft: Draft) -> list[tuple[float, ...]]:
    if not draft.has("four-momenta"):
        raise Refusal("The line names no four-momentum.", "Add a clause such as `four-momentum (1,1,1,1.5)`.")
    return draft.take("four-momenta")


def _expand(draft: Draft) -> list[Entry]:
    flavour = draft.take("flavour")
    draft.take("outgoing")  # which its clause leaves unset
    entry = {"flavour": flavour, "momenta": four_momenta(draft)} | twists(draft, [flavour])
    return [common(draft, f"{flavour}_momentum_propagator", ["p"]) | entry]


FOUR_MOMENTA = Clause(
    "four-momentum listed:FOURVECTORS",
    "four-momenta (1,1,1,1.5), (2,2,2,3.5)",
    lambda m: f"four-{counted('momentum', 'momenta', m.momenta)} {vectors(m.momenta)}",
    lambda values: {"four-momenta": values["listed"], "outgoing": None},
)
WORDING = Wording(
    [Head(f"momentum-propagators of [the] flavour:{FLAVOUR} [quark]", "momentum propagator of u", _expand)],
    [FOUR_MOMENTA, TWIST, SUMS, *COMMON],
    lambda m: f"momentum propagator of {m.flavour}",
)
