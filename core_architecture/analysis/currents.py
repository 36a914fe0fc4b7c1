"""Mesons at rest, with a current or an interpolator at the sink: what decay constants and PCAC masses are made of."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core_architecture.analysis.data import Data, channel_name, channels, members, take
from core_architecture.analysis.decay import Decay, folded
from core_architecture.analysis.findings import Unsupported
from core_architecture.analysis.statistics import Chain, resample
from core_architecture.analysis.symmetry import mirror_image, parts
from core_architecture.analysis.valence import same_quarks, twist_momentum
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.currents import dressing
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.two_point import TwoPoint

_MEANS = {"source": "mean", "hit": "mean"}


@dataclass(frozen=True)
class Channel:
    """One sink operator with one source operator, at rest."""

    measurement: TwoPoint
    data: Data
    sink: str
    source: str
    name: str

    def starts_as(self, other: Channel, ensemble: Ensemble) -> bool:
        """Whether both have the same source, wherever it stands."""
        mine, theirs = self.measurement, other.measurement
        same_gauge = mine.source.local or mine.gauge_fixing == theirs.gauge_fixing
        if mine.derivative_dressing(self.source) != theirs.derivative_dressing(other.source):
            return False
        same_source = self.source == other.source and dressing(mine.source) == dressing(theirs.source)
        return same_source and same_gauge and same_quarks(mine, theirs, self.source, ensemble)

    def decay(self, chain: Chain, ensemble: Ensemble) -> Decay:
        """Folded, on the configurations of `chain`."""
        made_of = members(self.data)
        allowed = parts(self.measurement, made_of)
        sign, _ = mirror_image(self.measurement, made_of, ensemble.boundary_sign)
        if self.measurement.static or not ensemble.boundary_sign:
            raise Unsupported("It is not fitted with a static quark or a Dirichlet boundary.")
        if len(allowed) != 1 or not sign:
            raise Unsupported(f"<{self.sink}, {self.source}> vanishes by symmetry, or is neither a cosh nor a sinh.")
        rows = {config: row for row, config in enumerate(self.data.axes["config"])}
        if not rows.keys() >= set(chain.configs):
            raise Unsupported(f"`{self.measurement.name}` lacks some of these configurations.")
        values = take(self.data.values, allowed[0])[[rows[config] for config in chain.configs]]
        return folded(np.array(self.data.axes["t"]), resample(values), ensemble.dims[3], sign)


def channels_at_rest(m: TwoPoint, data: Data) -> Iterator[Channel]:
    """None of a sum, whose size is no longer that of one correlator."""
    if m.line or m.fermionic or AT_REST not in m.momenta or not m.reduce.items() <= _MEANS.items():
        return
    at_rest = data.select(p=AT_REST) if "p" in data.axes else data
    for one in channels(at_rest, "t"):
        made_of = members(one)
        sink, source = made_of["sink_operator"][0], made_of["source_operator"][0]
        if not twist_momentum(m, sink).any():
            yield Channel(m, one, sink, source, channel_name(data, one))
