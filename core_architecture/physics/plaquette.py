"""P, from QUDA's own (all, spatial, temporal)"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Observe, Output
from core_architecture.graph.links import smeared
from core_architecture.graph.node import LINK_PRODUCT
from core_architecture.graph.scopes import Gauge
from core_architecture.physics import wording
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.plaquette import Plaquette
from core_architecture.plan.shape import Site


def lower(m: Plaquette, ensemble: Ensemble) -> list[Output]:
    links = smeared(Gauge(m.gauge_fixing), m.links)
    part = ["all", "spatial", "temporal"].index(m.planes)
    return [Observe(m.name, links, f"{{links}}.plaquette()[{part}]", 20 * LINK_PRODUCT)]


def facts(m: Plaquette, dims: Site) -> Iterator[wording.Fact]:
    yield "Links", wording.links(m.links)
