"""Which qualifiers reach which measurements. Where English leaves that open, a qualifier is marked as doubtful."""

import itertools
from dataclasses import dataclass, field

from core_architecture.errors import Refusal
from core_architecture.planner.builtin.facts import ENDS, Fact, amended, having, stated
from core_architecture.planner.builtin.mentions import Clause, Subject, is_gauge, may_name, qualifiers, says_more

_COMMON = ("source", "smearing", "gauge", "average", "t_seq")
_ADVERBS = ("throughout", "everywhere", "all of them", "both cases", "all cases", "in each case")
_VARIED = ("momentum", "smear", "shape", "links", "line", "position", "gauge", "parity")


@dataclass
class Outline:
    subjects: list[Subject] = field(default_factory=list)
    general: list[Fact] = field(default_factory=list)  # what is said before any subject
    listed: list[Subject] = field(default_factory=list)  # the list that was named last, which takes what follows
    latest: Clause = field(default_factory=lambda: Clause([], "stop"))  # the clause that ends that list
    starts: list[Fact] = field(default_factory=list)  # the qualifiers that start it
    remarks: list[tuple[list[Subject], list[Fact]]] = field(default_factory=list)  # sentences with no noun


def outline(sentences: list[list[Clause]]) -> Outline:
    found = Outline()
    for sentence in sentences:
        _read_sentence(found, sentence)
    _give(found.subjects, found.general)
    said = [fact for _, facts in found.remarks for fact in facts]
    for subject in found.subjects:
        if "yes" in stated(subject.facts, "smear") and not having(subject.facts, "width", "steps"):
            subject.facts += having(said, "width", "steps")  # they have no default, so these are meant
        own = {fact.family for subjects, facts in found.remarks if subject in subjects for fact in facts}
        subject.doubtful += [fact for fact in said if fact.family not in own]
    _check_sameness(found.subjects)
    return found


def _check_sameness(subjects: list[Subject]) -> None:
    """What is called `the same` must have come out so for two subjects, and a hadron's end must be its smearing's."""
    for subject in subjects:
        others = [other.facts for other in subjects if other is not subject]
        for word, after in itertools.pairwise(subject.facts):
            slots = ("position", "t", "seed") if after.family == "source" else (after.slot,)
            differs = [any(stated(facts, slot) != stated(subject.facts, slot) for slot in slots) for facts in others]
            if word.slot == "alike" and differs and all(differs):
                raise Refusal(f"Can't tell what `{word.words} {after.words}` repeats.", "Write its values out.")
        hadrons, smeared = (having(subject.facts, slot) for slot in ("hadron", "smear"))
        if others and len(hadrons) == len(smeared) == 1 and {hadrons[0].end, smeared[0].end} == set(ENDS):
            raise Refusal(f"Can't tell which end of the {hadrons[0].words} is smeared.", "Give it its own sentence.")


def _read_sentence(found: Outline, sentence: list[Clause]) -> None:
    named: list[Subject] = []
    fronted: list[Fact] = []
    for clause in sentence:
        _find_partners(clause, found)
        words = [f for f in having(clause.facts, "all", "several") if f is clause.facts[0] or "for" in f.lead]
        if _has_noun(clause, found) and not _is_about_all(clause, found, bool(words)):
            rivalled = any(other.leading for other in sentence if other is not clause)
            continued = having(clause.leading, "width", "steps") if having(fronted, "smear") else []
            fronted += [] if named or rivalled else clause.opening or continued
            _name(found, clause, named, fronted)
            continue
        _refuse_variant(clause, found)
        if len(found.subjects) > 1 and (words or any(fact.words in _ADVERBS for fact in clause.facts)):
            found.listed = named = list(named if len(named) > 1 else found.subjects)
            _give(named, fronted + clause.facts)
            _doubt(found.subjects, clause.facts)
        if named:
            _share(found.listed, clause.facts)
            _doubt(named, clause.facts)
            found.latest = clause
        else:
            fronted += clause.facts
    if named:
        _doubt_loose(found, sentence, named)
        _doubt(found.subjects, fronted)
        opening = qualifiers(fronted) + [f for f in sentence[0].overarching if f.lead and found.subjects == named]
        found.remarks += [(named, opening)] * bool(opening)
    elif found.subjects:
        plain = not any(qualifiers(subject.facts) or having(subject.facts, "also") for subject in found.subjects)
        found.listed = list(found.subjects) if plain else found.listed
        _share(found.listed, fronted)
        found.remarks.append((found.listed, fronted))
    else:
        found.general += fronted


