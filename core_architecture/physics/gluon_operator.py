"""O(t) = sum_x exp(-i p.x) Tr [ F(x) W F(x + path) W^dag ]"""

from typing import NoReturn

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.gluon_operator import GluonOperator


def lower(m: GluonOperator, ensemble: Ensemble) -> NoReturn:
    raise NotImplementedError
