"""The lines of two- and three-point functions, and of the quantities that they give."""

import re
from dataclasses import replace

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.states import change
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.quantities.matrix_elements import bilinear, gammas_of
from core_architecture.planner.builtin import descriptions, ends, kinematics, links, spin, states
from core_architecture.planner.builtin.facts import ENDS, Fact, Topic, stated
from core_architecture.planner.builtin.states import End

_HEADS = {"dispersion": "dispersion relation", "decay_constant": "decay constant", "pcac": "PCAC mass"}
_HEADS |= {"amplitude": "distribution amplitude", "form_factor": "form factors", "pdf": "quasi-PDF", "gpd": "GPD"}
_DISTRIBUTIONS = {"vector": "unpolarised", "axial": "helicity", "tensor": "transversity"}


def two_point(topic: Topic, named: str | None) -> list[str]:
    lined = named == "amplitude" or links.has_line(topic) or topic.has("separation")
    measured = named in ("amplitude", "decay_constant", "pcac")
    symbols = {fact.symbol for fact in topic.facts}
    if not topic.has("hadron", "operator", "flavour") and symbols & {"a4_p", "pcac"}:
        topic.facts.append(Fact("hadron", ("pion",)))
    if measured or lined:  # the sink is then what is measured, and only an interpolator is the source's
        topic.facts = [_at_source(fact, measured) for fact in topic.facts]
    general = states.written(topic, "operator") or ([] if topic.has("hadron") else states.written(topic, "currents"))
    if len(general) > 1 and any("between" in fact.lead for fact in topic.peek("operator")):
        raise Refusal("Can't tell which operator is the source's.", "Write `source operator ..., sink operator ...`.")
    given = {end: states.written(topic, "operator", end) or general for end in ENDS}
    if given["source"] is general and (any(" W " in text for text in general) or (measured and topic.has("hadron"))):
        given["source"] = []
    if given["sink"] is general and measured and all(re.fullmatch(r"\wbar g5 \w", text) for text in general):
        given = {"source": general, "sink": []}
    found = states.resolve(topic, given, [])
    for end in ENDS:
        picks_axis = has_index(found[end].operators[0]) and stated(topic.facts, "gamma") & {"gx", "gy", "gz"}
        spared = end == "source" and (measured or lined) and found[end].hadron and not picks_axis
        if any(topic.peek(slot, end) for slot in ("gamma", "structure", "component")):
            found[end].given = bool(topic.peek("operator", end))
            states.apply_matrices(topic, found[end], end, True)
        elif not spared:
            states.apply_matrices(topic, found[end], None, lined or measured or topic.has("current"))
    source, sink = found["source"], found["sink"]
    states.check_quantum_numbers(topic, source)
    line = [f"{_HEADS.get(named or '', 'two-point')} of {source.subject}"]
    line += [f"source operator {', '.join(source.operators)}"] * bool(source.hadron and source.given)
    of_current = topic.accept("measured") or topic.has("current", "currents") or symbols & {"a4_p", "a4"}
    dressed = (stated(topic.peek("smear", "sink"), "smear") - {"no"}) or topic.peek("width", "sink")
    if of_current and not (named or dressed or "wall" in stated(topic.peek("shape", "sink"), "shape")):
        line.append(f"sink current {', '.join(sink.operators)}")
    elif sink.given or sink.subject != source.subject:
        line.append(f"sink operator {', '.join(sink.operators)}")
    if named == "dispersion" and len({sum(n * n for n in p) for p in stated(topic.facts, "momentum")}) == 1:
        raise Refusal("A dispersion relation needs more than one size of momentum.", "Write `p^2 <= 2`, say.")
    line += kinematics.two_point_momenta(topic, several=len(parse_operator(sink.operators[0]).terms[0].factors) > 1)
    line += links.wilson_line(topic, sink.operators, named, inserted=False) if lined else []
    return line + _common(topic, found, [], "t")


def _at_source(fact: Fact, measured: bool) -> Fact:
    placed = fact.form == "interpolator" and not fact.end and (measured or fact.slot != "operator")
    return replace(fact, end="source") if placed else fact


