"""From a subject to its lines in the request language. If a doubtful qualifier would change them, both are shown."""

import itertools
from collections.abc import Callable
from dataclasses import replace

from core_architecture.errors import Refusal
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.model import Plan
from core_architecture.plan.request.names import MAX_MEASUREMENTS
from core_architecture.plan.request.writer import write_line
from core_architecture.planner.builtin import correlators
from core_architecture.planner.builtin.facts import Fact, Topic, having, stated
from core_architecture.planner.builtin.gauge import gauge_observable
from core_architecture.planner.builtin.mentions import GAUGE_KINDS, Subject, qualifiers

Reader = Callable[[list[str]], Plan]
_ALTERNATIVES = ("charge_state", "spin", "shape", "smear", "width", "flow_action", "gauge", "lattice_current")


def lines_of(subject: Subject, used: set[object], read: Reader) -> list[str]:
    """`used` gains the origins of the facts that the lines honour."""
    kind = _kind(subject.facts)
    lines = _alternatives(subject.facts, kind, used, read)
    doubtful = [fact for fact in dict.fromkeys(qualifiers(subject.doubtful)) if not having(subject.facts, fact.slot)]
    for family in dict.fromkeys(fact.family for fact in doubtful):
        trial = [fact for fact in doubtful if fact.family == family]
        try:
            others = _alternatives(subject.facts + trial, kind, set(), read)
            meanings = [list(map(meaning, read(text).measurements)) for text in (others, lines)]
        except Refusal:
            continue  # they can't be meant for it
        if meanings[0] != meanings[1]:
            words = "`, `".join(dict.fromkeys(fact.words for fact in trial))
            cause = f"Can't tell whether `{words}` is also meant here. The line is one of:"
            raise Refusal("\n  ".join([cause, *lines, *others]), "Add `for all`, or write the lines that you mean.")
    return lines


def _kind(facts: list[Fact]) -> str:
    kinds = stated(facts, "kind")
    if kinds == {"two_point", "three_point"} and having(facts, "ratio"):
        return "three_point" if having(facts, "t_seq", "currents", "arrow") else "two_point"
    if len(kinds) > 1 or len(stated(facts, "named")) > 1:
        words = "` and `".join(dict.fromkeys(fact.words for fact in having(facts, "kind")))
        raise Refusal(f"`{words}` are different measurements.", "Join them with `and`, or give each its own sentence.")
    transition = len({fact.end for fact in having(facts, "hadron")}) > 1 and having(facts, "arrow", "separation")
    current = having(facts, "currents") or (having(facts, "current") and not having(facts, "vague"))
    inserted = transition or (current and having(facts, "hadron")) or having(facts, "t_seq", "transfer")
    return kinds.pop() if kinds else "three_point" if inserted else "two_point"


def _alternatives(facts: list[Fact], kind: str, used: set[object], read: Reader) -> list[str]:
    """A line for each choice, as in `point and wall sources` or `axial and tensor charges`."""
    by_structure = stated(facts, "named") & {"charge", "pdf", "gpd"} and not having(facts, "currents", "gamma")
    slots = (*_ALTERNATIVES, "structure") if by_structure else _ALTERNATIVES
    forks = [fact for fact in having(facts, *slots) if len(fact.values) > 1]
    lines = []
    for choice in itertools.islice(itertools.product(*(fact.values for fact in forks)), MAX_MEASUREMENTS + 1):
        chosen = {fork: replace(fork, values=(one,), form="choice") for fork, one in zip(forks, choice, strict=True)}
        lines += _lines(Topic([chosen.get(fact, fact) for fact in facts], used), kind, read)
    return list(dict.fromkeys(lines))


def _lines(topic: Topic, kind: str, read: Reader) -> list[str]:
    named = [*topic.gathered("named"), None][0]
    topic.accept("kind", kind, *["two_point"] * topic.has("ratio"))
    if kind in GAUGE_KINDS:
        return ["; ".join(line) for line in gauge_observable(topic, kind, named)]
    line = (correlators.two_point if kind == "two_point" else correlators.three_point)(topic, named)
    normalised, asked = topic.accept("ratio"), topic.accept("partners")
    text = "; ".join(dict.fromkeys(line + ["with its two-point functions"] * ((normalised or asked) and not named)))
    partners = [m for m in read([text]).measurements if m.auxiliary and not getattr(m, "line", None)] if asked else []
    return [text, *(write_line(m.model_copy(update={"auxiliary": False})).partition(": ")[2] for m in partners)]
