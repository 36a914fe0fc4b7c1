"""The source M S of a solve through a current, where sum_y exp(i q.(y - x0)) J(y) = abar M b."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from core_architecture.graph.contractions import MOMENTUM, SITE, Tool
from core_architecture.graph.node import HOP, Code, Loop, Node, Number
from core_architecture.graph.quarks import Field
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.wick.spin import Spin


class Transfers(Loop):
    """Each momentum q of the current."""

    samples: Loop
    transfers: Number

    depth: ClassVar[int] = 3
    skips_finished: ClassVar[bool] = False

    def variable(self, code: Code) -> str:
        return "n_q"

    def header(self, code: Code) -> list[str]:
        return [f"for {code[self]}, q in enumerate({code[self.transfers]}):"]

    def turns(self, m: Measurement, dims: Site) -> Sequence[Hashable]:
        return range(len(self.transfers.value))

    @property
    def arguments(self) -> list[str]:
        return ["transfer=n_q"]


class CurrentWave(Node):
    """exp(sign i q.(y - x0)) on the slices of `times`, which count from the source. Without them, on all."""

    transfers: Transfers
    sign: int
    times: Number | None
    tool: Tool = MOMENTUM

    def variable(self, code: Code) -> str:
        return "current_wave"

    def lines(self, code: Code) -> list[str]:
        x0 = code[self.transfers.samples]
        wave = f"{code[self.tool]}.getPhase(q, {x0}){'.conj()' if self.sign < 0 else ''}"
        if self.times:
            wave = f"{code.use('runtime.insertions.on_slices')}(latt_info, {wave}, {x0}[3], {code[self.times]})"
        return [f"{code[self]} = {wave}"]

    @property
    def size(self) -> float:
        return SITE


class Inserted(Field):
    """factor wave(y) spin field(y)"""

    field: Node
    factor: complex
    spin: Spin
    wave: CurrentWave

    def variable(self, code: Code) -> str:
        return f"J{code[self.field]}"

    def lines(self, code: Code) -> list[str]:
        gamma, pieces = code.use("runtime.algebra.gamma"), []
        for n, share in self.spin.parts:
            weight = complex(self.factor * share)
            pieces.append(
                f"{gamma}({n})" if weight == 1 else f"{weight if weight.imag else weight.real} * {gamma}({n})"
            )
        arguments = code[self.field], " + ".join(pieces), code[self.wave]
        return [f"{code[self]} = {code.use('runtime.insertions.inserted')}({', '.join(arguments)})"]


class Sum(Field):
    first: Node
    second: Node

    def variable(self, code: Code) -> str:
        return "summed"

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = {code[self.first]} + {code[self.second]}"]


class EachPath(Loop):
    """Each path of a Wilson line that needs a solve of its own, beside which its links cost nothing."""

    transfers: Transfers
    paths: Number

    depth: ClassVar[int] = 5
    skips_finished: ClassVar[bool] = False

    def variable(self, code: Code) -> str:
        return "n"

    def header(self, code: Code) -> list[str]:
        return [f"for {code[self]}, path in enumerate({code[self.paths]}):"]

    def turns(self, m: Measurement, dims: Site) -> Sequence[Hashable]:
        return range(len(self.paths.value))

    @property
    def arguments(self) -> list[str]:
        return ["path=n"]


class Along(Field):
    """W(x, x + path) field(x + path), or the adjoint of that map."""

    field: Node
    links: Node
    paths: EachPath
    adjoint: bool

    def variable(self, code: Code) -> str:
        return f"W{code[self.field]}"

    def lines(self, code: Code) -> list[str]:
        arguments = code[self.field], code[self.links], "path", *["adjoint=True"] * self.adjoint
        return [f"{code[self]} = {code.use('runtime.insertions.along')}({', '.join(arguments)})"]

    def flops(self, dims: Site) -> float:
        paths = self.paths.paths.value
        return HOP * sum(map(len, paths)) / len(paths)
