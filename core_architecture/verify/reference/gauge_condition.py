"""theta = Tr [Delta Delta^dag] / 3, with Delta the traceless anti-Hermitian part of the links that leave a site"""

import numpy as np

from core_architecture.plan.kinds.gauge_condition import GaugeCondition
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.reference.lattice import dagger, link, mean_trace


def estimate(m: GaugeCondition, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    directions = 3 if m.gauge_fixing.gauge == "coulomb" else 4
    leaving = np.sum([link(field.links, mu) + link(field.links, mu + 4) for mu in range(directions)], axis=0)
    delta = leaving - dagger(leaving)
    delta -= np.trace(delta, axis1=-2, axis2=-1)[..., None, None] * np.eye(3) / 3
    functional = mean_trace(field.links[:directions]).real
    theta = mean_trace(delta @ dagger(delta)).real
    return of_order_one([functional, theta], matrices)
