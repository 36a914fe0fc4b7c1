"""The distilled correlator that a two-point line asks for once it names its vectors."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from core_architecture.errors import Refusal
from core_architecture.plan.brackets import total_momenta
from core_architecture.plan.clauses.basis import BASIS, BASIS_MOMENTA
from core_architecture.plan.clauses.common import COMMON, SUMS, common
from core_architecture.plan.clauses.correlator import OPERATORS, ends, time_clauses
from core_architecture.plan.clauses.distillation import DIAGRAMS, OPEN_SPIN, SLICES, VECTORS, diagrams, distilled
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.lines import PATHS, can_carry_line, displaced
from core_architecture.plan.clauses.smearing import ENDS
from core_architecture.plan.clauses.spin import END_GAMMAS, SPIN, polarise, projectors
from core_architecture.plan.clauses.steering import FITS
from core_architecture.plan.clauses.wording import Clause, Entry
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.language import parse_operator
from core_architecture.plan.quantities.two_point import are_bilinears, with_gammas

Expand = Callable[[Draft], list[Entry]]
_OWN = [*BASIS, *VECTORS, *DIAGRAMS, OPEN_SPIN]
CLAUSES: list[Clause] = [
    *BASIS, *VECTORS, *SLICES, *OPERATORS, END_GAMMAS, *SPIN, OPEN_SPIN, *BASIS_MOMENTA, *PATHS, *DIAGRAMS,
    *time_clauses("t"), SUMS, *FITS, *COMMON,
]  # fmt: skip
READ_ONLY = [replace(clause, write=lambda m: None) for clause in _OWN]
"""For the two-point head, whose own kind has none of their keys."""


def or_distilled(expand: Expand, momenta: Sequence[tuple[int, ...]] = (AT_REST,)) -> Expand:
    """`momenta` are the head's default."""

    def expanded(draft: Draft) -> list[Entry]:
        if draft.has("vectors.count") or "basis.irrep" in draft.own:
            return [entry | {"as": "distillation"} for entry in two_point(draft, momenta)]
        _need_no_basis(draft)
        if draft.values.get("diagrams") == ["connected"] and not draft.has("disconnected"):
            draft.take("diagrams")  # a point or a wall gives no others
        return expand(draft)

    return expanded


def _need_no_basis(draft: Draft) -> None:
    if asked := sorted(key for key in draft.own if key.startswith("basis.") or key == "total"):
        mend = "Add clauses such as `irrep T1-; distillation with 64 vectors`."
        raise draft.refusal(asked[0], "Operators are built from quantum numbers only in an irrep.", mend)
    if draft.has("unread"):
        unread = draft.take("unread")
        pair = any(re.fullmatch(r"[\w*+-]+ [\w*+-]+", text) for text in draft.take("subject"))
        raise Refusal(unread.cause, unread.mend + " A pair of hadrons needs an `irrep`." * pair)


def two_point(draft: Draft, momenta: Sequence[tuple[int, ...]] = (AT_REST,)) -> list[Entry]:
    if draft.has("basis.irrep"):
        from core_architecture.plan.irreps.line import matrices

        return matrices(draft)
    _need_no_basis(draft)
    source, sink, name = ends(draft, [])
    states = {"source": source, "sink": sink}
    for end in ENDS if are_bilinears(source.operators + sink.operators) else ():
        if draft.take(f"{end}.gammas"):
            states[end] = with_gammas(states[end], draft.take(f"{end}.gammas"))
    sources, sinks = list(states["source"].operators), list(states["sink"].operators)

    entry = distilled(draft) | diagrams(draft) | draft.given("times")
    fermionic = parse_operator(sinks[0]).fermionic
    if fermionic:
        usual = all(state.hadron and state.hadron.spin_three_halves for state in (source, sink))
        entry["spin"] = draft.take("spin", "3/2" if usual else None)
        entry |= draft.given("open_spin") or {"projectors": projectors(draft, sources + sinks, [])}
    polarise(draft, [sources, sinks, entry.get("projectors", [])], fermionic)
    entry["pairs"] = draft.take("pairs", "diagonal" if len(sources) == len(sinks) else "matrix")
    entry["momenta"] = draft.take("momenta", total_momenta(sources + sinks)[:1] or list(momenta))

    has_line = any(parse_operator(text).displaced for text in sources + sinks)
    if (has_line or can_carry_line(sinks)) and draft.take("line.paths"):
        sinks = sinks if has_line else list(map(displaced, sinks))
        entry["line"] = {"paths": draft.take("line.paths")}
    elif has_line:
        raise Refusal("The W needs its paths.", "Add a clause such as `lines z = 0..8`.")
    entry |= {"source": entry["source"] | {"operators": sources}, "sink": {"operators": sinks}}

    optional = {
        "source_operator": entry["pairs"] == "matrix",
        "projector": "projectors" in entry,
        "displacement": "line" in entry,
    }
    axes = ["source", "sink_operator", "p", "t", *filter(optional.get, optional)]
    return [common(draft, name.split("_to_")[0], axes) | entry]
