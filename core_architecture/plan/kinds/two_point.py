"""C(t) = sum_x exp(-i p.(x - x0)) <O_sink(x, t) O_source^dag(x0)>"""

from typing import Any, ClassVar, Literal

from core_architecture.plan.brackets import total_momenta
from core_architecture.plan.clauses.basis import subjects_or_pairs
from core_architecture.plan.clauses.correlator import (
    BETWEEN,
    NORMALISED,
    OF,
    correlator_clauses,
    subjects,
    write_subjects,
)
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.momenta import momenta_up_to
from core_architecture.plan.clauses.smearing import BOTH_SINKS
from core_architecture.plan.clauses.spin import END_GAMMAS
from core_architecture.plan.clauses.states import operator
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.disconnected import singlet_loops
from core_architecture.plan.measurement import Axes
from core_architecture.plan.quantities import two_point as quantities
from core_architecture.plan.quantities.distillation import READ_ONLY, or_distilled
from core_architecture.plan.quantities.mass import mass
from core_architecture.plan.shape import Site


class TwoPoint(Correlator):
    """C(t) = sum_x exp(-i p.(x - x0)) <O_sink(x, t) O_source^dag(x0)>, connected terms only."""

    kind: Literal["two_point"] = "two_point"

    time_axis: ClassVar[str] = "t"

    @property
    def definition(self) -> str:
        if not self.sink.local:
            return f"C(t) = {self.bracket('t')}"
        if total_momenta(self.sink.operators):
            return f"C(t) = {self.bracket('t')}, where [A](p) = sum_x exp(-i p.(x - x0)) A(x, t),"
        return f"C(t) = sum_x exp(-i p.(x - x0)) {self.bracket('x, t')}"

    def companions(self) -> list[dict[str, Any]]:
        return singlet_loops(self) if self.disconnected else []

    def axes(self, dims: Site) -> Axes:
        return {
            **self.source.axes(dims),
            **self.channel_axes(),
            "p": self.momenta,
            **self.path_axes(),
            "t": list(range(dims[3])),
        }


def _sink_current(values: Keys) -> Keys:
    return {"sink.operators": list(map(operator, values["currents"])), "measured": True}


def _spectrum(draft: Draft) -> list[Entry]:
    from core_architecture.plan.quantities.spectrum import spectrum  # few lines need the groups

    return spectrum(draft)


def _phase_shift(draft: Draft) -> list[Entry]:
    from core_architecture.plan.quantities.spectrum import phase_shift

    return phase_shift(draft)


WORDING = Wording(
    [
        Head(
            f"two-point [function] {BETWEEN}",
            "two-point of pion | two-point from dbar g5 u to dbar gt g5 u",
            or_distilled(quantities.two_point),
            subjects_or_pairs,
        ),
        Head(f"mass {OF}", "mass of proton", or_distilled(mass), subjects, "mass"),
        Head(
            f"dispersion relation {OF}",
            "dispersion relation of pion",
            or_distilled(quantities.dispersion_relation, momenta_up_to(4)),
            subjects,
            "dispersion_relation",
        ),
        Head(
            f"(spectrum|spectra) {OF}", "spectrum of dbar g5 u, dbar gt g5 u", _spectrum, subjects_or_pairs, "spectrum"
        ),
        Head(f"phase-shifts {OF}", "phase shift of pi pi", _phase_shift, subjects_or_pairs, "phase_shift"),
        Head(f"decay constant {OF}", "decay constant of D_s", quantities.decay_constant, subjects, "decay_constant"),
        Head(
            f"PCAC mass [{OF}]",
            "PCAC mass of pion",
            quantities.pcac_mass,
            lambda v: subjects({"of": ["pion"]} | v),
            "pcac_mass",
        ),
        Head(
            f"(distribution amplitude | staple:TMD wave-function) {OF}",
            "distribution amplitude of pion | TMD wave function of pion",
            quantities.distribution_amplitude,
            subjects,
            "reduced_matrix_elements",
        ),
    ],
    [
        END_GAMMAS,
        Clause("sink current currents:OPERATORS", "sink current dbar gt g5 u", sets=_sink_current),
        *correlator_clauses("t"),
        BOTH_SINKS,
        NORMALISED,
        *READ_ONLY,
    ],
    lambda m: f"two-point {write_subjects(m)}",
)
