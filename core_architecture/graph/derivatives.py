"""nabla_mu f(x) = [U_mu(x) f(x + mu) - U_mu(x - mu)^dag f(x - mu)] / 2,  and  nabla^dag = -nabla."""

from collections.abc import Iterable

from core_architecture.graph.node import HOP, Code, Node
from core_architecture.graph.quarks import Field
from core_architecture.plan.gamma import DIRECTIONS
from core_architecture.plan.identity import Identity
from core_architecture.plan.shape import Site


class Derivative(Field):
    """Of any field. The direction mu + 4 gives the adjoint."""

    field: Node
    links: Node
    mu: int
    within: Node | None = None
    """A loop to stand in. It costs far less than a solve, so it is made again in each turn rather than kept."""

    def identity(self) -> Identity:
        return {"kind": "derivative", "direction": self.mu, "links": self.links, "of": self.field}

    def variable(self, code: Code) -> str:
        return f"nabla_{DIRECTIONS[self.mu % 4]}_{'source' if self.field.inline else code[self.field]}"

    def lines(self, code: Code) -> list[str]:
        derivative = code.use("runtime.quarks.derivative")
        return [f"{code[self]} = {derivative}({code[self.field]}, {code[self.links]}, {self.mu})"]

    def flops(self, dims: Site) -> float:
        return 2 * HOP


def derivatives_among(fields: Iterable[Node]) -> frozenset[Node]:
    """Terms that differ in these take separate passes over the lattice, so that few of them are held at once."""
    return frozenset(field for field in fields if any(isinstance(node, Derivative) for node in field.lineage))
