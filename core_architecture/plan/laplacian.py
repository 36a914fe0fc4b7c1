"""What distilled measurements share: V(t), the lowest eigenvectors of minus the spatial Laplacian, and their slices."""

import math
from typing import Any

from pydantic import Field, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model
from core_architecture.plan.ends import Placement, Positions
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.saving import Folder
from core_architecture.plan.shape import ORIGIN

MAX_VECTORS = 1024


class Vectors(Model):
    count: int = Field(ge=1, le=MAX_VECTORS)
    """On each time slice."""
    links: LinkSmearing | None = None
    """Those of the Laplacian, and of any derivative or Wilson line."""
    eigenvectors_from: Folder | None = None
    """A folder to read them from. What is read is checked against the gauge field, so it decides no number."""
    perambulators_from: Folder | None = None
    """Likewise. They must have been made with those eigenvectors, whose phases they bear."""

    def identity(self) -> Identity:
        return {"count": self.count, "links": identity_of(self.links)}

    @model_validator(mode="after")
    def _check_folders(self) -> "Vectors":
        if self.perambulators_from and not self.eigenvectors_from:
            raise ValueError('perambulators bear the phases of their eigenvectors, so add `eigenvectors from "DIR"`')
        return self


class Slices(Model):
    """The time slices on which the quarks start."""

    positions: Positions = [ORIGIN]
    """Each is (0, 0, 0, t)."""
    shift_seed: int | None = None
    """If set, all move together by a random time that depends on this seed and on the configuration."""

    @property
    def placement(self) -> Placement:
        """A slice is placed as a wall is."""
        return Placement(shape="wall", positions=self.positions, shift_seed=self.shift_seed)

    def identity(self) -> Identity:
        positions = self.positions if isinstance(self.positions, list) else self.positions.identity()
        return {"positions": positions, "shift_seed": self.shift_seed}


class Distilled(Measurement):
    vectors: Vectors
    source: Slices = Slices()

    @property
    def placement(self) -> Placement:
        return self.source.placement

    def identity(self) -> Identity:
        return super().identity() | {"vectors": self.vectors.identity(), "source": self.source.identity()}

    def parameters(self) -> dict[str, Any]:
        vectors = self.vectors
        return self.placement.parameters() | {
            "vectors": vectors.count,
            "link_steps": vectors.links.steps if vectors.links else 0,
            "laplacian_links": identity_of(vectors.links),
            "eigenvectors_from": vectors.eigenvectors_from,
            "perambulators_from": vectors.perambulators_from,
        }

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        room = 3 * math.prod(ensemble.dims[:3])
        if self.vectors.count > room:
            raise Refusal(f"A time slice has only {room} eigenvectors.", "Ask for fewer.")
