"""Two-point functions, and the quantities whose sink is the operator that is measured: <0|J|hadron> needs a local J."""

import re

from core_architecture.errors import Refusal
from core_architecture.plan.brackets import total_momenta
from core_architecture.plan.clauses.correlator import correlator, ends
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.lines import straight
from core_architecture.plan.clauses.momenta import momenta_up_to
from core_architecture.plan.clauses.smearing import ENDS
from core_architecture.plan.clauses.states import State, numbers
from core_architecture.plan.clauses.walls import can_have, following_the_walls
from core_architecture.plan.clauses.wording import Entry
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.currents import current_of
from core_architecture.plan.language import parse_operator
from core_architecture.plan.quantities.lengths import line_lengths
from core_architecture.plan.quantities.matrix_elements import bilinear
from core_architecture.plan.quantities.partners import partners
from core_architecture.plan.quantities.reduced import normalisations

_LOCAL = {"shape": "point", "smearing": None, "quark_momenta": None}


def two_point(draft: Draft) -> list[Entry]:
    entry = _entry(draft)
    entry["name"] += "_nonlocal" * ("line" in entry)
    if draft.take("measured") and _dressing(entry["sink"]) != _LOCAL:
        return _with_local_current(draft, entry, [_dressing(entry[end]) for end in ("sink", "source")])
    return [entry, *(partners(entry) if draft.take("normalised") else [])]


def dispersion_relation(draft: Draft) -> list[Entry]:
    entry = _entry(draft)
    return [entry | {"name": f"{entry['name']}_dispersion", "momenta": draft.take("momenta", momenta_up_to(4))}]


def decay_constant(draft: Draft) -> list[Entry]:
    ensemble = draft.ensemble()
    improved = ensemble and ensemble.renormalisation and ensemble.renormalisation.c_A is not None
    return _measured(draft, "decay_constant", [_LOCAL] if improved else [])  # c_A multiplies the local density


def distribution_amplitude(draft: Draft) -> list[Entry]:
    if not draft.has("line.paths"):
        if draft.take("staple"):
            raise Refusal("A TMD wave function needs its staple.", "Add `staple along z with L = 4, b = 1..3`.")
        draft.values["line.paths"] = straight("+z", line_lengths(draft))
    draft.values["measured"] = True
    entry, *others = _measured(draft, "da", [])
    if draft.values.get("staple") or "line" not in entry:
        return [entry | {"quantities": None}, *others]
    return [entry, *others, *normalisations(entry, "two_point")]


def pcac_mass(draft: Draft) -> list[Entry]:
    entry = _entry(draft, ["gt g5", "g5"])
    dressings = [_dressing(entry[end]) for end in ("sink", "source")]
    has_density = "P" in map(current_of, entry["sink"]["operators"])
    wanted = [dressing for dressing in dressings if dressing != _LOCAL] + [_LOCAL] * (not has_density)
    return _with_local_current(draft, entry, wanted)


def _measured(draft: Draft, label: str, more: list[Entry]) -> list[Entry]:
    entry = _entry(draft, ["gt g5"])
    entry["name"] += f"_{label}"
    return _with_local_current(draft, entry, [_dressing(entry[end]) for end in ("sink", "source")] + more)


def _entry(draft: Draft, currents: list[str] | None = None) -> Entry:
    """`currents` are the matrices that replace a pseudoscalar's g5 at the sink, if the sink is what is measured."""
    source, sink, name = ends(draft, [])
    if (source.hadron or sink.hadron) and numbers(source.operators[0]) != numbers(sink.operators[0]):
        cause = f"The flavours of `{source.operators[0]}` and `{sink.operators[0]}` differ, so this is exactly zero."
        raise Refusal(cause, "For a transition, write `three-point from A to B`.")
    states = {"source": source, "sink": sink}
    mesons = are_bilinears(source.operators + sink.operators)
    if currents and not mesons:
        raise Refusal("This quantity is a meson's.", "Name one, or write `two-point from A to B` with your operators.")
    own_sink = draft.has("sink.operators") and draft.places["sink.operators"] != draft.places.get("source.operators")
    if currents and not own_sink:
        plain = all("bar g5" in text for text in sink.operators)
        if len(currents) > 1 and not plain:
            raise Refusal("A PCAC mass is a pseudoscalar meson's.", "Write `PCAC mass of pion`, say.")
        texts = [text.replace("bar g5", f"bar {matrix}") for text in sink.operators for matrix in currents]
        states["sink"] = State(list(dict.fromkeys(texts)))
    for end in ENDS if mesons else ():
        # A quantity's matrices are those of its current, unless they name the source.
        spared = currents and end == "source" and draft.places.get("source.gammas") == draft.places.get("sink.gammas")
        if not spared and draft.take(f"{end}.gammas"):
            states[end] = with_gammas(states[end], draft.take(f"{end}.gammas"))
    draft.take("measured")
    entry = correlator(draft, states["source"], states["sink"], [], [])
    usual = total_momenta(states["sink"].operators)[:1] or [AT_REST]
    entry |= {"name": name.split("_to_")[0], "momenta": draft.take("momenta", usual)}
    return following_the_walls(draft, entry)


def are_bilinears(operators: list[str]) -> bool:
    return all(len(term.fields) == 2 for text in operators for term in parse_operator(text).terms)


def with_gammas(state: State, matrices: list[str]) -> State:
    def replaced(text: str, matrix: str) -> str:
        pattern = r"([udscb])bar (?:\S+ )*?((?:(?:W|forward|backward|D[xyzt]) )*[udscb])\b"
        return re.sub(pattern, lambda found: bilinear(found[1], matrix, found[2]), text)

    return State(list(dict.fromkeys(replaced(text, matrix) for text in state.operators for matrix in matrices)))


def _dressing(end: Entry) -> Entry:
    point = {"shape": "point"} if end.get("noise") else {}  # which a noise wall is in the mean
    return {key: end[key] for key in _LOCAL} | point


def _with_local_current(draft: Draft, entry: Entry, dressings: list[Entry]) -> list[Entry]:
    """The current's correlator, and the interpolator's with each of these dressings at the sink."""
    asked, sinks = _dressing(entry["sink"]), entry["sink"]["operators"]
    if _dressing(entry["source"]) == _LOCAL != asked:
        raise draft.refusal(
            "sink.smearing" if asked["smearing"] else "sink.shape",
            "This sink is the operator that is measured, so it can't be smeared or a wall.",
            "Ask for a smeared or wall source. For a dressed sink, write a plain `two-point` of its operator.",
        )
    if asked != _LOCAL:
        draft.note("Sink: it is the operator that is measured, so it stays local; only the interpolator is dressed.")
    found = [entry | {"sink": {"operators": sinks, **_LOCAL}}]
    for dressing in dressings:
        momenta = [p for p in entry["momenta"] if can_have(entry["source"] | dressing, p)]
        if momenta:
            found += partners(entry | {"sink": {"operators": sinks, **dressing}, "momenta": momenta})
        elif dressing == asked:
            raise draft.refusal("sink.shape", "A wall sink has zero momentum.", "Leave it out, or add (0,0,0).")
    return found
