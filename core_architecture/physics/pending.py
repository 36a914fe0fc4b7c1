"""What a plan can state and the compiler can't lower."""

from collections.abc import Callable

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.measurement import Measurement

PENDING: dict[str, Callable[[Measurement, Ensemble], object]] = {
    # noise
    "A noise wall": lambda m, ensemble: getattr(m.placement, "noise", None),
    #
    # loops
    "A quark loop": lambda m, ensemble: hasattr(m, "noise"),
    #
    # operators
    "A flow of quark fields": lambda m, _: getattr(m, "flow", None),
    "A covariant derivative": lambda m, _: getattr(m, "has_derivative", False),
    #
    # vertices
    #
    # actions
    "An anisotropic ensemble": lambda m, ensemble: ensemble.anisotropy,
    "A Dirichlet boundary": lambda m, ensemble: m.quarks and ensemble.t_boundary == "dirichlet",
    "A twisted boundary": lambda m, ensemble: getattr(m, "twists", None),
    "A static quark": lambda m, ensemble: getattr(m, "static", None),
    "A propagator in position space": lambda m, ensemble: hasattr(m, "offsets"),
    #
    # walls
    #
    # gluons
}


def refuse_pending(m: Measurement, ensemble: Ensemble) -> None:
    for method, is_used in PENDING.items():
        if is_used(m, ensemble):
            raise Refusal(f"{method} is not built.", "Leave it out.")
