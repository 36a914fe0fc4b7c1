"""S(p) = (1/V) sum_xy exp(-i p.x) S(x, y) exp(i p.y)"""

from typing import NoReturn

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.momentum_propagator import MomentumPropagator


def lower(m: MomentumPropagator, ensemble: Ensemble) -> NoReturn:
    raise NotImplementedError
