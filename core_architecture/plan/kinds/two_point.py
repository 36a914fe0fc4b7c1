"""C(t) = sum_x exp(-i p.(x - x0)) <O_sink(x, t) O_source^dag(x0)>"""

from typing import ClassVar, Literal

from core_architecture.plan.correlator import Correlator
from core_architecture.plan.measurement import Axes
from core_architecture.plan.shape import Site


class TwoPoint(Correlator):
    """C(t) = sum_x exp(-i p.(x - x0)) <O_sink(x, t) O_source^dag(x0)>, connected terms only."""

    kind: Literal["two_point"] = "two_point"

    time_axis: ClassVar[str] = "t"

    @property
    def definition(self) -> str:
        if not self.sink.local:
            return f"C(t) = {self.bracket('t')}"
        return f"C(t) = sum_x exp(-i p.(x - x0)) {self.bracket('x, t')}"

    def axes(self, dims: Site) -> Axes:
        return {
            "source": self.source.sites(dims),
            **self.channel_axes(),
            "p": self.momenta,
            **self.path_axes(),
            "t": list(range(dims[3])),
        }
