"""A call of custom.py, on propagators that it shares with the other measurements"""

from collections.abc import Iterator, Sequence

from core_architecture.graph.contractions import Output
from core_architecture.graph.node import Code, Node
from core_architecture.graph.scopes import Samples
from core_architecture.physics import wording
from core_architecture.physics.lines import Quarks
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.custom import Custom
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site


class Call(Output):
    samples: Samples
    propagators: tuple[tuple[str, Node], ...]

    def comments(self, users: Sequence[Measurement]) -> list[str]:
        return [f"{self.measurement}, unverified: {users[0].definition}"]

    def lines(self, code: Code) -> list[str]:
        propagators = ", ".join(f'"{quark}": {code[S]}' for quark, S in self.propagators)
        arguments = f"latt_info, {code[self.samples.gauge]}, {{{propagators}}}, {code[self.samples]}"
        return [f"{code[code.users[0]]}.add({code.use('custom')}.{self.measurement}({arguments}))"]


def lower(m: Custom, ensemble: Ensemble) -> list[Output]:
    quarks = Quarks(m, m.source, ensemble)
    return [Call(m.name, quarks.samples, tuple((quark, quarks.forward(quark, "u")) for quark in m.quarks))]


def facts(m: Custom, dims: Site) -> Iterator[wording.Fact]:
    yield "Source", wording.placement(m.source, dims)
    if m.propagators:
        yield "Propagators", ", ".join(m.propagators)


def cautions(m: Custom, ensemble: Ensemble) -> Iterator[str]:
    yield "This is a custom step: a model writes its code, and its numbers stay unverified."
