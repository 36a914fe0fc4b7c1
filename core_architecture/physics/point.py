"""eta(x) = delta(x, x0)"""

from typing import ClassVar

from core_architecture.graph.node import Code, Node
from core_architecture.graph.quarks import Source
from core_architecture.graph.scopes import Samples
from core_architecture.physics.wording import some
from core_architecture.plan.identity import Identity
from core_architecture.plan.shape import Site

SINK_FACTOR = ""


class PointSource(Source):
    inline: ClassVar[bool] = True

    def identity(self) -> Identity:
        return {"kind": "point", "position": self.samples}

    def lines(self, code: Code) -> list[str]:
        return [f'{code.use("pyquda_utils.source")}.propagator(latt_info, "point", {code[self.samples]})']


def source(samples: Samples) -> Node:
    return PointSource(samples)


def sink(field: Node) -> Node:
    return field


def positions(sites: list[Site]) -> str:
    return f"(x, y, z, t) = {some(sites)}"
