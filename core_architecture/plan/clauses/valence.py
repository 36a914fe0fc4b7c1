"""A flavour's twist, and static flavours."""

from collections.abc import Collection
from typing import Any

from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.links import LINKS, links_of, read_links, write_links
from core_architecture.plan.clauses.values import vector
from core_architecture.plan.clauses.wording import Clause, Entry
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import MASS_OF

FLAVOUR = f"({'|'.join(MASS_OF)})"
_HEAVY = "(c|b|charm|bottom)"


def _twist(values: Keys) -> Keys:
    return {f"twists.{values[key]}": values["twist"] for key in ("flavour", "other") if key in values}


def _write_static(m: Any) -> list[str]:
    if not m.static:
        return []
    flavours = [f"static {flavour} quark" for flavour in dict.fromkeys(m.static.flavours)]
    return [*flavours, f"static links {write_links(m.static.links)}"]


TWIST = Clause(
    f"twist twist:VECTOR on [the] flavour:{FLAVOUR} [(and|,) other:{FLAVOUR}] [quark]",
    "twist (0,0.3,0.5) on u | twist (0,0,1) on u and d",
    lambda m: [f"twist {vector(twist)} on {flavour}" for flavour, twist in m.twists.items()],
    _twist,
)
STATIC = [
    Clause(
        f"static flavour:{_HEAVY} [quark]",
        "static b quark",
        _write_static,
        lambda values: {f"static.{values['flavour'][0]}": True},
    ),
    Clause(
        f"static links {LINKS}",
        "static links 1 HYP step, alpha 1, 1, 0.5",
        sets=lambda values: {"static.links": read_links(values)},
    ),
]


def flavours_of(operators: list[str]) -> set[str]:
    return set().union(*(parse_operator(text).flavours for text in operators))


def twists(draft: Draft, flavours: Collection[str]) -> Entry:
    """Only those of these flavours are taken."""
    twisted = [flavour for flavour in MASS_OF if flavour in flavours and draft.has(f"twists.{flavour}")]
    return {"twists": {flavour: draft.take(f"twists.{flavour}") for flavour in twisted}}


def static(draft: Draft, flavours: Collection[str]) -> Entry:
    chosen = [flavour for flavour in "cb" if flavour in flavours and draft.take(f"static.{flavour}")]
    return {"static": {"flavours": chosen, "links": links_of(draft, "static.links")}} if chosen else {}


def inherited(entry: Entry, flavours: Collection[str]) -> Entry:
    """The twists and static flavours of a measurement, for another that has these flavours."""
    found: Entry = {"twists": {name: twist for name, twist in entry.get("twists", {}).items() if name in flavours}}
    chosen = [name for name in entry.get("static", {}).get("flavours", []) if name in flavours]
    return found | ({"static": entry["static"] | {"flavours": chosen}} if chosen else {})
