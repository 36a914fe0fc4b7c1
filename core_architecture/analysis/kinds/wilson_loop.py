"""The static potential."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.wilson_loop import WilsonLoop


def analyze(finding: Finding, data: Data, m: WilsonLoop, study: Study) -> None:
    gauge.find_potential(finding, data, m, study.ensemble.dims)
    gauge.find_means(finding, data)
