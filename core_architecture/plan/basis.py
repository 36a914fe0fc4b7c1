"""The quantum numbers from which `irreps/` has built a measurement's operators."""

from typing import Annotated, Literal

from pydantic import Field

from core_architecture.plan.algebra import MAX_DERIVATIVES
from core_architecture.plan.documents import Model

MAX_SQUARE = 12


class Basis(Model):
    """It decides no number. The analysis averages measurements that differ only in their rows and equivalent frames."""

    hadrons: list[Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9 _^*'/+-]{0,60}$")]] = Field(
        min_length=1, max_length=16
    )
    """Each is one hadron or a pair, such as `pi pi`."""
    isospin: Literal["0", "1/2", "1", "3/2", "2", "5/2", "3"]
    irrep: str
    row: int = Field(default=1, ge=1)
    max_square: int | None = Field(default=None, ge=0, le=MAX_SQUARE)
    """The bound on p^2 of each hadron of a pair."""
    derivatives: int | None = Field(default=None, ge=0, le=MAX_DERIVATIVES)
    """If set, a single meson stands for all bilinears of its flavours with up to so many."""
    g_parity: Literal["+", "-"] | None = None
