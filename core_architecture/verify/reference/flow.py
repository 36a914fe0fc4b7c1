"""E and Q, step by step along the CPU engine's flow"""

from typing import Any

import numpy as np

from core_architecture.cpu.lattice import observables, smearing
from core_architecture.plan.kinds.flow import Flow
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices, of_order_one
from core_architecture.verify.scale import Scale


def estimate(m: Flow, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    staples = smearing.staples if m.action == "wilson" else smearing.symanzik_staples
    gauge, history = field.engine_gauge(field.links), {}
    for step in range(max(m.measured_steps) + 1):
        gauge = smearing.flow(gauge, m.step, staples) if step else gauge
        if step in m.measured_steps:
            values = [*observables.energy(gauge), observables.topological_charge(gauge)]
            found = dict(zip(("E", "E_spatial", "E_temporal", "Q"), values, strict=True))
            history[step] = [found[name] for name in m.observables]
    return of_order_one(np.transpose([history[step] for step in m.measured_steps]), matrices)


def shrink(m: Flow, scale: Scale) -> dict[str, Any]:
    at = scale.flow_steps(m.measured_steps)
    return {"at": at, "steps": max(at)}
