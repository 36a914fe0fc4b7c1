"""Ratios to the two-point functions, and the matrix elements that they tend to."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.ratio import Norms
from core_architecture.analysis.study import Study
from core_architecture.analysis.three_point import ThreePointAnalysis
from core_architecture.plan.kinds.three_point import ThreePoint


def analyze(finding: Finding, data: Data, m: ThreePoint, study: Study) -> None:
    if m.four_quark:
        finding.say("No ratio: the usual ones of a four-quark current depend on what it is for.")
    if m.four_quark or not {"t_seq", "tau"} <= data.axes.keys():
        return gauge.find_means(finding, data)
    ThreePointAnalysis(finding, data, m, Norms(study.two_points, study.ensemble, finding.chain)).run()
