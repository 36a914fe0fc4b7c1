"""E and Q, along QUDA's Runge-Kutta integration of the flow"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Observe, Output
from core_architecture.graph.node import LINK_PRODUCT
from core_architecture.graph.scopes import Gauge
from core_architecture.physics import wording
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.flow import Flow
from core_architecture.plan.shape import Site


def lower(m: Flow, ensemble: Ensemble) -> list[Output]:
    products = m.steps * (300 if m.action == "wilson" else 1200) + 200 * len(m.measured_steps)
    expression = f'{{helper}}({{links}}, "{m.action}", {{m}}.step, {{m}}.steps, {{m}}.observables)'
    helper = "runtime.observables.flow_history"
    return [Observe(m.name, Gauge(m.gauge_fixing), expression, products * LINK_PRODUCT, helper)]


def facts(m: Flow, dims: Site) -> Iterator[wording.Fact]:
    yield "Flow", f"{', '.join(m.observables)} after {wording.some(m.measured_steps)} steps of {m.step:g}"
