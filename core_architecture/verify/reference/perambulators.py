"""C(t) = sum |tau(t0 + t, t0)|^2"""

from typing import Any

import numpy as np

from core_architecture.plan.kinds.perambulators import Perambulators
from core_architecture.verify.reference import laplacian
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.correlator import sources_on
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.scale import Scale


def estimate(m: Perambulators, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    space = laplacian.space_of(field, m.vectors)
    times = [site[3] for site in sources_on(m.placement, field.ensemble.dims, cfg)]
    perambulators = np.array([np.roll(space.perambulator(m.quarks[0], False, t0), -t0, axis=0) for t0 in times])
    squares = (abs(perambulators) ** 2).sum(axis=(2, 3))
    return Estimate(squares.astype(complex), squares).folded(list(matrices.values()))


def shrink(m: Perambulators, scale: Scale) -> dict[str, Any]:
    return laplacian.shrink(m, scale)
