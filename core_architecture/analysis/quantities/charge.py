"""A charge: g = Z g_bare, with the Z of the current's Dirac structure."""

from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.renormalisation import FACTORS, SINGLET, renormalised
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.quantities.matrix_elements import structures_of


def analyze(finding: Finding, data: Data, m: ThreePoint, study: Study) -> None:
    bare = finding.found("bare_charge")
    structures = {structure for text in m.currents for structure in structures_of(text)}
    if m.disconnected:
        finding.say(SINGLET)
    elif len(structures) == 1:  # a conserved current counts as two, and needs no Z
        finding.answer("charge", renormalised(finding, bare, study.ensemble, **{FACTORS[structures.pop()]: 1}))
    finding.answer("bare_charge", bare, finding.plot_of("ratio"))
