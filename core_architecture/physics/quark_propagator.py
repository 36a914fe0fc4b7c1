"""C(r) = Tr [ G S(x0 + r, x0) ], which `pending` refuses"""

from typing import NoReturn

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.quark_propagator import QuarkPropagator


def lower(m: QuarkPropagator, ensemble: Ensemble) -> NoReturn:
    raise NotImplementedError
