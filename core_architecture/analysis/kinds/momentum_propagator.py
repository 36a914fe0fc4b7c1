"""The mean of each entry, unless it only amputates the vertices of a quantity."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.momentum_propagator import MomentumPropagator


def analyze(finding: Finding, data: Data, m: MomentumPropagator, study: Study) -> None:
    if not (m.auxiliary and any("renormalisation_constants" in (one.quantities or ()) for one, _ in study.measured)):
        gauge.find_means(finding, data)
