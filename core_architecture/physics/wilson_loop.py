"""W(R, T), from products of shifted links"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Observe, Output
from core_architecture.graph.links import smeared
from core_architecture.graph.node import LINK_PRODUCT
from core_architecture.graph.scopes import Gauge
from core_architecture.physics import wording
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import DIRECTIONS
from core_architecture.plan.kinds.wilson_loop import WilsonLoop
from core_architecture.plan.shape import Site


def lower(m: WilsonLoop, ensemble: Ensemble) -> list[Output]:
    links = smeared(Gauge(m.gauge_fixing), m.links)
    operations = 4 * LINK_PRODUCT * len(m.planes) * len(m.R) * max(m.T)
    expression = "{helper}({links}, {m}.planes, {m}.R, {m}.T)"
    return [Observe(m.name, links, expression, operations, "runtime.observables.wilson_loops")]


def facts(m: WilsonLoop, dims: Site) -> Iterator[wording.Fact]:
    yield "Sides", f"R = {wording.some(m.R)}; T = {wording.some(m.T)}"
    yield "Links", wording.links(m.links)


def cautions(m: WilsonLoop, ensemble: Ensemble) -> Iterator[str]:
    for plane in m.planes:
        along_R, along_T = (ensemble.dims[DIRECTIONS.index(axis)] for axis in plane)
        if max(m.R) >= along_R or max(m.T) >= along_T:
            yield "A loop wraps round the lattice."