def _doubt_loose(found: Outline, sentence: list[Clause], named: list[Subject]) -> None:
    """What no word ties to one noun may hold for each subject that says nothing on that topic."""
    spoken = [clause for clause in sentence if clause.nouns] or [found.latest]
    first, last = spoken[0], spoken[-1]
    loose = first.overarching * (not (last.addresses and last.leading)) + last.closing
    for between, after in itertools.pairwise(sentence):  # `pion at rest, in Coulomb gauge, kaon`
        loose += between.facts if not between.nouns and after.nouns and after.joint == "comma" else []
    for_all = any("for" in fact.lead or fact.words in _ADVERBS for fact in having(last.facts, "all"))
    for subject in found.subjects if for_all else named:
        topics = {fact.family for fact in subject.facts}
        unmarked = "t_seq" in topics and not topics & {"source", "smearing"}  # a t_seq is needed, and is no contrast
        ending = [fact for fact in last.trailing if for_all or (unmarked and fact.family in ("source", "smearing"))]
        subject.doubtful += [fact for fact in loose + ending if fact.family not in topics]


def _find_partners(clause: Clause, found: Outline) -> None:
    """`... and its two-point function` asks for those that the three-point function's ratio needs."""
    last = found.listed[-1].facts if found.listed else []
    inserted = having(last, "currents", "t_seq") or "three_point" in stated(last, "kind")
    bare = all(fact.family == "talk" or fact.slot in ("kind", "ratio") for fact in clause.facts)
    if inserted and bare and "two_point" in stated(clause.facts, "kind"):
        for fact in having(clause.facts, "kind"):
            fact.slot = "partners"


def _has_noun(clause: Clause, found: Outline) -> bool:
    if clause.nouns:
        return True
    repeats = clause.facts[0].slot == "same" and bool(found.subjects and qualifiers(clause.facts))
    written = having(clause.facts, "operator", "body") and (not found.listed or is_gauge(found.listed[-1].facts))
    return repeats or bool(written)


def _is_about_all(clause: Clause, found: Outline, says_all: bool) -> bool:
    """`Two-point functions for both` or `the masses` names no new subject, and turns to all that stand before it."""
    heads = having(clause.facts, "kind", "named", "vague")
    apart = len(found.listed) < len(found.subjects)
    if not (heads and apart) or any(fact.family == "state" for fact in clause.facts):
        return False
    kinds = [stated(facts, "kind", "named") for facts in (heads, *(subject.facts for subject in found.subjects))]
    plain = not any(kind - {"two_point"} for kind in kinds)
    if says_all and not plain:
        raise Refusal(f"Can't tell which hadrons `{heads[0].words}` is for.", "Name them beside it.")
    return says_all or (not kinds[0] - {"two_point"} and heads[-1].words.endswith("s") and len(found.listed) == 1)


def _refuse_variant(clause: Clause, found: Outline) -> None:
    """`the pion, and also from a wall source`."""
    also, fact = [*clause.facts, *clause.facts][:2]
    varies = fact.slot in _VARIED and ({"with", "at", "from", "after", "on"} & set(fact.lead) or fact.slot == "parity")
    if found.subjects and also.slot == "also" and varies:
        cause = f"`{also.words} {fact.words}` may ask for a second measurement, or say more of the first."
        raise Refusal(cause, "Write `the same ...` for a second one, or leave out `also`.")


