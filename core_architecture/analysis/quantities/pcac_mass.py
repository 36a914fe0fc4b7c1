"""m = (Z_A / Z_P) m_bare, with the improved current. Z_P brings its scheme and its scale."""

from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.matrix_elements import answer_with_current
from core_architecture.analysis.pcac import find_pcac_mass
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.two_point import TwoPoint

_POWERS = {"A_t": {"Z_A": 1, "Z_P": -1}}


def analyze(finding: Finding, data: Data, m: TwoPoint, study: Study) -> None:
    answer_with_current(finding, data, m, study, "pcac_mass", find_pcac_mass, _POWERS)
