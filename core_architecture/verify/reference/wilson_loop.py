"""W(R, T), as the trace of one closed path of links"""

from typing import Any

from core_architecture.plan.kinds.wilson_loop import WilsonLoop
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.reference.lattice import rectangle
from core_architecture.verify.scale import Scale


def estimate(m: WilsonLoop, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    links, loops = field.smeared(m.links), []
    for R in m.R:
        loops.append([rectangle(links, m.planes, R, T) for T in m.T])
    return of_order_one(loops, matrices)


def shrink(m: WilsonLoop, scale: Scale) -> dict[str, Any]:
    return {"R": scale.lengths(m.R), "T": scale.lengths(m.T)}
