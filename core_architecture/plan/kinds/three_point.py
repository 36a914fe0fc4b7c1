"""C(tau) = sum_xy exp(-i p.(x - x0) + i q.(y - x0)) <O_sink(x, t_seq) J(y, tau) O_source^dag(x0)>"""

from __future__ import annotations

import itertools
from typing import Annotated, ClassVar, Literal

from pydantic import PositiveInt, ValidationInfo, field_validator

from core_architecture.plan.correlator import AT_REST, Correlator, Momenta, check_times
from core_architecture.plan.ends import OperatorText
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.identity import Identity, operator_identity
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.operators import Bilinear
from core_architecture.plan.shape import Site

_MAX_LISTED = 6


class ThreePoint(Correlator):
    """C(tau) = sum_xy exp(-i p.(x - x0) + i q.(y - x0)) <O_sink(x, t_seq) J(y, tau) O_source^dag(x0)>, connected."""

    kind: Literal["three_point"] = "three_point"
    currents: Annotated[list[OperatorText], one_to(256), Distinct]
    """Sums of bilinears. `ubar Vt u` is the conserved current."""
    t_seq: Annotated[list[PositiveInt], one_to(256), Distinct]
    transfers: Momenta = [AT_REST]
    """q. The source has the momentum p - q."""

    time_axis: ClassVar[str] = "tau"

    @property
    def insertions(self) -> list[str]:
        return self.currents

    @property
    def definition(self) -> str:
        return f"C(tau) = sum_xy exp(-i p.(x - x0) + i q.(y - x0)) {self.bracket('x, t_seq', 'J(y, tau) ')}"

    def remarks(self) -> list[str]:
        """The source's momentum is given only as p - q."""
        shown = []
        for p, q in itertools.islice(itertools.product(self.momenta, self.transfers), _MAX_LISTED):
            shown.append(f"source {(p[0] - q[0], p[1] - q[1], p[2] - q[2])} -> sink {p}")
        more = len(self.momenta) * len(self.transfers) > _MAX_LISTED
        return [f"the momenta are {'; '.join(shown)}" + "; ..." * more]

    def identity(self) -> Identity:
        currents = list(map(operator_identity, self.currents))
        return super().identity() | {"currents": currents, "t_seq": self.t_seq, "transfers": self.transfers}

    def axes(self, dims: Site) -> Axes:
        return {
            "source": self.source.sites(dims),
            "t_seq": self.t_seq,
            **self.channel_axes(),
            "current": self.currents,
            "p": self.momenta,
            "q": self.transfers,
            **self.path_axes(),
            "tau": list(range(dims[3])),
        }

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        check_times("t_seq", self.t_seq, ensemble.dims)

    @field_validator("currents")
    @classmethod
    def _sums_of_bilinears(cls, currents: list[str], given: ValidationInfo) -> list[str]:
        for text in currents:
            for term in parse_operator(text).terms:
                if len(term.factors) != 1 or not isinstance(term.factors[0], Bilinear):
                    raise ValueError(f"the current `{text}` is not a sum of bilinears")
                if given.data.get("line") and not term.factors[0].displaced:
                    raise ValueError(f"with `line`, each term of the current `{text}` needs a W")
        return currents
