"""L(t) = - sum_d eta_d^dag [ slice t: exp(i q.x) G ] S eta_d"""

from typing import NoReturn

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.quark_loop import QuarkLoop


def lower(m: QuarkLoop, ensemble: Ensemble) -> NoReturn:
    raise NotImplementedError
