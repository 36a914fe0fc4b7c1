"""The quantities that a line asks for, each in a file of its name: `analyze(finding, data, m, study)`.

It runs after the analysis of the measurement's kind, whose results it finds in `finding`. It gives its own to
`finding.answer`, or raises Unsupported with the reason why the data can't give them.
"""

from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding, Unsupported
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.quantities.names import QUANTITIES


def find_quantities(finding: Finding, data: Data, m: Measurement, study: Study) -> None:
    for name in m.quantities or ():
        try:
            kind_file(__name__, name).analyze(finding, data, m, study)
        except Unsupported as reason:
            finding.lacks(QUANTITIES[name].words, reason)
