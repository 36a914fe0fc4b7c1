"""C(t) = sum_tau sum_xy exp(-i p.(x - x0) + i q.(y - x0)) <O_sink(x, t) J(y, tau) O_source^dag(x0)>"""

from typing import NoReturn

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.feynman_hellmann import FeynmanHellmann


def lower(m: FeynmanHellmann, ensemble: Ensemble) -> NoReturn:
    raise NotImplementedError
