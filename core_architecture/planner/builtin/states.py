"""The operators at the two ends, from the names of hadrons, the operators written out, and Dirac structures."""

import itertools
import re
from dataclasses import dataclass
from typing import NoReturn

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.plan.catalogue import Hadron
from core_architecture.plan.clauses.correlator import fits
from core_architecture.plan.clauses.states import State, choose, joins, numbers
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.quantities.matrix_elements import bilinear, gammas_of
from core_architecture.planner.builtin.descriptions import check_structure, couples, structures
from core_architecture.planner.builtin.facts import ENDS, OTHER, Topic, stated

_BILINEAR = re.compile(r"([udscb])bar (?:(?:g\w|sigma\S+) )*((?:W )?[udscb])\b")
_SIGNS = {"neutral": ("0", "neutron"), "positive": ("+",), "negative": ("-",), "charged": ("+", "-")}


@dataclass
class End:
    hadron: Hadron | None
    operators: list[str]
    given: bool  # whether the request says what its operators are

    @property
    def subject(self) -> str:
        """As a head names it."""
        name = self.hadron.symbol if self.hadron else ", ".join(self.operators)
        return f"{name} at one point" if self.hadron and not catalogue.find(name) else name


def written(topic: Topic, slot: str, end: str | None = None) -> list[str]:
    """With the definitions of the nucleons that they use."""
    fact = topic.take(slot, end)
    return [catalogue.with_nucleons(text, topic.gathered("definition")) for text in fact.values] if fact else []


def candidates(topic: Topic, end: str) -> list[Hadron]:
    """The hadrons that the names for one end leave open, the usual one first."""
    facts = topic.take_all("hadron", end) + topic.take_all("hadron")
    if not facts:
        return [] if topic.peek("operator", end) or not topic.has("hadron") else candidates(topic, OTHER[end])
    families = [catalogue.find(fact.value) for fact in facts]
    members = [hadron for hadron in families[0] if all(hadron in family for family in families)]
    for word in topic.gathered("charge_state"):
        members = [hadron for hadron in members if hadron.symbol.endswith(_SIGNS[word])]
    if not members:
        words = "`, `".join(dict.fromkeys(fact.words for fact in facts + topic.peek("charge_state")))
        mend = "Write `pion and kaon` for two correlators, `D -> K` for a transition, or `K+ K+ at one point`."
        raise Refusal(f"Can't tell how `{words}` go together.", mend)
    return members


def resolve(topic: Topic, given: dict[str, list[str]], currents: list[str]) -> dict[str, End]:
    """Each end, as the first member of its family that the operators and the currents allow."""
    options = {}
    for end in ENDS:
        members = candidates(topic, end)
        fitting = [hadron for hadron in members if all(fits(text, hadron.operator) for text in given[end])]
        if members and not fitting:
            mend = f"Operators are written as they annihilate: the {members[0].symbol} is `{members[0].operator}`."
            raise Refusal(f"The flavours of `{', '.join(given[end])}` contradict `{members[0].symbol}`.", mend)
        fitting.sort(key=lambda h: any(not h.operator.endswith(fact.value) for fact in topic.peek("displaced")))
        operators = given[end] or [text.replace(" W ", " ") for text in given[OTHER[end]]]
        options[end] = [State([h.operator], h) for h in fitting] or [State(operators or [_by_flavours(topic)])]
    chosen = zip(ENDS, choose(options["source"], options["sink"], currents), strict=True)
    return {end: End(state.hadron, given[end] or state.operators, bool(given[end])) for end, state in chosen}


def _by_flavours(topic: Topic) -> str:
    """`vector charmonium`: the bilinear, with no matrix yet."""
    said = topic.gathered("flavour") if topic.has("structure", "gamma") and not topic.has("t_seq", "current") else []
    onium = any(fact.words.lower().endswith("onium") for fact in topic.peek("flavour"))
    if len(said) == 1 and (onium or said[0] in ("light", "isovector")):
        return f"{said[0]}bar {said[0]}" if onium else "dbar u"
    raise Refusal("The request names no hadron and no operator.", "Name one, such as `pion` or `(u C g5 d) u`.")


