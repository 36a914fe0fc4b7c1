"""C(t), as a two-point function in which each line in turn is S M S, with M the current on all of its times"""

import itertools
from functools import cache
from typing import Any

import numpy as np

from core_architecture.plan.kinds.feynman_hellmann import FeynmanHellmann
from core_architecture.plan.language import has_index
from core_architecture.plan.shape import Site
from core_architecture.verify.reference import correlator
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.current import Current
from core_architecture.verify.reference.determinants import Amplitudes
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lines import Lines
from core_architecture.verify.scale import Scale

COSTLY_AXES = ("current", "q", "displacement")


def estimate(m: FeynmanHellmann, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    sites = correlator.sources_on(m.source, field.ensemble.dims, cfg)
    found = np.array([_from_source(m, field, x0, matrices) for x0 in sites])
    left = [None if axis in COSTLY_AXES else matrix for axis, matrix in matrices.items()]
    return correlator.in_order(found, ["source", *COSTLY_AXES, "t"], matrices).folded(left)


def shrink(m: FeynmanHellmann, scale: Scale) -> dict[str, Any]:
    own = {"transfers": scale.transfers(m.transfers), "insertion_times": scale.times(m.insertion_times)}
    return correlator.shrink(m, scale) | own


def _from_source(m: FeynmanHellmann, field: Background, x0: Site, matrices: Matrices) -> np.ndarray:
    times = np.arange(field.ensemble.dims[3])
    slices = np.roll(times, -x0[3]).tolist()
    lines = Lines(m, field, x0, slices)
    window = {"tau": np.isin(times, m.insertion_times or times)}
    indexed = any(map(has_index, m.currents))

    def one(weights: Matrices) -> np.ndarray:
        @cache
        def paths(i: int) -> tuple[correlator.Flavours, Amplitudes]:
            current = Current(m, field, x0, i, {**weights, **window})
            return current.flavours, lines.through(current)

        return correlator.project(m, field, x0, slices, lambda i: paths(i if indexed else 0))

    rows = [matrices.get(axis, np.ones((1, 1))) for axis in COSTLY_AXES]
    found = np.array([one(dict(zip(COSTLY_AXES, row, strict=True))) for row in itertools.product(*rows)])
    return found.reshape(*map(len, rows), *found.shape[1:])
