"""What the lines of two- and three-point functions share."""

from collections.abc import Sequence
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses import states
from core_architecture.plan.clauses.common import COMMON, SUMMED, SUMS, common, reduction
from core_architecture.plan.clauses.derivatives import DERIVATIVE_LINKS, SMEAR_FIRST, derivative_links, smear_first
from core_architecture.plan.clauses.disconnected import DISCONNECTED, disconnected
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.lines import LINES, can_carry_line, displaced, wilson_line
from core_architecture.plan.clauses.momenta import MOMENTA
from core_architecture.plan.clauses.noise import NOISE_WALL, wall_noise
from core_architecture.plan.clauses.sloppy import SLOPPY, sloppy
from core_architecture.plan.clauses.smearing import ENDS, SMEARING, fields_of, smearing
from core_architecture.plan.clauses.source import SINK, SOURCE, placement
from core_architecture.plan.clauses.spin import SPIN, Polarisation, polarise, projectors
from core_architecture.plan.clauses.states import State
from core_architecture.plan.clauses.steering import FITS
from core_architecture.plan.clauses.valence import STATIC, TWIST, flavours_of, static, twists
from core_architecture.plan.clauses.values import wholes
from core_architecture.plan.clauses.walls import QUARK_MOMENTA, quark_momenta
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.ends import SHAPES
from core_architecture.plan.language import parse_operator

OF = "of of:OPERATORS"
BETWEEN = f"({OF} | (from|of) from:OPERATORS to to:OPERATORS)"

NORMALISED = Clause(
    "with [its] two-point functions", "with its two-point functions", sets=setting({"normalised": True})
)


def subjects(values: Keys) -> Keys:
    """The keys of a head that names hadrons or operators."""
    keys = {key: value for key, value in values.items() if key not in ("of", "from", "to")}
    if "of" in values:
        return keys | dict.fromkeys(ENDS, states.states(values["of"]))
    return (
        keys | {"source": states.states(values["from"]), "sink": states.states(values["to"])}
        if "to" in values
        else keys
    )


def write_subjects(m: Any) -> str:
    source, sink = ", ".join(m.source.operators), ", ".join(m.sink.operators)
    return f"of {source}" if source == sink else f"from {source} to {sink}"


def _operators(values: Keys) -> Keys:
    operators = list(map(states.operator, values["operators"]))
    return {f"{end}.operators": operators for end in ENDS if values.get("end", end) == end}


def _write_pairs(m: Any) -> str | None:
    return m.pairs if m.pairs == "matrix" or len(m.sink.operators) > 1 else None


OPERATORS = [
    Clause("[end:(source|sink)] operators operators:OPERATORS", "sink operator dbar gt g5 u", sets=_operators),
    Clause("pairs:(matrix|diagonal)", "matrix", _write_pairs),
]


def time_clauses(time: str) -> list[Clause]:
    """`time` is t or tau."""
    axis = "T" if time == "t" else time
    return [
        Clause(
            f"keep {time} times:WHOLES", f"keep {time} = 0..8", lambda m: m.times and f"keep {time} = {wholes(m.times)}"
        ),
        Clause(
            f"{SUMMED} {time} times:WHOLES",
            f"summed over {time} = 1..5",
            sets=lambda values: reduction(values | {"axis": axis}) | {"times": values["times"]},
        ),
    ]


def correlator_clauses(time: str) -> list[Clause]:
    return [
        *OPERATORS,
        *SPIN,
        *MOMENTA,
        *SOURCE,
        *NOISE_WALL,
        *SLOPPY,
        *DISCONNECTED,
        SINK,
        QUARK_MOMENTA,
        *SMEARING,
        *LINES,
        DERIVATIVE_LINKS,
        SMEAR_FIRST,
        TWIST,
        *STATIC,
        *time_clauses(time),
        SUMS,
        *FITS,
        *COMMON,
    ]


