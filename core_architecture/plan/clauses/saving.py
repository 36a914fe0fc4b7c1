"""`save propagators to "DIR"`, `load light propagators from "DIR"`, `save gauge fields to "DIR"`."""

from collections.abc import Callable
from typing import Any, get_args

from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.values import quoted
from core_architecture.plan.clauses.wording import Clause, Entry
from core_architecture.plan.operators import QUARKS
from core_architecture.plan.saving import GAUGE_FIELDS, Saved, in_words

_FIELDS = f"[the] ([saved:({'|'.join(QUARKS)}) [quark]] propagators | links:gauge fields)"


def _sets(verb: str) -> Callable[[Keys], Keys]:
    def sets(values: Keys) -> Keys:
        saved = GAUGE_FIELDS if "links" in values else values.get("saved", "propagators")
        return {f"{verb}.{saved}": values["folder"]}

    return sets


def _writes(verb: str, preposition: str) -> Callable[[Any], list[str]]:
    def write(plan: Any) -> list[str]:
        folders = getattr(plan, verb) or {}
        return [f"{verb} {in_words(saved)} {preposition} {quoted(folder)}" for saved, folder in folders.items()]

    return write


SAVING = [
    Clause(
        f"save {_FIELDS} (to|in) folder:TEXT",
        'save propagators to "props" | save light propagators to "props" | save gauge fields to "links"',
        _writes("save", "to"),
        _sets("save"),
    ),
    Clause(
        f"load {_FIELDS} from folder:TEXT",
        'load propagators from "props" | load light propagators from "props" | load gauge fields from "links"',
        _writes("load", "from"),
        _sets("load"),
    ),
]


def folders(draft: Draft) -> Entry:
    """The plan's keys `save` and `load`."""
    entry: Entry = {}
    for verb in ("save", "load"):
        for saved in get_args(Saved):
            if draft.has(f"{verb}.{saved}"):
                entry.setdefault(verb, {})[saved] = draft.take(f"{verb}.{saved}")
    return entry
