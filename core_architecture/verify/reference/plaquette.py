"""P, as the trace of a closed path of four links"""

from typing import Any

import numpy as np

from core_architecture.plan.kinds.plaquette import Plaquette
from core_architecture.verify.reference import gluons
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.reference.lattice import line
from core_architecture.verify.scale import Scale

_SPATIAL, _TEMPORAL = [(0, 1), (0, 2), (1, 2)], [(0, 3), (1, 3), (2, 3)]
_PLANES = {"spatial": _SPATIAL, "temporal": _TEMPORAL, "all": _SPATIAL + _TEMPORAL}


def estimate(m: Plaquette, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    links = gluons.prepared_links(m, m.flow, field)
    loops = np.mean([line(links, [mu, nu, mu + 4, nu + 4]) for mu, nu in _PLANES[m.planes]], axis=0)
    return of_order_one(gluons.averaged(m, np.trace(loops, axis1=-2, axis2=-1).real / 3), matrices)


def shrink(m: Plaquette, scale: Scale) -> dict[str, Any]:
    return gluons.shrink_momenta(m, scale) | {"flow": scale.flowed(m.flow)}