def apply_matrices(topic: Topic, end: End, place: str | None, as_current: bool) -> None:
    """Those said of this place. The name of a structure describes a hadron, unless it is that of a current."""
    gamma, structure, component = (topic.take(slot, place) for slot in ("gamma", "structure", "component"))
    before, axes = end.operators, "".join(component.values).replace("+", "") if component else ""
    fixed = end.given and all(re.search(r"\bg|sigma", text) for text in before)
    blank = not end.hadron and not end.given
    if gamma:
        end.operators = [_with_matrix(text, matrix, fixed) for text in before for matrix in gamma.values]
        topic.accept("placeholder")
    elif structure and not end.given and (structure.end or as_current or blank):
        spinless = " g5 " in before[0] and not has_index(before[0])
        usual = {"axial": "t" if spinless else "i", "tensor": "xyzt"}
        along = [axes or usual.get(name, "i") for name in structure.values]
        matrices = [matrix for pair in zip(structure.values, along, strict=True) for matrix in gammas_of(*pair)]
        end.operators = [_with_matrix(text, matrix, False) for text in before for matrix in matrices]
    elif axes:
        end.operators = [_with_matrix(text, f"g{axis}", not has_index(text)) for text in before for axis in axes]
    if structure:
        check_structure(structure, end.operators)
    end.given = end.given or bool(gamma) or end.operators != before


def _with_matrix(operator: str, matrix: str, fixed: bool) -> str:
    sizes = {len(term.fields) for term in parse_operator(operator).terms}
    if re.fullmatch("g[xyzi]", matrix) and has_index(operator) and (sizes != {2} or "g5" not in operator):
        return re.sub(r"\bgi\b", matrix, operator)
    if fixed and f" {matrix} " in operator:
        return operator
    if not fixed and sizes == {2} and matrix[0] not in "cC":
        return _BILINEAR.sub(lambda found: bilinear(found[1], matrix, found[2]), operator)
    if not fixed and sizes == {3} and matrix[0] in "cC":
        return re.sub(r"C g[5i]", f"C{matrix[1:]}", operator)
    raise Refusal(f"Can't tell where `{matrix}` goes in `{operator}`.", "Write the whole operator.")


def sort_operators(topic: Topic, given: dict[str, list[str]]) -> list[str]:
    """An operator with no end is that of the hadron whose flavours it has, or else the current."""
    members = {end: candidates(topic, end) for end in ENDS}
    inserted, open_ends = [], [end for end in ENDS if not given[end]]
    facts, usual = topic.take_all("operator"), {hadron.operator for end in ENDS for hadron in members[end]}
    pairs = list(itertools.product(*members.values())) if members["source"] != members["sink"] else []
    for form, text in ((fact.form, text) for fact in facts for text in fact.values):
        text = catalogue.with_nucleons(text, topic.gathered("definition"))
        own = [end for end in open_ends if not members[end] or any(fits(text, h.operator) for h in members[end])]
        two_fields = all(len(term.fields) == 2 for term in parse_operator(text).terms)
        may_be_current = two_fields and form != "interpolator" and not topic.has("currents")
        neutral = not numbers(text) and (topic.has("hadron") or len(facts) > 1)
        joining = text not in usual and any(joins(text, a.operator, b.operator) for a, b in pairs)
        if may_be_current and (not own or joining or (neutral and _is_current(topic, text, members[own[0]]))):
            inserted.append(text)
        elif may_be_current and members[own[0]] and text not in usual and _is_described(topic, text):
            _refuse_either(text)
        elif (len(own) == 2 and pairs) or not (own or any(text in texts for texts in given.values())):
            raise Refusal(f"Can't tell what `{text}` is for.", "Write `source operator`, `sink operator` or `current`.")
        else:
            given |= {end: [*given[end], text] for end in own}
    return inserted


def _is_current(topic: Topic, text: str, members: list[Hadron]) -> bool:
    """Of a bilinear that has no flavour, and so may be a neutral meson's or a current."""
    if members and not any(fits(text, h.operator) and couples(text, h.operator) for h in members):
        return True
    described = topic.has("structure", "gamma")
    implied = members and topic.has("named", "conserved") and fits(text, members[0].operator)
    if (members and _is_described(topic, text)) or (implied and not described):
        _refuse_either(text)
    return not described


def _is_described(topic: Topic, text: str) -> bool:
    """Whether what is said of the current is true of this operator."""
    said, matrices = ({value for fact in topic.peek(slot) for value in fact.values} for slot in ("structure", "gamma"))
    return bool(said or matrices) and said <= structures([text]) and all(f" {matrix} " in text for matrix in matrices)


def _refuse_either(text: str) -> NoReturn:
    cause = f"`{text}` may be the hadron's operator or the current."
    raise Refusal(cause, f"Write `interpolator {text}` or `current {text}`.")


def check_quantum_numbers(topic: Topic, end: End) -> None:
    """A hadron that is named must be one that its operators reach."""
    moving = any(map(any, stated(topic.facts, "momentum", "transfer"))) or topic.has("boosted", "breit")
    if end.hadron and not any(couples(text, end.hadron.operator, moving) for text in end.operators):
        cause = f"`{', '.join(end.operators)}` does not have the quantum numbers of the {end.hadron.symbol}."
        raise Refusal(
            cause, f"Its usual operator is `{end.hadron.operator}`. For another state, give the operator alone."
        )
