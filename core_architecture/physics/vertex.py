"""G(p', p) = (1/V) sum_xyz exp(-i p'.x) S_a(x, z) exp(i (p' - p).z) G S_b(z, y) exp(i p.y), for abar G b"""

from typing import NoReturn

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.vertex import Vertex


def lower(m: Vertex, ensemble: Ensemble) -> NoReturn:
    raise NotImplementedError
