"""Splits a request into clauses, and tells whether a clause names a new thing to measure or an earlier one."""

from dataclasses import dataclass, field

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.planner.builtin.facts import Fact, clauses, having, stated
from core_architecture.planner.builtin.sides import overlap

GAUGE_KINDS = {"wilson_loop", "plaquette", "polyakov_loop", "flow", "gauge_condition"}
LISTS = {"momentum", "transfer", "position", "t_seq", "operator", "currents", "gamma", "structure", "flavour", "t"}
LISTS |= {"component", "projector", "parity", "polarisation", "path", "sizes", "direction", "lengths"}
_CIRCUMSTANCES = ("gauge", "source", "smearing", "momentum", "t_seq", "links")
_PREPOSITIONS = {"in", "with", "from", "at", "on", "using", "use", "after", "under"}
_LISTS_BY_AND = {"shape", "smear", "width", "flow_action", "gauge", "spin", "charge_state"}


@dataclass(eq=False)
class Subject:
    facts: list[Fact]
    doubtful: list[Fact] = field(default_factory=list)  # what a reader could take to be said of it, or not


@dataclass
class Clause:
    facts: list[Fact]
    joint: str  # to the one before: `comma`, `and`, `comma and` or `stop`

    @property
    def nouns(self) -> list[Fact]:
        return having(self.facts, "hadron") or having(self.facts, "kind", "vague")

    @property
    def leading(self) -> list[Fact]:
        return qualifiers(self.facts[: self.facts.index(self.nouns[0])]) if self.nouns else []

    @property
    def trailing(self) -> list[Fact]:
        return [fact for fact in qualifiers(self.facts) if fact not in self.leading]

    @property
    def opening(self) -> list[Fact]:
        """What a colon parts from the noun: `in Coulomb gauge: kaon`."""
        ahead = self.facts[: self.facts.index(self.nouns[0]) + 1] if self.nouns else []
        colon = max((at for at, fact in enumerate(ahead) if ":" in fact.lead), default=0)
        return [fact for fact in ahead[:colon] if fact.family in _CIRCUMSTANCES]

    @property
    def overarching(self) -> list[Fact]:
        """What may cover later nouns: a gauge, `from a wall run the pion`, `wall-source correlators of the pion`."""
        plurals = [self.facts.index(fact) for fact in having(self.facts, "kind", "vague") if fact.words.endswith("s")]
        phrase = self.leading and _PREPOSITIONS & set(self.leading[0].lead)
        ahead = self.leading if phrase else self.facts[: max(plurals, default=0)] + self.opening
        return [f for f in self.leading if f.family == "gauge" or (f in ahead and f.family in _CIRCUMSTANCES)]

    @property
    def closing(self) -> list[Fact]:
        """What follows the noun's first phrase, as the wall in `kaon at rest from a wall`, and any gauge or t_seq."""
        for at, fact in enumerate(self.trailing):
            apart = fact.family != self.trailing[0].family and fact.lead
            if apart or (fact.family in ("gauge", "t_seq") and "from" not in fact.lead):
                return [fact for fact in self.trailing[at:] if fact.family in _CIRCUMSTANCES]
        return []

    @property
    def adds(self) -> bool:
        return self.joint.endswith("and") or bool(having(self.facts, "also"))

    @property
    def addresses(self) -> bool:
        """`for the pion, ...` and `the pion is ...` speak of one that was named before."""
        first = having(self.facts, "hadron", "kind", "vague")[:1]
        pointed = any("for" in fact.lead for fact in first) or any("is" in fact.lead[:1] for fact in self.trailing[:1])
        return pointed and not having(self.facts, "also", "same")


def is_gauge(facts: list[Fact]) -> bool:
    return bool(stated(facts, "kind") & GAUGE_KINDS)


