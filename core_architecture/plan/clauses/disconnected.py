"""`with disconnected diagrams`, and the noise of their loops."""

from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.noise import hits_and_dilution, volume_clauses, volume_noise
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.disconnected import has_diagrams

_DIAGRAMS = "disconnected [diagrams|part|contributions]"
DISCONNECTED = [
    Clause(
        f"(with|including) [the|its] {_DIAGRAMS}",
        "with disconnected diagrams",
        lambda m: m.disconnected and "with disconnected diagrams",
        setting({"disconnected": True}),
    ),
    Clause(f"(no|without) {_DIAGRAMS}", "without disconnected diagrams", sets=setting({"disconnected": None})),
    *volume_clauses(lambda m: m.disconnected),
    *hits_and_dilution(lambda m: m.disconnected, of_loops=True),
]


def disconnected(draft: Draft, sources: list[str], sinks: list[str], currents: list[str]) -> Entry:
    """The correlator's key. After `all:`, the clause is for the lines that have such diagrams."""
    if not draft.has("disconnected") or not ("disconnected" in draft.own or has_diagrams(sources, sinks, currents)):
        return {}
    draft.take("disconnected")
    return {"disconnected": volume_noise(draft, hits=1 if currents else 2)}
