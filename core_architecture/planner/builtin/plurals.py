"""`all kaons` and `both sinks` name no members, so the rest of the request must give several."""

from collections.abc import Callable
from typing import cast

from core_architecture.errors import Refusal
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurement import Measurement
from core_architecture.planner.builtin.facts import Fact


def _has_hadrons(m: Correlator) -> bool:
    ends = bool(m.insertions) or len(set(m.operators)) > 1
    return ends or len(parse_operator(m.sink.operators[0]).terms[0].fields) > 3


_SEVERAL: dict[str, Callable[[Correlator], bool]] = {
    "hadrons": _has_hadrons,
    "operators": _has_hadrons,
    "sources": lambda m: (
        len(m.source.operators) > 1 or not isinstance(m.source.positions, list) or len(m.source.positions) > 1
    ),
    "sinks": lambda m: len(m.sink.operators) > 1 or bool(m.line) or len(getattr(m, "t_seq", [])) > 1,
    "projectors": lambda m: len(m.projectors or []) > 1,
    "smearings": lambda m: m.source.smearing != m.sink.smearing,
    "flows": lambda _: False,
}


def check_plurals(plurals: list[Fact], measurements: list[Measurement]) -> None:
    asked = [m for m in measurements if not m.auxiliary]
    for fact in plurals if len(asked) == 1 else []:
        if not (asked[0].operators and _SEVERAL[fact.value](cast(Correlator, asked[0]))):
            raise Refusal(f"Can't tell which {fact.value} `{fact.words}` asks for.", "List each one that you want.")
