"""C(t), from the operators multiplied out in quark components, with a determinant for each pair of monomials"""

from typing import Any

import numpy as np

from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.shape import Site
from core_architecture.verify.reference import correlator
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lines import Lines
from core_architecture.verify.scale import Scale


def estimate(m: TwoPoint, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    sites = correlator.sources_on(m.source, field.ensemble.dims, cfg)
    found = np.array([_from_source(m, field, x0) for x0 in sites])
    return correlator.in_order(found, ["source", "displacement", "t"], matrices).folded(list(matrices.values()))


def shrink(m: TwoPoint, scale: Scale) -> dict[str, Any]:
    return correlator.shrink(m, scale)


def _from_source(m: TwoPoint, field: Background, x0: Site) -> np.ndarray:
    times = list(range(field.ensemble.dims[3]))
    lines = Lines(m, field, x0, times)

    def along(path: str) -> np.ndarray:
        amplitudes = lines.to_sink(path)
        return correlator.project(m, field, x0, times, lambda i: (None, amplitudes))

    return np.roll([along(path) for path in (m.line.paths if m.line else ["0"])], -x0[3], axis=1)