def _name(found: Outline, clause: Clause, named: list[Subject], fronted: list[Fact]) -> None:
    latest, before = found.latest, list(found.listed)
    in_list = bool(named and latest.nouns and not latest.trailing) and not having(clause.facts, "same", "remove")
    addressed = clause.addresses or (in_list and latest.addresses and not having(clause.facts, "kind", "vague"))
    earlier = [subject for subject in found.subjects if _may_name(clause, subject, addressed, before)]
    if earlier and (addressed or says_more(clause, earlier[-1])):
        subjects = earlier if addressed else earlier[-1:]
        if set(subjects) <= set(before) and not (addressed or (having(clause.facts, "hadron") and len(before) > 1)):
            subjects = before
        in_list = in_list and not set(subjects) <= set(before)
        _give(subjects, clause.facts)
    else:
        subjects = [Subject(list(clause.facts), [fact for subject in earlier[-1:] for fact in subject.facts])]
        found.subjects += subjects
        in_list = in_list and (addressed or _join(found, clause, subjects[0]))
        if before and (addressed or not in_list):
            _follow(before[-1].facts, clause, subjects[0])
            _doubt(named * (clause.joint != "comma and"), having(clause.trailing, "links"))
    if in_list:
        _give(subjects, [] if clause.leading else found.starts)
        (_give if addressed or is_gauge(clause.facts) else _share)(before + subjects, clause.trailing)
    found.listed = list(dict.fromkeys(before * in_list + subjects))
    if not in_list or clause.leading:
        found.starts = clause.leading
    _give(subjects, fronted)
    named += [subject for subject in subjects if subject not in named]
    found.latest = clause


def _may_name(clause: Clause, subject: Subject, addressed: bool, listed: list[Subject]) -> bool:
    if not clause.nouns or having(clause.facts + subject.facts, "remove") or having(clause.facts, "same"):
        return False
    by_hadron = having(clause.facts, "hadron") and having(subject.facts, "hadron")
    near = subject in listed or by_hadron or (addressed and not having(clause.facts, "hadron"))
    two_point = having(subject.facts, "vague") and not having(subject.facts, "kind", "currents", "t_seq")
    unlike = two_point and stated(clause.facts, "kind") == {"three_point"} and (clause.adds or by_hadron)
    flowing = stated(clause.facts, "kind") == {"flow"}
    return bool(near or flowing) and not unlike and may_name(clause.facts, subject.facts)


def _join(found: Outline, clause: Clause, new: Subject) -> bool:
    """Whether it continues the list, whose members then share one noun or one hadron: `pion and kaon form factors`."""
    last, states = found.listed[-1], [fact for fact in new.facts if fact.family == "state"]
    heads = [fact for fact in new.facts if fact.family == "head"]
    earlier = [fact for fact in last.facts if fact.family == "head"]
    if is_gauge(last.facts) or is_gauge(new.facts):
        joined = is_gauge(last.facts) == is_gauge(new.facts) and all(f.slot == "links" for f in clause.trailing[:1])
    elif not having(last.facts, "hadron", "operator") or not having(new.facts, "hadron"):
        _give([s for s in found.listed if not having(s.facts, "hadron", "operator")], states)
        _give([new] * (not having(new.facts, "hadron")), [f for f in last.facts if f.family == "state"])
        joined = True
    elif earlier:  # `correlators of the pion and the kaon` is a list, but `pion correlator and kaon` may not be
        joined = not heads and having(found.listed[0].facts, "hadron", "operator", "kind", "vague")[0] in earlier
        _give([new] * joined, earlier)
    else:
        plural = any(fact.words.lower().endswith(("s", "dispersion")) for fact in heads)
        alike = having(last.facts, "arrow") and having(new.facts, "arrow")
        if not (plural or alike) and (having(heads, "named") or "three_point" in stated(heads, "kind")):
            _refuse_open_noun(last, heads)
        joined = len({len({fact.end for fact in having(one.facts, "hadron")}) for one in (last, new)}) == 1
        _give(found.listed * joined, heads + [fact for fact in clause.leading if having(heads, "named")])
    if not joined and clause.joint != "comma and":
        _doubt(found.listed, clause.trailing)
    return joined


