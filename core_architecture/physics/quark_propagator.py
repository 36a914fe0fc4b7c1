"""C(r) = Tr [ G S(x0 + r, x0) ]: one solve, read at single sites"""

from collections.abc import Iterator, Sequence

from core_architecture.codegen.notation import signed_sum
from core_architecture.errors import Refusal
from core_architecture.graph.contractions import Output
from core_architecture.graph.node import Code, Node, Number
from core_architecture.graph.scopes import Samples
from core_architecture.physics import wording
from core_architecture.physics.lines import Quarks
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.quark_propagator import QuarkPropagator
from core_architecture.plan.language import parse_spin
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import Twist
from core_architecture.wick.spin import Spin, factored


class Traces(Output):
    samples: Samples
    propagator: Node
    offsets: Number
    matrices: tuple[tuple[complex, Spin], ...]
    twist: Twist

    def comments(self, users: Sequence[Measurement]) -> list[str]:
        return [users[0].definition, users[0].ingredients]

    def lines(self, code: Code) -> list[str]:
        gamma = code.use("runtime.algebra.gamma")
        sums = []
        for scale, spin in self.matrices:
            sums.append(" ".join(signed_sum([(scale * c, f"{gamma}({n})") for n, c in spin.parts])))
        arguments = [code[self.propagator], code[self.samples], code[self.offsets], f"[{', '.join(sums)}]"]
        arguments += ["job.t_boundary"] + [f"twist={self.twist}"] * any(self.twist)
        return [f"{code[code.users[0]]}.add({code.use('runtime.sites.traces_at')}({', '.join(arguments)}))"]


def lower(m: QuarkPropagator, ensemble: Ensemble) -> list[Output]:
    for text in m.projectors:
        if not parse_spin(text).any():
            raise Refusal(f"The matrix `{text}` is zero.", "Check its gamma matrices.")
    quarks = Quarks(m, m.source, ensemble)
    propagator = quarks.forward(m.quark(m.flavour), m.flavour)
    matrices = tuple(factored(parse_spin(text)) for text in m.projectors)
    return [Traces(m.name, quarks.samples, propagator, Number.of(m, "offsets"), matrices, m.twist(m.flavour))]


def facts(m: QuarkPropagator, dims: Site) -> Iterator[wording.Fact]:
    yield "Source", wording.placement(m.source, dims)
    yield "Offsets r", f"(x, y, z, t) = {wording.some(m.offsets)}"
