"""A mass from several smearings. The first is the line's own, and each other is an auxiliary line `for the mass`."""

import itertools
from typing import Any

from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.smearing import ENDS
from core_architecture.plan.clauses.wording import Entry
from core_architecture.plan.ends import SHAPES
from core_architecture.plan.quantities.two_point import two_point

_KEYS = [f"{end}.smearing" for end in ENDS]


def mass(draft: Draft) -> list[Entry]:
    said, found = draft.given(*_KEYS), []
    for kernels in _smearings(draft):
        draft.values |= dict(zip(_KEYS, kernels, strict=True))
        found.append(two_point(draft))
    draft.values |= said
    (first, *needed), *others = found
    if others and first.get("disconnected"):
        cause = "Several smearings are not fitted together beside disconnected diagrams."
        raise draft.refusal("disconnected", cause, "Write a line for each.")
    partner = {"kind": "two_point", "auxiliary": True, "quantities": ["mass"], "notes": ["It joins the fit of a mass."]}
    return [first, *needed, *(entry | partner | {"name": f"{entry['name']}_smeared"} for entry, *_ in others)]


def _smearings(draft: Draft) -> list[tuple[Any, Any]]:
    """At the source and the sink. Ends with the same widths go together, and others meet in all pairs."""
    sources, sinks = (_each_width(draft.take(key)) for key in _KEYS)
    pairs = list(zip(sources, sinks, strict=True) if sources == sinks else itertools.product(sources, sinks))
    if draft.take("both_sinks"):
        if sinks == [None] or not SHAPES[draft.values.get("sink.shape", "point")].local:
            mend = "Add a clause such as `Gaussian smearing of width 2 with 20 steps`, for both ends."
            raise draft.refusal("both_sinks", "A smeared sink needs its smearing, and can't be a wall.", mend)
        pairs += [(source, None) for source in sources]
    return pairs


def _each_width(kernel: Entry | None) -> list[Entry | None]:
    if not kernel or "widths" not in kernel:
        return [kernel]
    return [{"width": width, "steps": kernel["steps"]} for width in kernel["widths"]]
