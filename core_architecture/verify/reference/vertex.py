"""G(p', p), by a solve through the bilinear, where programs take the outgoing quark from g5-hermiticity"""

import itertools
from functools import cache, partial
from typing import Any

import numpy as np

from core_architecture.plan.kinds.vertex import Vertex
from core_architecture.plan.plane_waves import FourMomentum
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.current import Insertion
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.momentum_propagator import from_wave, plane_wave, project, with_size
from core_architecture.verify.scale import Scale

COSTLY_AXES = ("current", "displacement")


def estimate(m: Vertex, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    found = np.stack([_between(m, field, p, out, matrices) for p, out in m.momentum_pairs], axis=1)
    left = [None if axis in COSTLY_AXES else matrix for axis, matrix in matrices.items()]
    return with_size(found if m.line else found[:, :, 0]).folded(left)


def shrink(m: Vertex, scale: Scale) -> dict[str, Any]:
    momenta = scale.four_momenta(m.momenta)
    return {"momenta": momenta, "outgoing": m.outgoing and scale.four_momenta(m.outgoing), "line": scale.line(m.line)}


def _between(m: Vertex, field: Background, p: FourMomentum, out: FourMomentum, matrices: Matrices) -> np.ndarray:
    """[current, displacement, row, column]"""
    dims = field.ensemble.dims
    arriving = cache(partial(from_wave, field, p=p))
    transfer = plane_wave(out, dims) / plane_wave(p, dims)

    def one(currents: np.ndarray, paths: np.ndarray) -> np.ndarray:
        insertion = Insertion(m, field, m.currents, {"current": currents, "displacement": paths}, transfer)
        total = np.zeros((12, 12), complex)
        for a, b in insertion.flavours:
            source = insertion.apply(a, b, arriving(m.quark(b)), transposed=False)
            total += project(field.solve(m.quark(a), False, source), out, dims)
        return total

    rows = [matrices.get(axis, np.ones((1, 1))) for axis in COSTLY_AXES]
    return np.reshape(list(itertools.starmap(one, itertools.product(*rows))), (*map(len, rows), 12, 12))
