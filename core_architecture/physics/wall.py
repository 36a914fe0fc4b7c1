"""eta(x) = delta(t, t0)"""

from typing import ClassVar

from core_architecture.graph.node import Code, Node
from core_architecture.graph.quarks import Field, Source
from core_architecture.graph.scopes import Samples
from core_architecture.physics.wording import some
from core_architecture.plan.identity import Identity
from core_architecture.plan.shape import Site

SINK_FACTOR = " / job.spatial_volume"  # each site of a slice holds the slice's sum


class WallSource(Source):
    inline: ClassVar[bool] = True

    def identity(self) -> Identity:
        return {"kind": "wall", "position": self.samples}

    def lines(self, code: Code) -> list[str]:
        return [f'{code.use("pyquda_utils.source")}.propagator(latt_info, "wall", {code[self.samples]}[3])']


class WallSum(Field):
    """The sum over each time slice, on all of its sites."""

    field: Node

    def variable(self, code: Code) -> str:
        return f"{code[self.field]}_wall"

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = {code.use('runtime.quarks.wall_sum')}({code[self.field]})"]


def source(samples: Samples) -> Node:
    return WallSource(samples)


def sink(field: Node) -> Node:
    return WallSum(field)


def positions(sites: list[Site]) -> str:
    return f"t = {some([site[3] for site in sites])}"