def three_point(topic: Topic, named: str | None) -> list[str]:
    if not topic.has("hadron", "operator") and {fact.symbol for fact in topic.facts} & {"g_a", "g_s", "g_t", "g_v"}:
        topic.facts.append(Fact("hadron", ("proton",)))
    for at, fact in enumerate(topic.facts):
        diquarks = {matrix[0] in "cC" for matrix in fact.values} if fact.slot == "gamma" else set()
        if not fact.end and (fact.form == "mixed" or len(diquarks) > 1):
            cause = f"Can't tell which of `{fact.words}` is the current's."
            raise Refusal(cause, "Write `current ubar gt u`, and `gt g5 at source and sink`.")
        if fact.form == "interpolator" and fact.slot != "operator":
            topic.facts[at] = replace(fact, end=fact.end or "both")
        if fact.slot == "lattice_current" and not topic.has("currents", "operator", "gamma"):
            slot, value = ("conserved", "yes") if fact.value == "conserved" else ("structure", "vector")
            topic.facts[at] = replace(fact, slot=slot, values=(value,))
    given = {end: states.written(topic, "operator", end) for end in ENDS}
    currents = states.written(topic, "currents") + states.sort_operators(topic, given)
    found = states.resolve(topic, given, currents)
    for end in ENDS:
        states.apply_matrices(topic, found[end], end, False)
        states.check_quantum_numbers(topic, found[end])
    source, sink = found["source"], found["sink"]
    if currents and topic.has("placeholder") and (gamma := topic.take("gamma")) and topic.accept("placeholder"):
        currents = [bilinear(text[0], matrix, text.partition(" ")[2]) for text in currents for matrix in gamma.values]
        topic.facts = [fact for fact in topic.facts if fact.slot != "gamma"]
    if not (currents or topic.has("flavour")):  # `on the u quark with a line` names the current's flavour
        topic.facts += [replace(fact, slot="flavour") for fact in topic.peek("displaced") if fact.value != "quark"]
    structure, composed = _current(topic, named, (source.operators[0], sink.operators[0]), currents)
    head = _HEADS.get(named or "", "three-point")
    if named == "charge":
        if not structure and not any(fact.words.lower().endswith("s") for fact in topic.peek("named")):
            raise Refusal("Can't tell which charge is meant.", "Write `axial charge`, or `charges` for all four.")
        head = "Ward identity" if structure == "conserved" else f"{structure} charge".strip()
    elif named and structure and (named == "form_factor" or structure in _DISTRIBUTIONS):
        head = f"{structure if named == 'form_factor' else _DISTRIBUTIONS[structure]} {head}"
    elif structure and not (currents or topic.peek("gamma")):
        composed.insert(0, f"{structure} current")
    subject = f"of {source.subject}" if source.subject == sink.subject else f"from {source.subject} to {sink.subject}"
    line = [f"{head} {subject}", *composed, *kinematics.separations(topic)]
    for end, state in found.items():
        line += [f"{end} operator {', '.join(state.operators)}"] * bool(state.hadron and state.given)
    line += kinematics.three_point_momenta(topic, named)
    if links.has_line(topic) or named in ("pdf", "gpd"):
        line += links.wilson_line(topic, currents, named, inserted=True)
    electric = topic.gathered("sachs") == ["electric"] and parse_operator(source.operators[0]).fermionic
    line += ["unpolarised"] * (electric and not topic.has("polarisation", "projector"))
    felt = currents or [bilinear("u", matrix, "u") for matrix in stated(topic.peek("gamma"), "gamma")]
    return line + _common(topic, found, felt, "tau")


