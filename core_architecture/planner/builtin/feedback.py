"""Feedback on a plan: `use t_seq = 8`, `add the kaon`, `drop the proton`, `the rho instead of the pion`."""

from dataclasses import replace

from core_architecture.errors import Refusal
from core_architecture.planner.builtin.facts import Fact, amended, having, stated
from core_architecture.planner.builtin.mentions import LISTS, Subject, is_gauge, may_name, qualifiers
from core_architecture.planner.builtin.scope import Outline
from core_architecture.planner.builtin.sides import overlap

_DEFAULTS = {"momentum": (0, 0, 0), "transfer": (0, 0, 0), "position": (0, 0, 0, 0), "parity": "positive"}


def amend(subjects: list[Subject], feedback: Outline) -> tuple[list[Subject], list[Fact]]:
    """The new subjects, and the facts that served only to point at old ones."""
    if not feedback.subjects:
        return [_changed(subject, feedback.general) for subject in subjects], []
    pointers: list[Fact] = []
    verbs: list[Fact] = []
    for said in feedback.subjects:
        verbs = having(said.facts, "also", "remove", "change", "replaces", "same") or having(verbs, "also", "remove")
        subjects = _apply(subjects, list(dict.fromkeys(said.facts + verbs)))
        pointers += said.facts if having(verbs, "remove") else having(said.facts, "hadron", "replaces")
    if not subjects:
        raise Refusal("That would leave nothing to measure.", "Quit, or say what to measure instead.")
    return subjects, pointers


def _apply(subjects: list[Subject], facts: list[Fact]) -> list[Subject]:
    hadrons = having(facts, "hadron")
    rejected = [replace(fact, slot="hadron") for fact in having(facts, "replaces")]
    if having(facts, "change") and len(hadrons) == 2 and not having(facts, "arrow", "kind"):
        rejected, hadrons[0].end, hadrons[1].end = hadrons[:1], None, None  # `change the pion to a kaon`
        facts = [fact for fact in facts if fact not in rejected]
    meant = [subject for subject in subjects if _is_meant(rejected or facts, subject.facts)]
    words = " ".join(dict.fromkeys(fact.words for fact in facts))
    if having(facts, "remove") and meant:
        if set(qualifiers(facts)) - set(having(facts, "structure")):
            raise Refusal(f"Can't tell what `{words}` removes.", "Name the measurement alone.")
        return [subject for subject in subjects if subject not in meant]
    extending = meant and any(fact.slot != "structure" for fact in qualifiers(facts))
    if having(facts, "same") or (having(facts, "also") and not extending):
        like = [subject for subject in subjects if is_gauge(subject.facts) == is_gauge(facts)]
        added = [fact for fact in facts if fact.slot != "also"]
        return [*subjects, _changed(like[-1], added) if like else Subject(added)]
    if not meant and len(subjects) == 1 and having(facts, "change") and not rejected:
        meant = subjects
    elif not meant or not (rejected or qualifiers(facts) or having(facts, "operator", "change")):
        mend = "Write `add the kaon`, `drop the proton`, or `the kaon instead of the pion`."
        raise Refusal(f"Can't tell what to do with `{words}`.", mend)
    if rejected and any(having(subject.facts, "arrow") for subject in meant):
        raise Refusal("Can't replace one end of a transition.", "Write all of it, such as `D -> pi instead`.")
    return [_changed(subject, facts) if subject in meant else subject for subject in subjects]


def _is_meant(facts: list[Fact], old: list[Fact]) -> bool:
    slots = ("named", "structure") if having(facts, "remove") else ("named",)
    inserted = having(old, "t_seq", "currents") and "two_point" in stated(facts, "kind")
    plain = "three_point" in stated(facts, "kind") - stated(old, "kind") and not having(old, "t_seq")
    return may_name(facts, old) and stated(facts, *slots) <= stated(old, *slots) and not (inserted or plain)


def _changed(subject: Subject, facts: list[Fact]) -> Subject:
    old = subject.facts
    if having(facts, "also"):
        facts = [_extended(fact, old) if fact.slot in LISTS else fact for fact in facts]
    hadrons, olds = having(facts, "hadron"), having(old, "hadron")
    if len(hadrons) == 1 and (named := [mine for mine in olds if overlap(mine, hadrons[0])]) and qualifiers(facts):
        end = named[0].end if len(olds) > len(named) else None  # `the kaon at rest`, said of D -> K, is at the sink
        sided = [fact for fact in facts if fact.family == "smearing" or fact.slot in ("momentum", "shape")]
        facts = [replace(f, end=f.end or end) if f in sided else f for f in facts if f not in hadrons]
    elif hadrons:
        old = [fact for fact in old if fact.family != "state"]
    if not stated(facts, "kind") <= stated(old, "kind"):
        old = [f for f in old if f.family in ("state", "source", "smearing", "gauge", "links") or f.slot == "momentum"]
    return Subject(amended(old, facts))


def _extended(fact: Fact, old: list[Fact]) -> Fact:
    """`add momentum (0,0,2)`."""
    mine = [other for other in having(old, fact.slot) if fact.end in (None, other.end)]
    if len(mine) > 1 or not (mine or fact.slot in _DEFAULTS) or (mine and mine[0].form == "bound"):
        raise Refusal(f"Can't tell what to add `{fact.words}` to.", "Give the whole list that you want.")
    values = (*(mine[0].values if mine else [_DEFAULTS[fact.slot]]), *fact.values)
    return replace(fact, values=tuple(dict.fromkeys(values)), end=mine[0].end if mine else fact.end, form="")
