"""The scales t0 and w0, and the topological charge."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.flow import Flow

CLUSTERED = True  # Q sits near whole numbers, so that a second sector would look exceptional


def analyze(finding: Finding, data: Data, m: Flow, study: Study) -> None:
    gauge.analyze_flow(finding, data, study.ensemble.dims)
