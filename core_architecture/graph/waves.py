"""Momentum sources: the loop over pairs (p, p'), and X_p = D^-1 exp(i p.y) for either leg."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import ClassVar, Literal, NamedTuple

from core_architecture.graph.bilinears import Products
from core_architecture.graph.contractions import MOMENTUM, SITE, Output, Phases, Tool
from core_architecture.graph.node import Code, Loop, Node
from core_architecture.graph.quarks import Solve
from core_architecture.graph.scopes import Gauge
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.runtime.itinerary import FourMomentum, itinerary, pairs_of

Leg = Literal["incoming", "outgoing"]


class Waves(Loop):
    """Each pair of momenta that any measurement in this gauge has. It keeps a few solutions for later pairs."""

    gauge: Gauge
    tool: Tool = MOMENTUM

    depth: ClassVar[int] = 2
    shape: ClassVar[str] = "momentum"

    def variable(self, code: Code) -> str:
        return "waves"

    def header(self, code: Code) -> list[str]:
        pairs = code.use("runtime.waves.momentum_pairs")
        return [f"for {code[self]} in {pairs}(job, {code[self.tool]}, {code.listed()}):"]

    def turns(self, m: Measurement, dims: Site) -> Sequence[Hashable]:
        return pairs_of(m.parameters())


class WaveSolve(Solve):
    """Its `source` is the loop, which holds the solution and makes it only if it has none."""

    leg: Leg

    in_words: ClassVar[str] = "propagators from plane waves"

    @property
    def is_forward(self) -> bool:
        return True

    def variable(self, code: Code) -> str:
        return f"S_{self.dirac.quark[0]}_{'in' if self.leg == 'incoming' else 'out'}"

    def lines(self, code: Code) -> list[str]:
        waves = code[self.source]
        arguments = f"{waves}.{self.leg}", code[self.dirac], self.dirac.entry(code), code[self.links]
        return [f"{code[self]} = {waves}.solution({', '.join(arguments)})"]

    @property
    def size(self) -> float:
        return 0

    @property
    def is_freed(self) -> bool:
        return True

    @property
    def scratch(self) -> float:
        return 1 + SITE


class Transfer(Phases):
    """exp(i (p' - p).z)"""

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = {code[self.tool]}.getPhases([{code[self.samples]}.transfer])"]


class OpenLegs(Products):
    function: ClassVar[str] = "open_legs"

    def variable(self, code: Code) -> str:
        return "legs"

    def flops(self, dims: Site) -> float:
        return 8 * 3 * 48**2


class Project(Output):
    """S(p) = (1/V) sum_x exp(-i p.x) X_p(x)"""

    solution: WaveSolve

    def comments(self, users: Sequence[Measurement]) -> list[str]:
        return [users[0].definition]

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self.solution.source]}.add_propagator({code[code.users[0]]}, {code[self.solution]})"]

    def flops(self, dims: Site) -> float:
        return 8 * 144


class Tour(NamedTuple):
    solves: Counter[Node]
    held: int
    """The most solutions that the loop holds at once."""


def tour_of(users: Sequence[Measurement], steps: Sequence[tuple[Node, Sequence[Measurement]]]) -> Tour:
    """Follows the job through one loop over momenta, whose nodes are `steps`."""
    pairs = {m.name: dict.fromkeys(pairs_of(m.parameters())) for m in users}
    wanted = [(node, [pairs[m.name] for m in own]) for node, own in steps if isinstance(node, WaveSolve)]
    solves, most = Counter[Node]({node: 0 for node, _ in wanted}), 0
    held: set[tuple[str, FourMomentum]] = set()
    for pair, kept in itinerary([pair for own in pairs.values() for pair in own]):
        for node, lists in wanted:
            solution = node.dirac.quark, pair[node.leg == "outgoing"]
            if solution not in held and any(pair in own for own in lists):
                solves[node] += 1
                held.add(solution)
        most = max(most, len(held))
        held = {(quark, p) for quark, p in held if p in kept}
    return Tour(solves, most)
