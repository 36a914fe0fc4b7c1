"""C(tau), as a two-point function with one line S M S through the current, which is solved for from the current"""

import itertools
from functools import cache, partial
from typing import Any

import numpy as np

from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import has_index
from core_architecture.plan.shape import Site
from core_architecture.verify.reference import correlator, four_quark
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.current import Current
from core_architecture.verify.reference.determinants import Amplitudes
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lines import Lines
from core_architecture.verify.reference.quark_flow import Flowed, shrink_flow
from core_architecture.verify.scale import Scale

COSTLY_AXES = ("current", "q", "displacement", "flow_time", "tau")


def estimate(m: ThreePoint, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    sites = correlator.sources_on(m.source, field.ensemble.dims, cfg)
    if m.four_quark:
        found = np.array([four_quark.with_pair(m, field, x0) for x0 in sites])
        return correlator.in_order(found, ["source", *four_quark.AXES], matrices).folded(list(matrices.values()))
    found = np.array([_with_sinks(m, field, x0, sites if m.coherent_sinks else [x0], matrices) for x0 in sites])
    left = [None if axis in COSTLY_AXES else matrix for axis, matrix in matrices.items()]
    return correlator.in_order(found, ["source", *COSTLY_AXES, "t_seq"], matrices).folded(left)


def shrink(m: ThreePoint, scale: Scale) -> dict[str, Any]:
    own = {"t_seq": scale.t_seq(m.t_seq), "transfers": scale.transfers(m.transfers), "flow": shrink_flow(m.flow, scale)}
    return correlator.shrink(m, scale) | own | {"separations": scale.separations(m.separations)}


def _with_sinks(m: ThreePoint, field: Background, x0: Site, owners: list[Site], matrices: Matrices) -> np.ndarray:
    return np.sum([_from_source(m, field, x0, owner, matrices) for owner in owners], axis=0)


def _from_source(m: ThreePoint, field: Background, x0: Site, owner: Site, matrices: Matrices) -> np.ndarray:
    """The current and the line into it belong to x0. The sink and the other lines belong to the source `owner`."""
    slices = [(owner[3] + t_seq) % field.ensemble.dims[3] for t_seq in m.t_seq]
    lines, feeding = Lines(m, field, owner, slices), Lines(m, field, x0, slices)
    indexed = any(map(has_index, m.currents))

    def one(weights: Matrices) -> np.ndarray:
        @cache
        def paths(i: int) -> tuple[correlator.Flavours, Amplitudes]:
            on = partial(Current, m, x0=x0, i=i, weights=weights)
            current = Flowed(m.flow, field, m.twist, weights["flow_time"], on) if m.flow else on(field)
            return current.flavours, lines.through(current, feeding)

        return correlator.project(m, field, owner, slices, lambda i: paths(i if indexed else 0))

    rows = [matrices.get(axis, np.ones((1, 1))) for axis in COSTLY_AXES]
    found = np.array([one(dict(zip(COSTLY_AXES, row, strict=True))) for row in itertools.product(*rows)])
    return found.reshape(*map(len, rows), *found.shape[1:])
