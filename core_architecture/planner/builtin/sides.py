"""Finds which end each fact is about: `wall source`, `smearing at the sink`, `the kaon at rest` after `D -> K`."""

import itertools

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.planner.builtin.facts import Fact, clauses, having

_PLACING = {"at", "on", "for", "in", "to", "of", "as", "@"}
_DRESSING = {"shape", "local", "smear", "width", "steps", "boost", "field_boost", "smear_links", "t"}
_STATE = {"operator", "gamma", "structure", "component", "hadron", "momentum"}
_ADJECTIVES = {"shape", "smear", "local", "momentum_smearing", "count", "random", "evenly", "gauge", "grid", "alike"}
_IDLE = {"current", "measured", "body", "projected", "charge_state", "interpolator", "momentum_smearing", "all"}
_OF_LINE = {"line", "lengths", "direction", "path", "staple", "displaced"}


def bind_ends(facts: list[Fact]) -> list[Fact]:
    markers = [at for at, fact in enumerate(facts) if fact.slot == "end"]
    bound = {at: _adjectives(facts, at) for at in markers}
    for at in markers:
        smeared = at and facts[at - 1].slot == "smear" and "with" not in facts[at].lead  # `smear the source of ...`
        if not bound[at] and (smeared or _PLACING & set(facts[at].lead)):
            bound[at] = _look_back(facts, at, facts[at])
    for at in markers:
        bound[at] += _look_ahead(facts, at, bound[at])
    for at in markers:
        if not (bound[at] or _is_idle(facts, at) or _look_back(facts, at - _is_pause(facts[at - 1]), facts[at])):
            mend = "Write, for instance, `point source at (0,0,0,0)`, `sink at rest` or `smearing at the sink`."
            raise Refusal(f"Can't tell what is said of the `{facts[at].words}`.", mend)
    facts = [fact for fact in facts if fact.slot != "end"]
    _bind_transitions(facts)
    spoken = [fact for fact in facts if not _is_pause(fact)]
    for before, fact in itertools.pairwise(spoken):  # `wall source, t = 3`
        single = len(fact.values) == 1 or before.slot in ("count", "source_stride")
        if before.family == "source" and before.end != "sink" and fact.slot == "t" and single and not fact.form:
            fact.end = fact.end or "source"
    return facts


def _is_pause(fact: Fact) -> bool:
    return fact.slot == "break" and fact.value != "stop"


def _is_idle(facts: list[Fact], at: int) -> bool:
    """`a grid of sources`, `displaced at the sink` and `between source and sink` need no binding."""
    marker, beside = facts[at], facts[max(at - 1, 0) : at + 2]
    if marker.value == "source":
        return any(fact.family == "source" or fact.slot in ("alike", "several") for fact in beside)
    if marker.value == "both":
        return "between" in marker.lead
    clause = next(clause for clause in clauses(facts) if marker in clause)
    return bool(having(clause, *_OF_LINE) or having(beside, "spatial_sum", "t_seq", "separation"))


def _bind(facts: list[Fact], marker: Fact) -> list[Fact]:
    for fact in facts:
        if fact.slot in _DRESSING | _STATE and not fact.end:
            fact.end = marker.value
        elif fact.slot in _OF_LINE and marker.value != "sink":
            mend = "Only a sink or a current has a Wilson line. A source's position is written (x, y, z, t)."
            raise Refusal(f"Can't honour `{fact.words}` at the source.", mend)
    return facts


def _adjectives(facts: list[Fact], at: int) -> list[Fact]:
    """`4 random Gaussian-smeared point sources`."""
    found: list[Fact] = []
    marker = facts[at]
    while at and not facts[at].lead and facts[at - 1].depth == facts[at].depth:
        at -= 1
        fact = facts[at]
        listing = fact.symbol == "and" and found and at and facts[at - 1].slot == found[-1].slot == "shape"
        if not (fact.slot in _ADJECTIVES or listing or (fact.symbol == "rest" and fact.words.lower() != "rest")):
            break
        found.append(fact)
    return _bind(found, marker)


