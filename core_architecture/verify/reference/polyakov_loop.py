"""L, as the trace of the path of Lt steps in t from every site"""

from core_architecture.plan.kinds.polyakov_loop import PolyakovLoop
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.reference.lattice import line, mean_trace


def estimate(m: PolyakovLoop, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    round_time = line(field.smeared(m.links), [3] * field.ensemble.dims[3])
    return of_order_one(mean_trace(round_time), matrices)
