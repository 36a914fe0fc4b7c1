"""The energies of the GEVP's levels, from the lowest up."""

from typing import Any

from core_architecture.analysis.bases import equivalents
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding, Quantity, Unsupported
from core_architecture.analysis.spectrum import EFFECTIVE_MASS
from core_architecture.analysis.study import Study


def analyze(finding: Finding, data: Data, m: Any, study: Study) -> None:
    if is_averaged_away(data, m, study):
        return
    energies = levels(finding, m)
    for energy in energies:
        finding.answer("energies", energies, finding.plot_of(EFFECTIVE_MASS, energy.channel))


def is_averaged_away(data: Data, m: Any, study: Study) -> bool:
    return bool(getattr(m, "basis", None)) and equivalents(m, data, study)[0][0].name != m.name


def levels(finding: Finding, m: Any) -> list[Quantity]:
    """Where two sorts of operators each give the levels, those of the sort that gives more."""
    if m.pairs != "matrix" or m.reduce.keys() & {"sink_operator", "source_operator", "t"}:
        raise Unsupported("It needs the whole matrix of its operators, on each time slice.")
    sorts: dict[str, dict[str, list[Quantity]]] = {}
    for one in finding.quantities:
        if "level" in one.labels:
            sorts.setdefault(one.labels["matrix"], {}).setdefault(one.labels["sort"], []).append(one)
    found = [one for own in sorts.values() for one in max(own.values(), key=len)]
    if not found:
        raise Unsupported(finding.reason)
    return found
