"""L, from QUDA's own trace, which it does not divide by 3"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Observe, Output
from core_architecture.graph.links import smeared
from core_architecture.graph.node import LINK_PRODUCT
from core_architecture.graph.scopes import Gauge
from core_architecture.physics import wording
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.polyakov_loop import PolyakovLoop
from core_architecture.plan.shape import Site


def lower(m: PolyakovLoop, ensemble: Ensemble) -> list[Output]:
    links = smeared(Gauge(m.gauge_fixing), m.links)
    return [Observe(m.name, links, "complex(*{links}.polyakovLoop()) / 3", 20 * LINK_PRODUCT)]


def facts(m: PolyakovLoop, dims: Site) -> Iterator[wording.Fact]:
    yield "Links", wording.links(m.links)
