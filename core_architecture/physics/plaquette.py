"""P, from QUDA's own (all, spatial, temporal), or on each time slice from shifted links"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Observe, Output
from core_architecture.graph.node import LINK_PRODUCT
from core_architecture.physics import gluons, wording
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.plaquette import Plaquette
from core_architecture.plan.shape import Site


def lower(m: Plaquette, ensemble: Ensemble) -> list[Output]:
    links = gluons.links_of(m, m.flow)
    if m.per_time_slice:
        expression = "{helper}({links}, {m}.planes, {m}.momenta)"
        return [gluons.on_slices(m, links, "plaquette_slices", expression, products=20, matrices=4)]
    part = ["all", "spatial", "temporal"].index(m.planes)
    return [Observe(m.name, links, f"{{links}}.plaquette()[{part}]", 20 * LINK_PRODUCT)]


def facts(m: Plaquette, dims: Site) -> Iterator[wording.Fact]:
    yield from gluons.facts(m, m.flow)
