"""Two-point functions whose sink is the operator that is measured. It stays local, and the interpolator is dressed."""

from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.currents import current_of
from core_architecture.planner.builtin.facts import Topic
from core_architecture.planner.builtin.partners import partners

Entry = dict[str, Any]
_QUANTITIES = {"decay_constant": "a decay constant", "amplitude": "a distribution amplitude or TMD wave function"}
_LOCAL = {"shape": "point"}


def with_local_current(topic: Topic, entry: Entry, named: str | None, auxiliary: bool) -> list[Entry] | None:
    """The measurement and its interpolator's two-point functions, or None if no current stands at its sink."""
    source, asked = _dressing(entry["source"]), _dressing(entry["sink"])
    sinks = entry["sink"]["operators"]
    pcac = topic.has("for_pcac") and sinks != entry["source"]["operators"] and "A_t" in map(current_of, sinks)
    quantity = _QUANTITIES.get(named or "") or ("a PCAC mass" if pcac else None)
    if not quantity and (asked == _LOCAL or not _sink_is_called_current(topic) or _sink_is_dressed_by_name(topic)):
        return None
    if source == _LOCAL != asked:
        raise Refusal(
            f"The sink of {quantity or 'this'} is the operator that is measured, so it can't be smeared or a wall.",
            "Ask for a smeared or wall source. For a dressed sink, ask for a plain two-point function of its operator.",
        )
    if asked != _LOCAL:
        topic.notes[:] = [note for note in topic.notes if not note.startswith("Smearing: at the")]
        topic.note("sink", "it is the operator that is measured, so it stays local; only the interpolator is dressed")

    # The overlap of the source follows from the correlator that has the same dressing at both ends.
    dressings = [asked, source]
    if pcac and not named:
        has_density = "P" in map(current_of, sinks)
        dressings = [dressing for dressing in dressings if dressing != _LOCAL] + [_LOCAL] * (not has_density)
    found = [entry | {"sink": {"operators": sinks, **_LOCAL}, "notes": topic.notes}]
    for dressing in dressings:
        momenta = [p for p in entry["momenta"] if dressing["shape"] == "point" or not any(p)]
        if momenta:
            found += partners(entry | {"sink": {"operators": sinks, **dressing}, "momenta": momenta}, auxiliary)
        elif dressing is asked:
            raise Refusal("A wall sink has zero momentum.", "Leave out the wall sink, or add the momentum (0,0,0).")
    return found


def _dressing(end: Entry) -> Entry:
    return {key: end[key] for key in ("shape", "smearing") if key in end}


def _sink_is_called_current(topic: Topic) -> bool:
    """`the axial current at the sink`, `<A4 P>`."""
    facts = [fact for slot in ("operator", "gamma", "structure") for fact in topic.peek(slot, "sink", None)]
    return topic.has("current", "currents") or any(fact.of_current for fact in facts)


def _sink_is_dressed_by_name(topic: Topic) -> bool:
    """`<A4 P>, smeared-smeared` names no quantity, and is computed as it stands."""
    walls = [fact for fact in topic.peek("shape", "sink") if fact.values == ("wall",)]
    return bool(walls) or any(topic.peek(slot, "sink") for slot in ("smear", "width", "steps", "boost"))
