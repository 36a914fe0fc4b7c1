"""The second tiny job, on which a changed program is compared with the compiler's.

The first job has few values, chosen so that no symmetry hides a fault. This one is longer in time, has other sides, and
keeps as much of the plan's own lists as is cheap, since a change may act only past some size.
"""

from core_architecture.plan.correlator import Momentum
from core_architecture.plan.ends import Placement
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.model import Plan
from core_architecture.plan.shape import Site
from core_architecture.verify.scale import Scale
from core_architecture.verify.shrink import rescale

_EXTENT = 12
_MANY = 16  # values that cost a contraction each
_FEW = 3  # values that cost a solve each
_SITES = [[(3, 1, 2, t), (0, 2, 1, t - 7), (2, 3, 3, t + 1)] for t in (9, 10, 8, 7)]
_T_SEQ = [[late, 2, middle] for late in (9, 10, 11) for middle in (5, 7, 8)]
_TIMES = [[late, 0, 4, middle] for late in (11, 10, 9) for middle in (8, 7, 6)]


def second_job(plan: Plan, ensemble: Ensemble, first: Site) -> tuple[Plan, Ensemble]:
    """`first` is the first job's lattice."""
    dims = (4, 6, 4, _EXTENT) if first[:3] == (6, 4, 4) else (6, 4, 4, _EXTENT)
    momenta = _FEW + 1 if any(m.insertions for m in plan.measurements) else _MANY
    return rescale(plan, ensemble, _Longer(ensemble.dims, dims, momenta))


class _Longer(Scale):
    def __init__(self, real: Site, dims: Site, momenta: int) -> None:
        super().__init__(real, dims)
        self._momenta = momenta

    def source(self, real: Placement) -> Placement:
        listed = real.sites(self.real)
        sites = self._own("sites", tuple(listed), _SITES)[: len(listed)]
        positions = sites if real.local else [(0, 0, 0, site[3]) for site in sites]
        return real.model_copy(update={"positions": positions, "smearing": self.smearing(real.smearing)})

    def momenta(self, real: list[Momentum]) -> list[Momentum]:
        return real[: self._momenta]

    def transfers(self, real: list[Momentum]) -> list[Momentum]:
        return real[:_MANY]

    def t_seq(self, real: list[int]) -> list[int]:
        return self._own("t_seq", tuple(real), _T_SEQ)[: len(real)]

    def times(self, real: list[int] | None) -> list[int] | None:
        return real and self._own("times", tuple(real), _TIMES)[: len(real)]

    def lengths(self, real: list[int]) -> list[int]:
        return real[:_MANY]

    def flow_steps(self, real: list[int]) -> list[int]:
        steps = range(0 if 0 in real else 1, _MANY)[: min(len(real), _FEW + 2)]
        return sorted(steps, reverse=real != sorted(real))

    def paths(self, real: list[str]) -> list[str]:
        return real[:_MANY]
