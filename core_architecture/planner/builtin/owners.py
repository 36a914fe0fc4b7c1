"""Gives each value its owner: `20 steps` may be a smearing's, a link smearing's or the flow's."""

import re

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.planner.builtin.facts import Fact, clauses, contradict, having, stated

_EDGE = Fact("break", ("stop",))
_PROJECTOR = re.compile(r"P[+-]|1 [+-] gt")
_STEPS = {"smearing": "steps", "links": "fat_steps", "flow": "flow_steps"}
_TARGETS = {"smearing": "smear_links", "line": "line_links", "action": "action_links"}
_CHOICES = {"shape", "smear", "fat", "gauge", "flow_action", "parity", "projector", "momentum", "polarisation", "gamma"}
# A name with no value is harmless if one of these slots gives it elsewhere.
_GIVEN_BY = {"t_seq": "t_seq", "tau": "t_seq separation", "momentum": "momentum", "transfer": "transfer"}
_GIVEN_BY |= {"separation": "lengths separation t_seq path", "antiquark": "lengths separation path", "r": "r sizes"}
_GIVEN_BY |= {"position": "position count grid lengths path sizes r gauge_mean local", "together": "local isospin body"}
_GIVEN_BY |= {"steps": "steps step_size flow_steps fat_steps", "tolerance": "gauge_tolerance", "t": "all_times"}


def bind_values(facts: list[Fact]) -> list[Fact]:
    facts = _without_rejected(facts)
    if "flow" not in stated(facts, "kind"):
        for fact in having(facts, "flow_steps", "step_size"):  # `3 steps of 0.1` may be a link smearing's
            fact.slot = "steps" if fact.slot == "flow_steps" else "number"
    for at in range(len(facts)):
        _bind(facts, at)
    for clause in clauses(facts):
        _mark_interpolators(clause)
    for fact in having(facts, "word", "number", "vector"):
        if not (fact.slot == "word" and having(facts, *_GIVEN_BY.get(fact.value, "").split())):
            mend = "Put each value beside its name, as in `momentum (0,0,1)`, `t_seq = 8` or `width 2 with 20 steps`."
            raise Refusal(f"Can't tell what `{fact.words}` is for, and no word is ever ignored.", mend)
    return _with_link_smearings([fact for fact in facts if fact.slot != "word"])


def _without_rejected(facts: list[Fact]) -> list[Fact]:
    """`a wall instead of a point source` says nothing of points. Feedback needs to know a rejected hadron."""
    for at, fact in enumerate(facts):
        if fact.slot == "instead_of":
            rejected, others = [*facts, _EDGE][at + 1], facts[:at] + facts[at + 2 :]
            chosen = stated(facts[:at], rejected.slot)
            if rejected.slot == "hadron":
                others.insert(at, Fact("replaces", rejected.values, f"{fact.words} {rejected.words}"))
            elif rejected.slot not in _CHOICES or not chosen or chosen & set(rejected.values):
                raise Refusal(f"Can't honour `{fact.words} {rejected.words}`.", "Say only what you do want.")
            return _without_rejected(others)
    return facts


