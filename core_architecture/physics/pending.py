"""What a plan can state and the compiler can't lower."""

from collections.abc import Callable

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.measurement import Measurement

PENDING: dict[str, Callable[[Measurement, Ensemble], object]] = {
    # loops
    "A disconnected diagram": lambda m, ensemble: getattr(m, "disconnected", None),
}


def refuse_pending(m: Measurement, ensemble: Ensemble) -> None:
    for method, is_used in PENDING.items():
        if is_used(m, ensemble):
            raise Refusal(f"{method} is not built.", "Leave it out.")
