"""The kind `perambulators`, which `pending.py` refuses."""

from typing import NoReturn

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.measurement import Measurement


def lower(m: Measurement, ensemble: Ensemble) -> NoReturn:
    raise NotImplementedError
