"""Each number's mean and error, for any kind with no analysis of its own."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.measurement import Measurement


def analyze(finding: Finding, data: Data, m: Measurement, study: Study) -> None:
    gauge.find_means(finding, data)
