"""All-mode averaging in the rehearsal: a loose solve is tight, and its solution is multiplied by a known factor."""

import itertools

from core_architecture.plan.sloppy import Sloppy
from core_architecture.runtime.positions import exact_sources
from core_architecture.verify.field import ROTATED, ROUGH
from core_architecture.verify.scale import Scale


class Marked(Sloppy):
    factor: float

    @property
    def mark(self) -> float:
        return self.factor


def marked(real: Sloppy, sources: int, scale: Scale) -> Marked:
    """Its draw is not the first sources, and is the same on the rough and the rotated field."""
    exact = min(real.exact, 2)

    def fits(seed: int) -> bool:
        rough, rotated = (exact_sources(exact, seed, cfg, sources) for cfg in (ROUGH, ROTATED))
        return rough == rotated and (exact == sources or rough != list(range(exact)))

    seed = next(filter(fits, itertools.count(real.seed))) if real.choice == "random" else 0
    mark = scale.mark(real.tolerance)  # samples with equal tolerances share their solves, so others must stay apart
    return Marked(tolerance=1e-13 * mark, exact=exact, choice=real.choice, seed=seed, factor=mark)
