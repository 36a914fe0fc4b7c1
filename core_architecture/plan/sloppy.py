"""All-mode averaging: C = mean over all sources of C_sloppy + mean over the exact sources of (C_exact - C_sloppy)"""

from typing import Any, Literal

from pydantic import Field, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model
from core_architecture.plan.ends import MAX_SOURCES
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.identity import Identity


class Sloppy(Model):
    """All sources are solved loosely, and a few also to the quarks' own tolerance."""

    tolerance: float = Field(ge=1e-15, le=0.1)
    """Of every loose solve, forward or sequential."""
    exact: int = Field(1, ge=1, le=MAX_SOURCES)
    """How many sources are solved both ways."""
    choice: Literal["random", "first"] = "random"
    """`random` draws them anew on each configuration."""
    seed: int = 0

    @property
    def mark(self) -> float:
        """A factor on each loose solution. The rehearsal sets another, since a solver's own error can't be foreseen."""
        return 1.0

    @property
    def draw_seed(self) -> int | None:
        return self.seed if self.choice == "random" else None

    def identity(self) -> Identity:
        return {"tolerance": self.tolerance, "draw": {"exact": self.exact, "seed": self.draw_seed}}

    def parameters(self) -> dict[str, Any]:
        draw = {"exact_sources": self.exact, "exact_seed": self.draw_seed}
        return {"sloppy_tolerance": self.tolerance, "sloppy_mark": self.mark, **draw}

    def check(self, ensemble: Ensemble, quarks: list[str], sources: int) -> None:
        if self.exact > sources:
            cause = f"It asks for {self.exact} exact sources, but has {sources} in all."
            raise Refusal(cause, "Add sources, as in `16 random sources`.")
        for quark in quarks:
            if self.tolerance < (own := ensemble.action(quark).tolerance):
                cause = f"The sloppy tolerance {self.tolerance:g} is tighter than the {quark} quark's own, {own:g}."
                raise Refusal(cause, "Loosen it, or set the exact one with `solver tolerance`.")

    @model_validator(mode="after")
    def _check_seed(self) -> "Sloppy":
        if self.seed and self.choice == "first":
            raise ValueError("the first sources are not drawn, so they take no seed")
        return self