def qualifiers(facts: list[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.family not in ("head", "state", "talk", "remove", "replaces")]


def sentences(facts: list[Fact]) -> list[list[Clause]]:
    found: list[list[Clause]] = [[]]
    for clause in clauses(_with_lists(facts)):
        joint = clause.pop(0).value if clause and clause[0].slot == "break" else "stop"
        found += [[]] * (joint == "stop")
        if clause:
            found[-1] = [*found[-1], Clause(clause, joint)]
    return list(filter(None, found))


def _with_lists(facts: list[Fact]) -> list[Fact]:
    """`at rest and at momentum (0,0,1)` is one list. Elsewhere two values of a slot contradict each other."""
    joined: list[Fact] = []
    for fact in facts:
        start = len(joined)
        while start and joined[start - 1].slot in ("break", "kind", "named", "also", "all", "current", "projected"):
            start -= 1
        if start and _continues(joined[start - 1], joined[start:], fact):
            first = joined[start - 1]
            first.values = tuple(dict.fromkeys(first.values + fact.values))
            first.words = f"{first.words} and {fact.words}"
            mixed = fact.slot != "operator" and (first.form == "interpolator") != (fact.form == "interpolator")
            first.form = "mixed" if mixed else first.form.removesuffix("span")
            joined[start:] = [other for other in joined[start:] if other.slot != "break"]
        else:
            joined.append(fact)
    return joined


def _continues(first: Fact, gap: list[Fact], fact: Fact) -> bool:
    joints = stated(gap, "break")
    if first.slot != fact.slot or first.depth != fact.depth or "stop" in joints or "bound" in (first.form, fact.form):
        return False
    if len(stated(gap, "kind")) > 1 or (having(gap, "kind") and fact.slot not in ("structure", "sizes", "flavour")):
        return False
    if fact.slot == "operator" and fact.form != first.form and (fact.form or joints == {"comma"} or fact.lead):
        return False
    if fact.slot == "gamma" and (first.values[0][0] in "cC") != (fact.values[0][0] in "cC"):  # a current, a diquark
        return False
    same_end = fact.end == first.end or (fact.slot == "operator" and not (fact.end or fact.lead or "=" in fact.words))
    return same_end and bool(joints if fact.slot in LISTS else fact.slot in _LISTS_BY_AND and joints - {"comma"})


def may_name(clause: list[Fact], facts: list[Fact]) -> bool:
    """Whether the nouns of a clause fit the subject that has these facts."""
    for slot in ("kind", "named", "flow_action"):
        if stated(clause, slot) and stated(facts, slot) and not stated(clause, slot) <= stated(facts, slot):
            return False
    if is_gauge(clause) != is_gauge(facts):
        return False
    for hadron in having(clause, "hadron"):
        olds = [old for old in having(facts, "hadron") if not (old.end and hadron.end and old.end != hadron.end)]
        if not (any if len({old.end for old in olds}) > 1 else all)(overlap(hadron, old) for old in olds):
            return False
    return True


def says_more(clause: Clause, subject: Subject) -> bool:
    """Of a subject that it may name, as opposed to starting another like it."""
    new, old = clause.facts, subject.facts
    hadrons, olds = having(new, "hadron"), having(old, "hadron")
    nouns, earlier = having(new, "kind", "vague"), having(old, "kind", "vague")
    if stated(new, "kind") == {"flow"} or (hadrons and not nouns and hadrons[0].end and olds):
        return True
    if hadrons and not olds:  # `the correlator, for the pion`
        return not (clause.adds and (nouns or having(old, "operator", "structure")))
    if clause.adds:
        return not (hadrons or earlier) or not (hadrons or stated(new, "kind") or having(new, "operator"))
    pairs = [(a, b) for a in qualifiers(old) + having(old, "operator") for b in new if a.slot == b.slot]
    if any(a.end == b.end and a.values != b.values for a, b in pairs):
        return False
    if hadrons and len({catalogue.find(fact.value)[0] for fact in (hadrons[0], olds[0])}) > 1 and len(old) == 1:
        raise Refusal(f"`{olds[0].words}, {hadrons[0].words}` may be one hadron or two.", "Name each with its charge.")
    repeated = {fact.symbol for fact in nouns} & {fact.symbol for fact in earlier}
    if not qualifiers(new) or (nouns and not (repeated and (hadrons or is_gauge(new))) and not (hadrons and earlier)):
        return True
    inserted = having(old, "t_seq") or "three_point" in stated(old, "kind")
    if hadrons and not nouns and (hadrons[0].definite or having(new, "operator") or inserted):
        return True
    subject.doubtful += new  # it may be either
    return False
