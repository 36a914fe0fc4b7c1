"""From subjects to measurements, in which every fact has been honoured."""

import itertools
from collections import Counter
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from core_architecture.errors import Refusal
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.registry import AnyMeasurement
from core_architecture.planner.builtin import correlators
from core_architecture.planner.builtin.facts import Fact, Topic, having, inherited
from core_architecture.planner.builtin.gauge import gauge_observable
from core_architecture.planner.builtin.measured import with_local_current
from core_architecture.planner.builtin.partners import partners
from core_architecture.planner.builtin.scope import GAUGE_KINDS, Subject

MAX_MEASUREMENTS = 256
_MEASUREMENT: TypeAdapter[Measurement] = TypeAdapter(AnyMeasurement)
_ALTERNATIVES = "hadron charge_state spin conserved shape smear width boost links line_links flow_action gauge"


def measure(subjects: list[Subject]) -> tuple[list[Measurement], set[Fact]]:
    """The measurements, without repetitions and with distinct names, and the facts that they honour."""
    found: list[Measurement] = []
    used: set[Fact] = set()
    for subject in subjects:
        own = _alternatives(subject.own, subject.shared, used)
        honoured = {(fact.slot, fact.values, fact.end) for fact in subject.own if fact in used}
        used.update(fact for fact in subject.shared if (fact.slot, fact.values, fact.end) in honoured)  # said twice
        _refuse_doubt(subject, own)
        found += own
        _limit(len(found))
    distinct: dict[str, Measurement] = {}
    for m in sorted(found, key=lambda m: m.auxiliary):
        distinct.setdefault(meaning(m), m)
    measurements, names = [], Counter[str]()
    for m in distinct.values():
        names[m.name] += 1
        measurements.append(m.model_copy(update={"name": f"{m.name}_{names[m.name]}"}) if names[m.name] > 1 else m)
    return measurements, used


def _limit(count: int) -> None:
    if count > MAX_MEASUREMENTS:
        raise Refusal(f"The request has more than {MAX_MEASUREMENTS} measurements.", "Split it into several runs.")


def _refuse_doubt(subject: Subject, measurements: list[Measurement]) -> None:
    doubtful = inherited(subject.doubtful, subject.facts)
    tried: set[Fact] = set()
    try:
        others = _alternatives(subject.own, subject.shared + doubtful, tried) if doubtful else measurements
    except Refusal:
        return  # they can't be meant for it
    if list(map(meaning, others)) != list(map(meaning, measurements)):
        words = "`, `".join(dict.fromkeys(fact.words for fact in doubtful if fact in tried))
        raise Refusal(
            f"Can't tell whether `{words}` is also meant for {measurements[0].name}.",
            "Add `for both` or `for all`, or give each measurement a full sentence of its own.",
        )


def _alternatives(own: list[Fact], shared: list[Fact], used: set[Fact]) -> list[Measurement]:
    """One measurement for each choice, as in `point and wall sources` or `axial and tensor charges`."""
    facts = own + inherited(shared, own)
    named = any(fact.value in ("charge", "pdf", "gpd") for fact in having(facts, "named"))
    slots = _ALTERNATIVES.split() + ["structure"] * (named and not having(facts, "currents", "gamma"))
    forks = [fact for fact in having(facts, *slots) if len(fact.values) > 1]
    found: list[Measurement] = []
    choices = {_fork(fact): fact.values for fact in forks}  # a list that is said twice forks once
    for choice in itertools.product(*choices.values()):
        taken = dict(zip(choices, choice, strict=True))
        chosen = {fact: replace(fact, values=(taken[_fork(fact)],)) for fact in forks}
        mine, others = [chosen.get(f, f) for f in own], [chosen.get(f, f) for f in facts[len(own) :]]
        if any(fact.slot == "smear" and fact.value == "no" for fact in chosen.values()):
            # The parameters are then those of the other choice, or of the other end.
            parameters = [fact for fact in mine if fact.family == "smearing" and fact.slot != "smear"]
            mine, others = [fact for fact in mine if fact not in parameters], parameters + others
        topic = Topic(mine, others)
        found += [_checked(entry) for entry in _entries(topic)]
        used |= topic.used | {fact for fact in forks if chosen[fact] in topic.used}
        _limit(len(found))
    return found


def _fork(fact: Fact) -> tuple[str, str | None, frozenset[Any]]:
    return fact.slot, fact.end, frozenset(fact.values)


def _entries(topic: Topic) -> list[dict[str, Any]]:
    kinds, names = topic.gathered("kind"), topic.gathered("named")
    ratio, asked = topic.accept("ratio"), topic.accept("partners")
    if set(kinds) == {"two_point", "three_point"} and ratio:
        kinds = ["three_point"]
    if len(kinds) > 1 or len(names) > 1:
        words = "` and `".join(dict.fromkeys(fact.words for fact in topic.peek("kind")))
        raise Refusal(f"`{words}` are different measurements.", "Join them with `and`, or give each its own sentence.")
    transition = len({fact.end for fact in having(topic.own, "hadron")}) > 1
    transition = transition and (topic.has("arrow", "current") or (topic.has("separation") and not topic.has("line")))
    inserted = transition or topic.has("t_seq", "transfer") or (topic.has("currents") and topic.has("hadron"))
    inserted = inserted or (topic.has("current") and topic.has("hadron") and not topic.has("vague"))
    kind = kinds[0] if kinds else "three_point" if inserted else "two_point"
    named = names[0] if names else None
    if topic.has("analysis"):
        topic.note("analysis", "`analyze` fits and plots the results once they are there")
    if kind in GAUGE_KINDS:
        return [entry | {"notes": topic.notes} for entry in gauge_observable(topic, kind, named)]
    if not kinds:
        topic.note("kind", f"a {kind.replace('_', '-')} function")
    entry = (correlators.two_point if kind == "two_point" else correlators.three_point)(topic, named)
    measured = None if "currents" in entry else with_local_current(topic, entry, named, auxiliary=not asked)
    if measured:
        return measured
    conserved = any(" V" in current for current in entry.get("currents", []))
    normalised = ratio or asked or conserved or named not in (None, "dispersion")
    return [entry | {"notes": topic.notes}, *(partners(entry, auxiliary=not asked) if normalised else [])]


def _checked(entry: dict[str, Any]) -> Measurement:
    try:
        return _MEASUREMENT.validate_python(entry | {"name": entry["name"][:50]})
    except ValidationError as error:
        problem = error.errors()[0]
        where = " ".join(part for part in problem["loc"][1:] if isinstance(part, str))
        cause = f"{where}{': ' * bool(where)}{problem['msg'].removeprefix('Value error, ')}"
        raise Refusal(f"Can't plan {entry['name']}: {cause}.", "Mend that part of the request.") from None
