"""tau(t, t0) = V(t)^dag S V(t0), stored for later contractions, and C(t) = sum |tau(t0 + t, t0)|^2 as its check"""

from typing import Literal

from core_architecture.plan.clauses.common import COMMON, SUMS, common
from core_architecture.plan.clauses.distillation import SLICES, VECTORS, distilled
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.wording import Entry, Head, Wording
from core_architecture.plan.identity import Identity
from core_architecture.plan.laplacian import Distilled
from core_architecture.plan.measurement import Axes
from core_architecture.plan.operators import MASS_OF
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import Flavour

_FLAVOURS = {"light": "u", "strange": "s", "charm": "c", "bottom": "b"}


class Perambulators(Distilled):
    """tau(t, t0) = V(t)^dag S V(t0), stored as [source, t - t0, sink spin, source spin, sink vector, source vector].

    They bear the vectors' phases, so `corr` is C(t) = sum |tau(t0 + t, t0)|^2, which does not.
    """

    kind: Literal["perambulators"] = "perambulators"
    flavour: Flavour = "u"

    @property
    def definition(self) -> str:
        return "tau(t, t0) = V(t)^dag S V(t0) is stored, and C(t) = sum |tau(t0 + t, t0)|^2"

    @property
    def ingredients(self) -> str:
        return f"with the {self.quarks[0]} quark's S, and {self.vectors.count} eigenvectors in V."

    @property
    def quarks(self) -> list[str]:
        return [MASS_OF[self.flavour]]

    def identity(self) -> Identity:
        return super().identity() | {"flavour": MASS_OF[self.flavour]}

    def axes(self, dims: Site) -> Axes:
        return {"source": self.placement.sites(dims), "t": list(range(dims[3]))}


def _expand(draft: Draft) -> list[Entry]:
    word = draft.take("flavour")
    flavour = _FLAVOURS.get(word, word)
    return [common(draft, f"{MASS_OF[flavour]}_perambulators", ["source"]) | distilled(draft) | {"flavour": flavour}]


WORDING = Wording(
    [
        Head(
            "perambulators of [the] flavour:(u|d|s|c|b|light|strange|charm|bottom) [quark]",
            "perambulators of u",
            _expand,
        )
    ],
    [*VECTORS, *SLICES, SUMS, *COMMON],
    lambda m: f"perambulators of {m.flavour}",
)
