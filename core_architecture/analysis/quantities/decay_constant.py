"""f = Z f_bare, for <0|A_t|P> = f m with the improved current, or for <0|V_i|V> = f m e_i."""

from core_architecture.analysis.data import Data
from core_architecture.analysis.decay_constant import find_decay_constant
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.matrix_elements import answer_with_current
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.two_point import TwoPoint

_POWERS = {"A_t": {"Z_A": 1}, "V_i": {"Z_V": 1}}


def analyze(finding: Finding, data: Data, m: TwoPoint, study: Study) -> None:
    answer_with_current(finding, data, m, study, "decay_constant", find_decay_constant, _POWERS)
