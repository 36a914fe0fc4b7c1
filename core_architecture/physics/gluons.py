"""What the gluonic observables share: their links, and their sums over time slices."""

from collections.abc import Iterator

from core_architecture.graph.contractions import SITE, Observe
from core_architecture.graph.links import FlowedLinks, smeared
from core_architecture.graph.node import LINK_PRODUCT, Node, Number
from core_architecture.graph.scopes import Gauge
from core_architecture.physics import wording
from core_architecture.plan.gluons import Flowed, Gluonic

CLOVER = 7
"""Products of links in one plane's F."""


def links_of(m: Gluonic, flow: Flowed | None = None) -> Node:
    links = smeared(Gauge(m.gauge_fixing), m.links)
    return FlowedLinks(links, flow.action, Number.of(m, "flow_step"), Number.of(m, "flow_steps")) if flow else links


def on_slices(m: Gluonic, links: Node, helper: str, expression: str, products: float, matrices: int) -> Observe:
    """`helper` is in runtime/gluons.py, and holds so many fields of colour matrices at once."""
    phases = 2 * len(m.momenta or [0])  # as they are made, and in the order of their slices
    memory = SITE * (9 * matrices + phases)
    return Observe(m.name, links, expression, products * LINK_PRODUCT, f"runtime.gluons.{helper}", memory)


def facts(m: Gluonic, flow: Flowed | None = None) -> Iterator[wording.Fact]:
    links = wording.links(m.links)
    if flow:
        time = f"t = {flow.steps * flow.step:.10g}, in {flow.steps} steps of {flow.step:g}"
        links += f", then the {flow.action.capitalize()} flow to {time}"
    yield "Links", links
    if m.momenta:
        yield "Momentum p", wording.momenta(m.momenta)
    if m.per_time_slice:
        yield "Times and phases", "from the origin"