def _bind(facts: list[Fact], at: int) -> None:
    fact, touching, after = facts[at], [_EDGE, *facts][at], [*facts, _EDGE][at + 1]
    before = next((other for other in reversed(facts[:at]) if other.slot != "break"), _EDGE)
    links = [other.value for other in having(facts[:at], "fat")][-1:]
    match fact.slot:
        case "steps":
            fact.slot = "step_size" if 0 < fact.values[0] < 1 else _STEPS[_owner_of_steps(facts, at)]
        case "precision" if _family(before) == "gauge" and not fact.values[0][0]:
            fact.slot, fact.values = "gauge_tolerance", (fact.value[1],)
        case "precision":  # beside a gauge fixing, it has no one owner
            fact.slot = "number" if stated(facts, "gauge") - {"no"} else "tolerance"
        case "flavour" if "smearing" in (touching.family, after.family) and after.family not in ("current", "operator"):
            raise Refusal(f"Can't smear the `{fact.words}` alone.", "A smearing applies to every quark at its end.")
        case "momentum" if touching.family == "current" and not fact.end and fact.lead not in ((), ("at",)):
            if any(fact.values[0]) and not having(facts, "transfer"):
                raise Refusal(f"`{fact.words}` may be the current's or the hadron's.", "Write `q =` or `p =`.")
        case "vector" | "number" if before.family == "links" and links == ["hyp"]:
            fact.slot = "alpha"
        case "vector" if before.slot == "t" and "at" in fact.lead:
            fact.slot = "position"
        case "vector" if before.slot in ("end", "momentum") and having(facts[:at], "momentum"):
            fact.slot = "momentum"  # `momentum (0,0,1) at the source and (0,0,0) at the sink`
        case "vector" if touching.slot in ("hadron", "kind", "vague") and fact.lead == ("at",):  # `kaon at (0,0,1)`
            fact.slot = "vector" if _may_be_place(facts, at) else "momentum"
        case "gamma" if before.slot == "projected" or all(map(_PROJECTOR.search, fact.values)):
            fact.slot = "gamma" if after.slot == "current" else "projector"
        case "position" | "kappa" if before.slot == {"position": "currents", "kappa": "smear"}[fact.slot]:
            fact.slot = "number" if fact.slot == "kappa" or touching is before else fact.slot  # they may be its own
        case "smear" if fact.values == ("yes",) and _is_of_current(facts, at):
            cause = "Can't smear a current: it is what is measured, and smearing would change its matrix element."
            raise Refusal(cause, "Ask for a smeared source or sink.")


def _may_be_place(facts: list[Fact], at: int) -> bool:
    """Of a bare three-vector: a momentum is small, or follows another, and no source is left without a place."""
    sizes = {len(place) if any(place) else 4 for place in stated(facts, "position")}  # the origin is no rival
    small = all(abs(n) <= 2 for vector in facts[at].values for n in vector)
    sourced = "source" in stated(facts, "end") or having(facts, "shape", "t")
    unplaced = sourced and not sizes and not having(facts, "count")
    return 3 in sizes or not (having(facts[:at], "momentum") or (small and not unplaced))


def _is_of_current(facts: list[Fact], at: int) -> bool:
    """`a smeared axial current`, `smearing of the current` and `the current is smeared`."""
    after = next((fact for fact in facts[at + 1 :] if fact.family != "operator"), _EDGE)
    adjective = after.slot in ("current", "currents", "measured") and "with" not in facts[at + 1].lead
    predicate = at and facts[at - 1].slot in ("current", "measured") and facts[at].lead == ("is",)
    return bool(adjective or predicate)


def _mark_interpolators(clause: list[Fact]) -> None:
    """What is called an interpolator, or holds a diquark's C, is never a current."""
    rivals = having(clause, "current", "currents", "named")
    for at, fact in enumerate(clause):
        after = [other for other in clause[at + 1 : at + 2] if other.lead in ((), ("as",))]
        beside = having([[_EDGE, *clause][at], *after], "interpolator")
        diquark = fact.slot == "gamma" and fact.values[0][0] in "cC"
        called = beside or diquark or (having(clause, "interpolator") and not rivals)
        if called and fact.slot in ("gamma", "structure", "operator") and not fact.symbol.startswith("g_"):
            fact.form = "interpolator"


def _family(fact: Fact) -> str:
    return fact.value.removesuffix("_condition") if fact.slot == "kind" else fact.family


def _owner_of_steps(facts: list[Fact], at: int) -> str:
    steps, following = facts[at], [*facts[at + 1 :], _EDGE]
    owner = next(fact for fact in following if fact.slot != "directions")
    adjoining = following[0].lead == ("of",) or (not following[0].lead and steps.symbol == "NUM")
    named = owner.slot in ("fat", "smear", "kind", "flow_action") and owner.values != ("no",)
    if adjoining and named and owner.depth == steps.depth and _family(owner) in _STEPS:
        return _family(owner)
    # What stands in closed brackets, what is negated, and what has its steps already can take no more.
    full: set[str] = set()
    for fact in [*reversed(facts[:at]), *following]:
        family = _family(fact)
        if fact.slot in ("fat_steps", "flow_steps"):
            full.add(family)
        elif family in _STEPS.keys() - full and fact.depth <= steps.depth and fact.values != ("no",):
            return family
    raise Refusal(f"Can't tell whose `{steps.words}` these are.", "Put them beside the smearing or the flow.")


