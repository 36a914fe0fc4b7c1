"""The gradient flow of quark fields:  d chi / dt = Laplacian[V(t)] chi,  from chi(0) = field and V(0) = links."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from core_architecture.graph.node import GAUGE_FIELD, HOP, LINK_PRODUCT, Code, Loop, Node, Number
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import Twist


class FlowTimes(Loop):
    """Each flow time, up to which any fields are flowed together. The links must have the time boundary's sign."""

    fields: tuple[Node, ...]
    twists: tuple[Twist, ...]
    """Of each field."""
    links: Node
    step: Number
    steps: Number

    depth: ClassVar[int] = 4
    skips_finished: ClassVar[bool] = False

    def variable(self, code: Code) -> str:
        return "n_flow"

    def header(self, code: Code) -> list[str]:
        flowed = ", ".join(code[node] for node in (self, LinksInFlow(self), *(Flowed(self, f) for f in self.fields)))
        arguments = [f"[{', '.join(code[field] for field in self.fields)}]", code[self.links]]
        arguments += [code[self.step], code[self.steps]]
        if any(map(any, self.twists)):
            arguments.append(f"twists={list(self.twists)}")
        return [f"for {flowed} in {code.use('runtime.flow.flow_times')}({', '.join(arguments)}):"]

    def turns(self, m: Measurement, dims: Site) -> Sequence[Hashable]:
        return range(len(self.steps.value))

    @property
    def arguments(self) -> list[str]:
        return ["flow=n_flow"]

    @property
    def scratch(self) -> float:
        """A step holds each field twice, and three sets of links with their exponents and staples."""
        return 2 * len(self.fields) + 6 * GAUGE_FIELD

    def flops(self, dims: Site) -> float:
        stages = 3 * max(self.steps.value) / len(self.steps.value)
        return stages * (8 * HOP * len(self.fields) + 120 * LINK_PRODUCT)


class Flowed(Node):
    """chi(t). The loop over flow times makes it."""

    flow: FlowTimes
    field: Node

    def variable(self, code: Code) -> str:
        return f"{code[self.field]}_flowed"

    @property
    def size(self) -> float:
        return 1


class LinksInFlow(Node):
    """V(t), with the time boundary's sign and no twist."""

    flow: FlowTimes

    def variable(self, code: Code) -> str:
        return "flowed_links"

    @property
    def size(self) -> float:
        return GAUGE_FIELD
