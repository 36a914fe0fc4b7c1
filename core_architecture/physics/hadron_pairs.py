"""<[A](p) [B](q) O^dag(x0)>: each bracket is summed over the slice by itself, with lines from a point or a wall."""

from collections.abc import Sequence

from core_architecture.errors import Refusal
from core_architecture.graph.contractions import Output, Phases
from core_architecture.graph.distillation import Brackets
from core_architecture.graph.node import Loop, Node, Number
from core_architecture.plan.brackets import bracket_momenta, terms_of
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.language import parse_operator
from core_architecture.runtime.networks import Term
from core_architecture.wick.brackets import End, Rows, Vertices, closings, terms_from_a_site
from core_architecture.wick.expansion import Channel, line_of

COLOURS = 3


def has_brackets(channel: Channel) -> bool:
    return parse_operator(channel.sink).bracketed


def outputs(m: Correlator, channels: Sequence[Channel], samples: Loop) -> list[Output]:
    """For those of the measurement's rows whose sinks have brackets."""
    own = {row: channel for row, channel in enumerate(channels) if has_brackets(channel)}
    if not own:
        return []
    vertices = Vertices(bracket_momenta(m.operators))

    def terms(sink: End, source: End, _: None) -> list[Term]:
        return terms_from_a_site(vertices.products(sink, False), vertices.products(source, True, on_a_site=True))

    rows, fields = Rows(terms), dict[str, Node]()
    for channel in own.values():
        sink, source, projector, spin, supply = channel[:5]
        if not rows.add(closings(sink, source, projector if m.spin_projectors else None, spin)):
            cause = (
                f"No connected Wick term is left between `{source[:80]}` and `{sink[:80]}`, so this is exactly zero."
            )
            raise Refusal(cause, "Check the operators, or use distillation for the other terms.")
        fields |= {field: supply(line_of(field)).propagator for term in terms_of([sink]) for field in term.fields}
    phases = Phases(samples, Number.of(m, "bracket_momenta"), sign=-1)
    return [Brackets(m.name, rows.diagrams(COLOURS, vertices), tuple(own), phases, tuple(fields.items()))]
