"""Why a correlator is exactly zero, or out of reach."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.physics.lines import distinct_flavours
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.language import parse_operator, parse_spin
from core_architecture.plan.operators import Monomial
from core_architecture.wick.diagrams import Edges, all_edges, connected_edges, count_diagrams
from core_architecture.wick.expansion import CURRENT, SINK, SOURCE, Channel, two_point
from core_architecture.wick.probes import vanishes
from core_architecture.wick.vertex import Vertex, conjugate

_PLACES = {SINK: "sink", SOURCE: "source", CURRENT: "current"}


def zero_refusal(channel: Channel, current: str | None = None) -> Refusal:
    for text in (channel.source, channel.sink):
        if _is_zero(text):
            return Refusal(
                f"The operator `{text}` is identically zero.",
                "Check its flavours and gamma matrices. Quarks anticommute, so two of one flavour form a diquark "
                "with C gi or C sigma, but not with C g5.",
            )
    if current and not any(b.spin.any() for b in parse_operator(current).bilinears):
        return Refusal(f"The current `{current}` is identically zero.", "Check its gamma matrices.")
    if not parse_spin(channel.projector).any():
        return Refusal(f"The projector `{channel.projector}` is zero.", "Check its gamma matrices.")
    ends = f"the source `{channel.source}` and the sink `{channel.sink}`"
    contents = " and ".join(_content(parse_operator(text).terms[0]) for text in (channel.source, channel.sink))
    texts = channel.sink, channel.source, current
    allowed = _has_diagrams(*texts, all_edges(3))
    if not allowed and current:
        return Refusal(
            f"The current `{current}` can't join {ends}: they hold {contents}, so the result is exactly zero.",
            "A current abar G b turns the source's quark b into the sink's quark a. Check the order of the flavours.",
        )
    if not allowed:
        return Refusal(
            f"The flavours of {ends} differ: they hold {contents}, so the correlator is exactly zero.",
            "Write both operators as they annihilate the hadron; the source's conjugate is taken for you.",
        )
    subject = f"The three-point function of `{current}` between {ends}" if current else f"The correlator of {ends}"
    if not _has_diagrams(*texts, connected_edges(3)):
        return Refusal(
            f"{subject} has only disconnected diagrams, which were not asked for.",
            "Add the clause `with disconnected diagrams`, or let every quark line run between two operators.",
        )
    return Refusal(
        f"{subject} is exactly zero: its connected Wick terms cancel on every configuration.",
        "Check the signs, the projector and the isospin; u and d have one mass.",
    )


def check_lines_pass_through(channel: Channel, current: str) -> None:
    """Sequential sources give only the terms in which a line runs from the source through the current to the sink."""
    for end in (SINK, SOURCE):
        if _has_diagrams(channel.sink, channel.source, current, connected_edges(2) | {(CURRENT, end), (end, CURRENT)}):
            raise Refusal(
                f"Between `{channel.source}` and `{channel.sink}`, the current `{current}` creates or annihilates "
                "a pair of quarks. Such diagrams can't be computed here.",
                "Use operators with the same number of quark fields at both ends.",
            )


def disconnected_loops(m: Correlator) -> dict[str, bool]:
    """Where a dropped term has a line from an operator to itself, and whether such loops cancel between u and d."""
    places: dict[str, bool] = {}
    for (sink, source), current in itertools.product(m.operator_pairs, m.insertions or [""]):
        for vertices in _products(sink, source, current):
            total = count_diagrams(vertices, all_edges(3))
            for n, text in enumerate(filter(None, (sink, source, current))):
                if count_diagrams(vertices, all_edges(3) - {(n, n)}) < total:
                    places[_PLACES[n]] = places.get(_PLACES[n], True) and _loops_cancel(m, text)
    return places


def _loops_cancel(m: Correlator, text: str) -> bool:
    operator = parse_operator(text)
    if any(len(term.fields) != 2 for term in operator.terms):
        return False
    loops: dict[object, np.ndarray] = defaultdict(lambda: np.zeros((4, 4), complex))
    for term, bilinear in zip(operator.terms, operator.bilinears, strict=True):
        if bilinear.antiquark == bilinear.quark:
            hops = bilinear.displaced, bilinear.conserved, bilinear.backward, bilinear.forward
            loops[m.quark(bilinear.quark), hops] += term.coefficient * bilinear.spin
    return all(abs(loop).max() < 1e-12 * abs(operator.terms[0].coefficient) for loop in loops.values())


def _has_diagrams(sink: str, source: str, current: str | None, edges: Edges) -> bool:
    return any(count_diagrams(vertices, edges) for vertices in _products(sink, source, current))


def _products(sink: str, source: str, current: str | None) -> Iterator[list[Vertex]]:
    """Each choice of the operators' fields. Counting diagrams needs no tensors."""
    created = [tuple(map(conjugate, fields)) for fields in _fields(source)]
    for choice in itertools.product(_fields(sink), created, _fields(current) if current else [()]):
        yield [Vertex(1, fields) for fields in choice]


def _fields(text: str) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(tuple(sorted(term.fields)) for term in parse_operator(text).terms))


def _is_zero(text: str) -> bool:
    """By its norm <O O^dag>."""
    return vanishes(two_point(Channel(text, text, "gt", None, distinct_flavours)))


def _content(monomial: Monomial) -> str:
    numbers = monomial.flavour_numbers
    return " ".join(f + "bar" * (n < 0) for f, n in numbers.items() for _ in range(abs(n))) or "no net flavour"