def _look_back(facts: list[Fact], at: int, marker: Fact) -> list[Fact]:
    """Takes the one thing just before: an operator, a momentum, or a smearing with all its parameters."""
    before = [f for f in reversed(facts[: max(at, 0)]) if f.slot not in _IDLE and not (f.slot == "break" and f.depth)]
    if not before or before[0].end or before[0].slot not in _DRESSING | _STATE | _OF_LINE | {"line_links"}:
        return []
    found, families = [before[0]], {before[0].family.replace("state", "operator")}
    for fact, earlier in zip(before[1:], [*before[2:], marker], strict=False):
        if _is_pause(fact) and not having(found, "smear") and families == {earlier.family} == {"smearing"}:
            continue
        kindred = fact.family in families & {"smearing", "operator", "line"} and found[0].slot != "hadron"
        if fact.end or not kindred or (fact.slot != "smear" and having(found, fact.slot)):
            break
        found.append(fact)
    return _bind(found, marker)


def _look_ahead(facts: list[Fact], at: int, behind: list[Fact]) -> list[Fact]:
    marker = facts[at]
    found: list[Fact] = []
    placed = bool(_PLACING & set(marker.lead))
    heading = not behind and (placed or any(":" in fact.lead for fact in facts[at + 1 : at + 2]))
    for fact, after in zip(facts[at + 1 :], [*facts[at + 2 :], marker], strict=False):
        if _is_pause(fact):
            smearing = any(other.family == "smearing" for other in found + behind)
            parameter = smearing and after.family == "smearing" and after.slot != "smear"
            if fact.depth > marker.depth or parameter or (heading and not found):
                continue
            break
        if fact.end or fact.depth < marker.depth or not _follows(fact, marker, found, behind):
            break
        if fact.slot == "position" and marker.value == "sink" and not (behind or found):
            raise Refusal(f"Can't put the sink at `{fact.words}`.", "A sink is summed over its time slice.")
        found.append(fact)
    if marker.value == "both" and behind and found and found[0].slot in _STATE and not found[0].lead:
        raise Refusal(f"`{found[0].words}` may be the sink's or both ends'.", "Put a comma after the end before it.")
    _bind([fact for fact in found if fact.slot not in _OF_LINE or marker.value == "source"], marker)
    return [fact for fact in found if fact.slot not in _IDLE]


def _follows(fact: Fact, marker: Fact, found: list[Fact], behind: list[Fact]) -> bool:
    """Whether a fact after `source` or `sink` is still said of it."""
    if behind and _PLACING & set(marker.lead):  # `smearing at the source` is complete, but for its parameters
        parameter = fact.family == "smearing" == behind[0].family and fact.slot != "smear"
        return parameter or fact.slot in ("position", "t", "t_seq")
    if found and (":" in fact.lead or (fact.slot == "hadron" and _PLACING & set(marker.lead))):
        return False
    if fact.slot in _OF_LINE:
        return marker.value == "sink" or (marker.value == "source" and not (found and "with" in fact.lead))
    if fact.slot in _STATE:
        described = behind or any(other.slot not in _STATE | _IDLE for other in found)
        return not described or not (fact.lead or found) or (fact.slot == "momentum" and marker.value == "sink")
    return fact.slot in _DRESSING | _ADJECTIVES | _IDLE | {"t_seq"} or fact.family == "source"


def _bind_transitions(facts: list[Fact]) -> None:
    """After `D -> K`, a hadron's name stands for its end."""
    pair: tuple[Fact, ...] = ()
    for clause in clauses(facts):
        here = _transition(clause)
        if here:
            pair, here[0].end, here[1].end = here, "source", "sink"
        elif having(clause, "kind"):
            continue
        for at, fact in enumerate(clause):
            named = [state.end for state in pair if state.slot == fact.slot == "hadron" and overlap(state, fact)]
            if len(named) == 1 or fact in pair:
                fact.end = fact.end or named[0]
                about = clause[at + 1 :] if here or (clause[at + 1 :] and "for" not in fact.lead) else clause[:at]
                slots = {"momentum"} if here else _DRESSING | _STATE - {"hadron"}
                for other in (other for other in about if other.slot not in _IDLE | {"break"}):
                    if other.end or other.slot not in slots:
                        break
                    other.end = fact.end


def _transition(clause: list[Fact]) -> tuple[Fact, ...]:
    for slot in ("hadron", "operator"):
        for one, other in itertools.pairwise(fact for fact in having(clause, slot) if not fact.end):
            between = clause[clause.index(one) + 1 : clause.index(other) + 1]
            if any(fact.slot == "arrow" or {"to", "into"} & set(fact.lead) for fact in between):
                return one, other
    return ()


def overlap(one: Fact, other: Fact) -> bool:
    """Whether two facts can name the same hadron."""
    return bool(set(catalogue.find(one.values[0])) & set(catalogue.find(other.values[0])))
