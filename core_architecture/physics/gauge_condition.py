"""The functional and theta, from the fixed links"""

from core_architecture.graph.contractions import Observe, Output
from core_architecture.graph.node import LINK_PRODUCT
from core_architecture.graph.scopes import Gauge
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.gauge_condition import GaugeCondition


def lower(m: GaugeCondition, ensemble: Ensemble) -> list[Output]:
    expression = f'{{helper}}({{links}}, "{m.gauge_fixing.gauge}")'
    helper = "runtime.observables.gauge_condition"
    return [Observe(m.name, Gauge(m.gauge_fixing), expression, 20 * LINK_PRODUCT, helper)]
