"""All-mode averaging: `sloppy tolerance 1e-4; 1 exact source`."""

from typing import Any

from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.noise import SEEDED, seeded
from core_architecture.plan.clauses.values import number
from core_architecture.plan.clauses.wording import Clause, Entry, setting


def _write_exact(m: Any) -> str | None:
    if not m.sloppy:
        return None
    sources = f"source{'s' * (m.sloppy.exact > 1)}"
    if m.sloppy.choice == "first":
        return f"first {m.sloppy.exact} {sources} exact"
    return f"{m.sloppy.exact} exact {sources} with seed {m.sloppy.seed}"


SLOPPY = [
    Clause(
        "sloppy tolerance tolerance:NUMBER",
        "sloppy tolerance 1e-4",
        lambda m: m.sloppy and f"sloppy tolerance {number(m.sloppy.tolerance)}",
        lambda values: {"sloppy.tolerance": values["tolerance"]},
    ),
    Clause(f"exact:WHOLE exact sources {SEEDED}", "1 exact source", _write_exact, lambda v: {"sloppy.exact": v}),
    Clause(
        "[the] first [exact:WHOLE] sources exact",
        "first source exact | first 2 sources exact",
        sets=lambda values: {"sloppy.exact": values | {"choice": "first"}},
    ),
    Clause("no sloppy solves", "no sloppy solves", sets=setting({"sloppy.tolerance": None})),
]


def sloppy(draft: Draft) -> Entry:
    """The correlator's key, if it has loose solves."""
    tolerance = draft.take("sloppy.tolerance")
    if tolerance is None:
        if "sloppy.exact" in draft.own:
            cause = "Exact sources correct loose solves, and there are none."
            raise draft.refusal("sloppy.exact", cause, "Add a clause such as `sloppy tolerance 1e-4`.")
        return {}
    exact = draft.take("sloppy.exact", {})
    return {"sloppy": {"tolerance": tolerance} | (exact if "choice" in exact else seeded(draft, exact))}
