"""P = W(1, 1)"""

from core_architecture.plan.kinds.plaquette import Plaquette
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.reference.lattice import rectangle

_PLANES = {"spatial": ["xy", "xz", "yz"], "temporal": ["xt", "yt", "zt"], "all": ["xy", "xz", "yz", "xt", "yt", "zt"]}


def estimate(m: Plaquette, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    return of_order_one(rectangle(field.smeared(m.links), _PLANES[m.planes], 1, 1), matrices)