def ends(draft: Draft, currents: list[str]) -> tuple[State, State, str]:
    """The source, the sink, and their name. An operator in a clause beats the catalogue's, if it has its flavours."""
    members = {end: _fitting(draft, end) for end in ENDS}
    chosen = dict(zip(ENDS, states.choose(members["source"], members["sink"], currents), strict=True))
    names = dict.fromkeys(state.name for state in chosen.values())
    for end, state in chosen.items():
        if draft.has(f"{end}.operators") and f"{end}.operators" in draft.taken:
            chosen[end] = State(draft.take(f"{end}.operators"))
        elif state.hadron:
            draft.note(f"Operator: the {state.hadron.symbol} is {state.hadron.operator}.")
    return chosen["source"], chosen["sink"], "_to_".join(names)


def _fitting(draft: Draft, end: str) -> list[State]:
    key, members = f"{end}.operators", draft.take(end)
    if not draft.has(key):
        return members
    fitting = [state for state in members if all(fits(text, state.operators[0]) for text in draft.values[key])]
    if fitting:
        draft.take(key)
    elif key in draft.own:
        mend = f"Operators are written as they annihilate: this {end} is `{members[0].operators[0]}`."
        raise draft.refusal(key, f"The flavours of this operator are not those of the {end}.", mend)
    return fitting or members


def fits(text: str, usual: str) -> bool:
    parsed, numbers = parse_operator(text), states.numbers(usual)
    hidden = parse_operator(usual).flavours - set(numbers)
    same_numbers = all(term.flavour_numbers == numbers for term in parsed.terms)
    return same_numbers and (not hidden or bool(hidden & parsed.flavours))


def correlator(
    draft: Draft,
    source: State,
    sink: State,
    currents: list[str],
    needed: list[Polarisation],
    own: Sequence[str] = ("t",),
) -> Entry:
    """All but its name and its momenta. `needed` are a baryon's polarisations, if the line gives none.
    `own` are the axes of its kind that can be summed over."""
    sources, sinks, currents = list(source.operators), list(sink.operators), list(currents)
    entry: Entry = {}
    fermionic = parse_operator(sinks[0]).fermionic
    if fermionic:
        usual = all(state.hadron and state.hadron.spin_three_halves for state in (source, sink))
        entry["projectors"] = projectors(draft, sources + sinks, needed)
        entry["spin"] = draft.take("spin", "3/2" if usual else None)
    polarise(draft, [sources, sinks, currents, entry.get("projectors", [])], fermionic)
    entry["pairs"] = draft.take("pairs", "diagonal" if len(sources) == len(sinks) else "matrix")

    shape, carriers = draft.take("sink.shape", "point"), currents or sinks
    local = currents or SHAPES[shape].local or draft.has("measured")  # a sink that is measured is made local later
    if can_carry_line(carriers) and local and draft.take("line.paths"):
        carriers[:] = map(displaced, carriers)
        entry["line"] = wilson_line(draft, draft.take("line.paths"))
    elif any(parse_operator(text).displaced for text in carriers) and not draft.has("line.paths"):
        raise Refusal("The W needs its paths.", "Add a clause such as `lines z = 0..8`.")
    entry |= derivative_links(draft, sources + sinks + currents, entry.get("line"))

    entry["source"] = {"operators": sources, **placement(draft), **wall_noise(draft)}
    entry["sink"] = {"operators": sinks, "shape": shape}
    for end in ENDS:
        entry[end]["smearing"] = smearing(draft, end, fields_of(entry[end]["operators"]), "line" in entry)
        entry[end]["quark_momenta"] = quark_momenta(draft, end)

    entry |= smear_first(draft, entry["source"])
    flavours = flavours_of(sources + sinks)
    entry |= twists(draft, flavours) | static(draft, flavours)

    optional = {"source_operator": entry["pairs"] == "matrix", "projector": fermionic, "displacement": "line" in entry}
    entry |= sloppy(draft) | disconnected(draft, sources, sinks, currents)
    optional["hit"] = "noise" in entry["source"]
    optional["displacement"] |= draft.has("separations")
    axes = ["source", "sink_operator", "p", *own, *filter(optional.get, optional)]
    return common(draft, "", axes) | entry | draft.given("times") | ({"currents": currents} if currents else {})
