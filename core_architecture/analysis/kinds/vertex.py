"""The mean of each entry, unless the line asks for what they give."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.vertex import Vertex


def analyze(finding: Finding, data: Data, m: Vertex, study: Study) -> None:
    if not m.quantities:
        gauge.find_means(finding, data)
