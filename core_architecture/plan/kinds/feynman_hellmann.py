"""C(t) = sum_tau sum_xy exp(-i p.(x - x0) + i q.(y - x0)) <O_sink(x, t) J(y, tau) O_source^dag(x0)>"""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal

from pydantic import NonNegativeInt, model_validator

from core_architecture.plan.clauses.correlator import BETWEEN, NORMALISED, correlator_clauses, subjects, write_subjects
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.steering import FITS
from core_architecture.plan.clauses.values import wholes
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording
from core_architecture.plan.correlator import AT_REST, Correlator, Momenta, check_times
from core_architecture.plan.dirichlet import check_reach
from core_architecture.plan.ends import OperatorText
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.identity import Identity, operator_identity
from core_architecture.plan.kinds.three_point import CURRENTS, TRANSFERS
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.quantities.partners import partners
from core_architecture.plan.quantities.three_point import named_structure, with_current
from core_architecture.plan.shape import Site
from core_architecture.plan.walls import Momentum, minus


class FeynmanHellmann(Correlator):
    """The connected three-point function, summed over the current's times, for every time t of the sink."""

    kind: Literal["feynman_hellmann"] = "feynman_hellmann"
    currents: Annotated[list[OperatorText], one_to(256), Distinct]
    """Sums of bilinears."""
    transfers: Momenta = [AT_REST]
    """q. The source has the momentum p - q."""
    insertion_times: Annotated[list[NonNegativeInt], one_to(1024), Distinct] | None = None
    """The values of tau that are summed over, counted from the source. The default is all."""

    time_axis: ClassVar[str] = "t"

    @property
    def insertions(self) -> list[str]:
        return self.currents

    @property
    def source_momenta(self) -> list[Momentum]:
        return [minus(p, q) for p in self.momenta for q in self.transfers]

    @property
    def definition(self) -> str:
        return f"C(t) = sum_tau sum_xy exp(-i p.(x - x0) + i q.(y - x0)) {self.bracket('x, t', 'J(y, tau) ')}"

    def remarks(self) -> list[str]:
        if self.insertion_times:
            return [f"the current is summed over tau = {wholes(self.insertion_times)}, wherever the sink is"]
        return ["the current is summed over all time slices, the source's, the sink's and those beyond them too"]

    def identity(self) -> Identity:
        return super().identity() | {
            "currents": list(map(operator_identity, self.currents)),
            "transfers": self.transfers,
            "insertion_times": self.insertion_times and sorted(self.insertion_times),
        }

    def axes(self, dims: Site) -> Axes:
        return {
            **self.source.axes(dims),
            **self.channel_axes(),
            "current": self.currents,
            "p": self.momenta,
            "q": self.transfers,
            **self.path_axes(),
            "t": list(range(dims[3])),
        }

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | {"insertion_times": self.insertion_times}

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        check_times("The insertion time", self.insertion_times or [], ensemble.dims)

    def check_dirichlet(self, dims: Site) -> None:
        super().check_dirichlet(dims)
        check_reach("The insertion time", self.insertion_times or [], self.source, dims)

    @model_validator(mode="after")
    def _check_currents(self) -> FeynmanHellmann:
        for text in self.currents:
            parsed = parse_operator(text)
            if any(len(term.fields) != 2 for term in parsed.terms):
                raise ValueError(f"`{text}` is not a sum of bilinears, so no one solve passes through it")
            if self.line and not all(bilinear.displaced for bilinear in parsed.bilinears):
                raise ValueError(f"with `line`, each term of the current `{text}` needs a W")
        return self


def _expand(draft: Draft) -> list[Entry]:
    entry = with_current(draft, "fh", named_structure(draft), ["current", "q", "t"]) | draft.given("insertion_times")
    return [entry, *(partners(entry) if draft.take("normalised") else [])]


WORDING = Wording(
    [Head(f"Feynman-Hellmann [correlator] {BETWEEN}", "Feynman-Hellmann of proton", _expand, subjects)],
    [
        *CURRENTS,
        *TRANSFERS,
        Clause(
            "(inserted at (tau|t) | insertion times | summed over tau) insertion_times:WHOLES",
            "inserted at tau = 1..3",
            lambda m: m.insertion_times and f"inserted at tau = {wholes(m.insertion_times)}",
        ),
        *(clause for clause in correlator_clauses("t") if clause not in FITS),  # it is plotted, and not fitted
        NORMALISED,
    ],
    lambda m: f"Feynman-Hellmann {write_subjects(m)}",
)
