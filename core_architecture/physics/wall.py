"""eta(x) = delta(t, t0), times any plane wave"""

from typing import ClassVar

from core_architecture.graph.node import Code, Node
from core_architecture.graph.quarks import Field, Source
from core_architecture.graph.scopes import Samples
from core_architecture.graph.walls import SinkWalls, Wave
from core_architecture.physics.wording import some
from core_architecture.plan.identity import Identity
from core_architecture.plan.shape import Site

SINK_FACTOR = " / job.spatial_volume"  # each site of a slice holds the slice's sum


class WallSource(Source):
    wave: Wave | None = None

    inline: ClassVar[bool] = True

    def identity(self) -> Identity:
        return {"kind": "wall", "position": self.samples, "wave": self.wave}

    def lines(self, code: Code) -> list[str]:
        wave = f", {code[self.wave]}" if self.wave else ""
        return [f'{code.use("pyquda_utils.source")}.propagator(latt_info, "wall", {code[self.samples]}[3]{wave})']


class WallSum(Field):
    """The sum over each time slice, on all of its sites."""

    field: Node
    wave: Wave | None = None
    """Its conjugate weights the sum."""
    only: SinkWalls | None = None
    """With it, every site of the lattice holds the sum over the sink's slice."""

    def variable(self, code: Code) -> str:
        return f"{code[self.field]}_wall"

    def lines(self, code: Code) -> list[str]:
        arguments = [code[self.field]]
        arguments += [f"{code[self.wave]}.conj()"] if self.wave else []
        arguments += [f"only={code[self.only]}[3]"] if self.only else []
        return [f"{code[self]} = {code.use('runtime.quarks.wall_sum')}({', '.join(arguments)})"]


def source(samples: Samples) -> Node:
    return WallSource(samples)


def sink(field: Node) -> Node:
    return WallSum(field)


def positions(sites: list[Site]) -> str:
    return f"t = {some([site[3] for site in sites])}"
