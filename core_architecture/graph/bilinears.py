"""left^dag G right: a pass over the lattice leaves the spins open, and each G follows on the host."""

from collections.abc import Sequence
from typing import ClassVar

from core_architecture.graph.contractions import CONTRACTOR, Output, Phases, Tool
from core_architecture.graph.node import Code, Loop, Node
from core_architecture.plan.measurement import Measurement


class Products(Node):
    """One pass of a function of runtime/bilinears.py"""

    left: Node
    right: Node
    phases: Phases
    tool: Tool = CONTRACTOR

    function: ClassVar[str]

    def lines(self, code: Code) -> list[str]:
        function = code.use(f"runtime.bilinears.{self.function}")
        arguments = f"[{function}], {code[self.phases]}, left={code[self.left]}, right={code[self.right]}"
        return [f"{code[self]} = {code[self.tool]}.sum_slices({arguments})"]


class Close(Output):
    """Puts a spin matrix between the fields for each of some currents, and adds the results to the measurement."""

    products: Products
    turn: Loop
    method: str
    """That of the loop's variable which does so."""
    matrices: tuple[tuple[int, str], ...]
    """Each with its current's row, and as code."""
    is_first: bool

    def comments(self, users: Sequence[Measurement]) -> list[str]:
        return [users[0].definition, users[0].ingredients] * self.is_first

    def lines(self, code: Code) -> list[str]:
        (m,) = code.users
        code.use("runtime.algebra.gamma")
        rows, matrices = zip(*self.matrices, strict=True)
        arguments = [code[m], f"{code[self.products]}[0]", f"[{', '.join(matrices)}]"]
        arguments += [f"rows={list(rows)}"] * (len(rows) < len(m.row_labels))
        for loop in self.scope:
            arguments += loop.arguments
        return [f"{code[self.turn]}.{self.method}({', '.join(arguments)})"]