def _with_link_smearings(facts: list[Fact]) -> list[Fact]:
    """Folds the kind and the parameters of each link smearing into one fact, whose slot says which links it is for."""
    groups: list[list[Fact]] = []
    apart = True
    for fact in facts:
        if fact.family == "links":
            kinds = stated(groups[-1], "fat") - {"unsaid"} if groups else {"no"}
            another = fact.slot == "fat" and kinds and fact.value != "unsaid" and (apart or fact.value not in kinds)
            ended = apart and (kinds == {"no"} or (kinds and fact.slot == "fat_steps"))
            groups += [[]] * bool(not groups or another or ended)
            groups[-1].append(fact)
        apart = fact.family != "links" and (apart or fact.slot != "break")
    folded: dict[Fact, Fact] = {}
    for group in groups:
        given: dict[str, Fact] = {}
        for fact in (fact for fact in group if fact.values != ("unsaid",)):
            if given.setdefault(fact.slot, fact).values != fact.values:
                contradict(given[fact.slot], fact)
        parameters = tuple((slot, fact.values) for slot, fact in given.items())
        words = " ".join(dict.fromkeys(fact.words for fact in group))
        folded[group[0]] = Fact(_target(facts, group), (parameters,), words, lead=group[0].lead, depth=group[0].depth)
    return [folded.get(fact, fact) for fact in facts if fact.family != "links" or fact in folded]


def _target(facts: list[Fact], group: list[Fact]) -> str:
    """`HYP links in the Wilson line` looks ahead, and `Gaussian smearing on APE links` looks back."""
    for fact in group:
        following = facts[facts.index(fact) + 1 :]
        after = next((other for other in following if other.slot != "break" or other.depth <= group[0].depth), _EDGE)
        served = bool({"in", "for", "inside", "to", "on"} & set(after.lead))
        if after.slot in ("line", "staple", "action") and (served or not after.lead):
            return _TARGETS[after.family]
        if after.slot == "smear" and served and after.values == ("yes",):
            return "smear_links"
    for fact in reversed(facts[: facts.index(group[0])]):
        if fact.family in _TARGETS and fact.values != ("no",):
            return _TARGETS[fact.family]
        if fact.slot not in ("end", "position", "shape") and not (fact.slot == "break" and fact.depth):
            break
    return "links"


def settle_homonyms(facts: list[Fact], request: str) -> list[str]:
    """`omega` and `sigma` are mesons and baryons. Returns a note of each that only the letter case has decided."""
    one_case = (request.islower() or request.isupper()) and not re.search(r"σ|\\sigma", request)
    names = {name.lower() for name in stated(facts, "hadron")}
    mesons = "meson" in stated(facts, "body") or any("bar" in catalogue.find(name)[0].operator for name in names)
    baryons = having(facts, "spin", "parity", "projector") or " C " in str(stated(facts, "operator"))
    notes = []
    for fact in having(facts, "hadron"):
        name = fact.words.lower()
        if name not in ("omega", "sigma") or fact.words.istitle() or f"{name} baryon" in request.lower():
            continue
        if name == "omega" and any(other.startswith("rho") for other in names):
            fact.values = ("omega meson",)
        elif mesons or not (baryons or (one_case and not having(facts, "structure", "flavour", "connected"))):
            raise Refusal(f"`{name}` may be the meson or the baryon.", f"Write `{name} baryon` or `{name} meson`.")
        elif not baryons:
            notes.append(f"Hadron: `{fact.words}` is read as the {name.title()} baryon, and not as the meson.")
    return notes