def _follow(earlier: list[Fact], clause: Clause, new: Subject) -> None:
    """A subject outside the list before it: `the same for the kaon`, `and its form factor`."""
    heads, states = ([fact for fact in earlier if fact.family == family] for family in ("head", "state"))
    nameless = not having(new.facts, "kind", "vague")
    if having(new.facts, "same"):
        replaced = (states if having(new.facts, "hadron") else []) + ([] if nameless else heads)
        new.facts = amended([fact for fact in earlier if fact not in replaced], new.facts)
        return
    if is_gauge(earlier) or is_gauge(new.facts):
        new.doubtful += earlier if stated(earlier, "kind") == stated(new.facts, "kind") else []
        return
    for word in having(new.facts, "alike"):  # `with the same smearing`
        after = [*new.facts, word][new.facts.index(word) + 1]
        family = after.family if after.family in ("smearing", "momentum", "t_seq") else "source"
        if alike := [fact for fact in earlier if fact.family == family]:
            new.facts = amended(alike, [f for f in new.facts if not (f is after and f.slot == "smear" and not f.end)])
    inserted = "three_point" in stated(heads, "kind") and not having(new.facts, "t_seq")
    plural = any(fact.words.endswith("s") for fact in having(heads, "named")) and stated(heads, "kind") == {"two_point"}
    if nameless and plural and clause.joint == "and" and having(earlier, "hadron", "kind")[0] in heads:
        new.facts += heads  # `dispersion relations of the pion up to p^2 = 3 and the proton up to p^2 = 1`
        new.doubtful += [fact for fact in qualifiers(earlier) if not having(new.facts, fact.slot)]
    elif nameless and (having(heads, "named") or inserted):
        _refuse_open_noun(new, heads)
    stateless = not having(new.facts, "hadron") and not any(fact.end for fact in having(new.facts, "operator"))
    if stateless and (not having(new.facts, "operator") or "three_point" in stated(new.facts, "kind")):
        new.facts += states
        new.doubtful += earlier
    elif not qualifiers(new.facts) and (nameless or clause.adds):
        new.doubtful += earlier


def _refuse_open_noun(subject: Subject, heads: list[Fact]) -> None:
    hadron = having(subject.facts, "hadron", "operator", "body")[0].words
    cause = f"Can't tell whether `{heads[0].words}` is also meant for the {hadron}."
    raise Refusal(cause, f"Say what to measure of each, as in `two-point of {hadron}`.")


def _share(subjects: list[Subject], facts: list[Fact]) -> None:
    """The last of a list takes all. Only what any measurement takes surely passes to one of another kind."""
    *others, last = subjects
    kinds = [stated(subject.facts, "kind", "named") or {"two_point"} for subject in subjects]
    plain = kinds[-1] == {"two_point"} and not having(last.facts, "arrow")
    for subject, kind in zip(others, kinds, strict=False):
        sure = [fact for fact in facts if kind == kinds[-1] or fact.family in _COMMON or fact.slot == "momentum"]
        # In `pion and rho with gx`, the matrix may be the rho's alone.
        sure = [fact for fact in sure if not (plain and fact.slot in ("gamma", "component") and len(fact.values) == 1)]
        _give([subject], sure)
        subject.doubtful += facts
    _give([last], facts)


def _give(subjects: list[Subject], facts: list[Fact]) -> None:
    for subject in subjects:
        subject.facts += [fact for fact in facts if fact not in subject.facts]


def _doubt(subjects: list[Subject], facts: list[Fact]) -> None:
    for subject in subjects:
        subject.doubtful += facts
