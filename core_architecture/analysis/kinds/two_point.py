"""Energies, and the matrix elements of a current at the sink."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.levels import Levels
from core_architecture.analysis.matrix_elements import find_matrix_elements
from core_architecture.analysis.study import Study
from core_architecture.analysis.two_point import TwoPointAnalysis
from core_architecture.plan.currents import axial_sinks, names_a_matrix_element
from core_architecture.plan.kinds.two_point import TwoPoint

IN_OVERVIEW = True


def analyze(finding: Finding, data: Data, m: TwoPoint, study: Study) -> None:
    if "t" not in data.axes:
        return gauge.find_means(finding, data)
    if m.quantities == ["spectrum"] and m.pairs == "matrix":
        return Levels(finding, data, m, study.ensemble).only_levels()
    TwoPointAnalysis(finding, data, m, study.ensemble).run(study.other_smearings(m))
    if not m.disconnected:
        find_matrix_elements(finding, data, m, study.two_points, study.ensemble)
    elif names_a_matrix_element(m.name) or axial_sinks(m.source, m.sink):
        finding.say("No decay constant or PCAC mass is fitted beside disconnected diagrams.")
