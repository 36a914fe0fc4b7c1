"""The energy of the ground state."""

from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.spectrum import EFFECTIVE_MASS
from core_architecture.analysis.study import Study
from core_architecture.plan.measurement import Measurement


def analyze(finding: Finding, data: Data, m: Measurement, study: Study) -> None:
    if m.joins_a_mass:
        return
    energy = finding.found("energy")
    finding.answer("energy", energy, finding.plot_of(EFFECTIVE_MASS, energy.channel))
