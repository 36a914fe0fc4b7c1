"""A loop's mean on each time slice. Each configuration gives one number: the mean of its hits and probing vectors."""

from dataclasses import replace

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.quark_loop import QuarkLoop


def analyze(finding: Finding, data: Data, m: QuarkLoop, study: Study) -> None:
    if "probe" in data.axes:
        axes = {axis: labels for axis, labels in data.axes.items() if axis != "probe"}
        data = replace(data, values=data.values.mean(axis=list(data.axes).index("probe")), axes=axes)
    finding.say("These are means over the noise, whose scatter is part of the errors. No vacuum value is subtracted.")
    gauge.find_means(finding, data)
