"""O(t), with each F and the line as products of links along their paths"""

from functools import cache
from typing import Any

import numpy as np

from core_architecture.plan.fields import path_steps
from core_architecture.plan.kinds.gluon_operator import GluonOperator, indices
from core_architecture.verify.reference import gluons
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.reference.lattice import ahead, dagger, line
from core_architecture.verify.scale import Scale


def estimate(m: GluonOperator, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    links = gluons.prepared_links(m, m.flow, field)
    strength = cache(lambda mu, nu: gluons.strength(links, mu, nu, m.traceless))

    def along(path: str) -> list[np.ndarray]:
        steps = path_steps(path)
        there = line(links, steps)
        brought = cache(lambda rho, sigma: there @ ahead(strength(rho, sigma), steps) @ dagger(there))
        pairs = map(indices, m.observables)
        return [gluons.summed(m, gluons.trace_of(strength(*pair[:2]), brought(*pair[2:]))) for pair in pairs]

    return of_order_one(np.stack([along(path) for path in m.paths], axis=-2), matrices)


def shrink(m: GluonOperator, scale: Scale) -> dict[str, Any]:
    return gluons.shrink_momenta(m, scale) | {"paths": scale.paths(m.paths), "flow": scale.flowed(m.flow)}
