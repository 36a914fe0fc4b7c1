"""A custom step has no definition that a machine can read, so the rehearsal can only compare it with itself."""

from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.kinds.custom import Custom
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.scale import Scale


def estimate(m: Custom, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    raise Refusal(f"The custom step `{m.name}` has no reference.", "Check its numbers by hand.")


def shrink(m: Custom, scale: Scale) -> dict[str, Any]:
    return {"source": scale.source(m.source)}
