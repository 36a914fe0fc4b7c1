"""The scales t0 and w0, and the topological charge."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.flow import Flow

CLUSTERED = True  # Q sits near whole numbers, so that a second sector would look exceptional


def analyze(finding: Finding, data: Data, m: Flow, study: Study) -> None:
    whole_charge = m.observables == ["Q"] and m.reduce == {"t": "sum"} and not m.momenta
    if m.per_time_slice and not whole_charge:
        return gauge.find_means(finding, data)
    if m.links and m.observables != ["Q"]:
        finding.say("The flow starts from smeared links, so its E and its scales are not those of the usual flow.")
    gauge.analyze_flow(finding, data, study.ensemble.dims)
