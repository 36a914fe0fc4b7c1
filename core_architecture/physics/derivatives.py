"""The fields of which an operator is built: q itself, its covariant derivatives, and their gradient flow."""

import itertools
from collections.abc import Sequence

from core_architecture.graph.derivatives import Derivative
from core_architecture.graph.flow import Flowed, FlowTimes, LinksInFlow
from core_architecture.graph.links import SignedLinks, smeared, twisted
from core_architecture.graph.node import Node, Number
from core_architecture.graph.scopes import Gauge
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.quark_flow import QuarkFlow
from core_architecture.plan.twists import Twist
from core_architecture.wick.expansion import Ends


def differentiated(
    field: Node, directions: Sequence[int], links: Node, twist: Twist, within: Node | None = None
) -> Node:
    """Each derivative in turn. `links` are bare, and take the boundary's sign and the twist here, or are flowed."""
    in_time = links if isinstance(links, LinksInFlow) else SignedLinks(links)
    for mu in directions:
        field = Derivative(field, in_time if mu % 4 == 3 else twisted(links, twist), mu, within)
    return field


def derivatives_of(operators: Sequence[str], field: str) -> list[tuple[int, ...]]:
    """Each way in which a field such as u or dbar is differentiated in these operators. The first is not at all."""
    found: list[tuple[int, ...]] = [()]
    for text in operators:
        for bilinear in parse_operator(text).bilinears:
            own = dict(zip(bilinear.fields, (bilinear.backward, bilinear.forward), strict=True))
            found.append(own.get(field, ()))
    return list(dict.fromkeys(found))


def ends_for(m: Correlator, at_source: str, at_sink: str) -> list[Ends]:
    """Those that a line between two such fields may have."""
    choices = derivatives_of(m.source.operators, at_source), derivatives_of(m.sink.operators, at_sink)
    motions = [False, True] if m.noise_moves else [False]
    return [Ends(*ends) for ends in itertools.product(*choices, motions)]


def adjoint(directions: Sequence[int]) -> tuple[int, ...]:
    """Of a product of derivatives, or of steps."""
    return tuple((mu + 4) % 8 for mu in reversed(directions))


def flowed(m: Measurement, flow: QuarkFlow, gauge: Gauge, fields: dict[Node, Twist]) -> tuple[Node, dict[Node, Node]]:
    """V(t) and each field at the measurement's flow times, all in one loop."""
    start = SignedLinks(smeared(gauge, flow.links))
    loop = FlowTimes(
        tuple(fields), tuple(fields.values()), start, Number.of(m, "flow_step"), Number.of(m, "flow_steps")
    )
    return LinksInFlow(loop), {field: Flowed(loop, field) for field in fields}