def _current(topic: Topic, named: str | None, ends: tuple[str, str], currents: list[str]) -> tuple[str, list[str]]:
    """Its structure, and the clauses that say the rest."""
    structures = ["conserved"] if topic.has("conserved") else topic.gathered("structure")
    if currents:
        descriptions.check_currents(topic, currents)
        return [*structures, ""][0], [f"currents {', '.join(currents)}"]
    flavours, sachs, gammas = _flavours(topic, *ends), topic.gathered("sachs"), topic.gathered("gamma")
    meson = not parse_operator(ends[0]).fermionic
    if (
        named
        and meson
        and gammas
        and all("g5" in matrix for matrix in gammas)
        and not topic.has("current", "structure")
    ):
        cause = f"`{gammas[0]}` may be the meson's matrix or the current's."
        raise Refusal(cause, f"Write `{gammas[0]} interpolator` or `{gammas[0]} current`.")
    usual = "" if gammas else {"electric": "t", "magnetic": "xyz"}.get("".join(sachs), "")
    axes = "".join(topic.gathered("component")).replace("+", "") or usual
    if topic.accept("conserved") and (topic.has("local") or gammas or set(topic.gathered("structure")) - {"vector"}):
        raise Refusal("Only the vector current is conserved.", "Ask for any other current in a sentence of its own.")
    if gammas:
        for structure in topic.peek("structure"):
            descriptions.check_structure(structure, [bilinear("u", matrix, "u") for matrix in gammas])
    elif len(structures) > 1:
        gammas, axes = [matrix for name in structures for matrix in gammas_of(name, axes or "xyzt")], ""
    elif not (structures or named) and ("electromagnetic" in flavours or topic.has("flavour_changing")):
        structures = ["vector"]
    clauses = [f"flavours {', '.join(flavours)}"] * bool(flavours) + [f"gammas {', '.join(gammas)}"] * bool(gammas)
    clauses += [f"components {', '.join(axes)}"] * bool(axes)
    return structures[0] if len(structures) == 1 else "", clauses


def _flavours(topic: Topic, source: str, sink: str) -> list[str]:
    """With `the quark`, `the antiquark` and `light` as the hadron's own."""
    asked, fields = topic.gathered("flavour"), parse_operator(source).terms[0].fields
    if made := change(source, sink):
        topic.accept("flavour_changing")
        if not set(asked) <= {*made, *["isovector"] * (set(made) == set("ud"))}:
            raise Refusal(f"Only {' and '.join(made)} turn `{source}` into `{sink}`.", "Mend the current's flavours.")
        return []
    if "electromagnetic" in asked and (others := ", ".join(name for name in asked if name != "electromagnetic")):
        cause = f"Can't tell whether the electromagnetic current is wanted beside `{others}`, or has it as a part."
        raise Refusal(cause, f"In the request language, write `flavours {others}` or `flavours {', '.join(asked)}`.")
    lines = {"quark": [f for f in fields if len(f) == 1], "antiquark": [f[0] for f in fields if len(f) > 1]}
    if any(name in lines or name.endswith("bar") for name in asked) and set(lines["quark"]) & set(lines["antiquark"]):
        raise Refusal(f"A current meets both the quark and the antiquark of `{source}`.", "Name its flavour.")
    lines["light"] = [name for name in "ud" if name in parse_operator(source).flavours]
    return list(dict.fromkeys(flavour for name in asked for flavour in lines.get(name) or [name.removesuffix("bar")]))


def _common(topic: Topic, found: dict[str, End], currents: list[str], time: str) -> list[str]:
    sources, sinks = (found[end].operators for end in ENDS)
    descriptions.check_hadron(topic, sources, inserted=time == "tau")
    line = spin.clauses(topic, sources + sinks, currents) + ends.clauses(topic)
    size, matrix = topic.take("matrix_size"), topic.one("matrix")
    if (size and size.value != (len(sinks), len(sources))) or (matrix == "yes" and len(sinks + sources) == 2):
        raise Refusal("That matrix does not fit its operators.", "Write `matrix of dbar g5 u and dbar gt g5 u`, say.")
    line += ["matrix" if matrix == "yes" else "diagonal"] * bool(matrix)
    if found["source"].given or found["sink"].given or topic.has("currents"):
        topic.accept("descriptor")  # it says what the operator beside it shows
    if time == "tau" or found["sink"].given or topic.has("named"):
        topic.accept("current")
    if time == "tau" or len(parse_operator(sinks[0]).terms[0].factors) > 1:
        topic.accept("several")  # `both protons`
    for slot in ("connected", "local", "vague", "spatial_sum", "arrow", "all_times"):
        topic.accept(slot)
    topic.used.update(fact.origin for fact in topic.peek("links") if re.match("original|unflowed", fact.words.lower()))
    usual = "coulomb" if "wall" in stated(topic.facts, "shape") or topic.has("no_links") else None
    return line + links.gauge_fixing(topic, usual) + kinematics.window(topic, time)
