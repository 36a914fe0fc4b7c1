"""E = sum_{mu < nu} Tr F_mu,nu^2 and Q = sum_x Tr (Fxy Fzt + Fyz Fxt + Fzx Fyt) / (4 pi^2), along the engine's flow"""

from typing import Any

import numpy as np

from core_architecture.plan.kinds.flow import Flow
from core_architecture.verify.reference import gluons
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.reference.gluons import strength, trace_of
from core_architecture.verify.scale import Scale

_SPATIAL, _TEMPORAL = [(0, 1), (1, 2), (2, 0)], [(2, 3), (0, 3), (1, 3)]  # each is dual to its counterpart
_PLANES = {"E": _SPATIAL + _TEMPORAL, "E_spatial": _SPATIAL, "E_temporal": _TEMPORAL}


def estimate(m: Flow, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    flow = gluons.along_flow(field, field.smeared(m.links), m.action, m.step, max(m.measured_steps))
    history = {}
    for step, links in enumerate(flow):
        if step in m.measured_steps:
            history[step] = [_observe(m, name, links) for name in m.observables]
    return of_order_one(np.stack([history[step] for step in m.measured_steps], axis=2 if m.momenta else 1), matrices)


def shrink(m: Flow, scale: Scale) -> dict[str, Any]:
    at = scale.flow_steps(m.measured_steps)
    return gluons.shrink_momenta(m, scale) | {"at": at, "steps": max(at)}


def _observe(m: Flow, name: str, links: np.ndarray) -> np.ndarray:
    if name in _PLANES:
        fields = np.array([strength(links, *plane, traceless=True) for plane in _PLANES[name]])
        return gluons.averaged(m, trace_of(fields, fields).real.sum(axis=0))
    magnetic = np.array([strength(links, *plane, m.traceless) for plane in _SPATIAL])
    electric = np.array([strength(links, *plane, m.traceless) for plane in _TEMPORAL])
    return gluons.summed(m, trace_of(magnetic, electric).real.sum(axis=0) / (4 * np.pi**2))
