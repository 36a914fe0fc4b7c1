"""The levels of a matrix that may hold pairs of hadrons, or operators of both sorts under time reversal.

One hadron of a pair can run backwards round the lattice. With D the difference of their energies, that adds
cosh D (t - T / 2), which C(t + 1) + C(t - 1) - 2 cosh D C(t) lacks; or for a baryon exp(-D t), which
C(t) - exp(D) C(t + 1) lacks. Both leave the form of each level as it is.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core_architecture.analysis.bases import time_reversal_blocks
from core_architecture.analysis.data import Data, channels
from core_architecture.analysis.decay import Decay
from core_architecture.analysis.findings import Finding, Quantity
from core_architecture.analysis.single_hadrons import SingleHadrons
from core_architecture.analysis.statistics import Samples
from core_architecture.analysis.two_point import TwoPointAnalysis
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.irreps.channel import Channel
from core_architecture.plan.irreps.waves import pairs_in
from core_architecture.plan.kinds.two_point import TwoPoint

Gap = Callable[[], Samples]


def thermal_gap(channel: Channel, singles: SingleHadrons) -> Gap | None:
    """D of the first pair's lowest momenta, unless its energies are equal. Two baryons have no meson to wrap."""
    pairs = pairs_in(channel)
    if not pairs or all(multiplet.is_baryon for multiplet in pairs[0].multiplets):
        return None
    shell = pairs[0]
    contents = [(sorted(field[0].replace("d", "u") for field in one.fields), one.matrix) for one in shell.multiplets]
    if contents[0] == contents[1] and shell.squares[0] == shell.squares[1]:
        return None

    def gap() -> Samples:
        """A meson runs backwards: the lighter, with the lower of the two momenta."""
        weights = [
            (one.is_baryon, singles.energy(name).value) for one, name in zip(shell.multiplets, shell.names, strict=True)
        ]
        backward, forward = (shell.names[n] for n in sorted(range(2), key=weights.__getitem__))
        low, high = sorted(shell.momenta, key=lambda p: np.dot(p, p))
        return singles.energy(forward, high).samples - singles.energy(backward, low).samples

    return gap


def without_thermal(decay: Decay, gap: Samples) -> Decay:
    t, c = decay.t, decay.samples
    d = gap.reshape(-1, *[1] * (c.ndim - 1))
    if decay.sign:
        inner = np.flatnonzero((t[2:] - t[:-2] == 2) & (t[:-2] > 0)) + 1
        return replace(decay, t=t[inner], samples=c[:, inner + 1] + c[:, inner - 1] - 2 * np.cosh(d) * c[:, inner])
    early = np.flatnonzero(np.diff(t) == 1)
    return replace(decay, t=t[early], samples=c[:, early] - np.exp(d) * c[:, early + 1])


class Levels(TwoPointAnalysis):
    def __init__(self, finding: Finding, data: Data, m: TwoPoint, ensemble: Ensemble, gap: Gap | None = None) -> None:
        super().__init__(finding, data, m, ensemble)
        self.gap = gap

    def only_levels(self) -> None:
        """Of each matrix, without the fits of its entries."""
        for matrix in self.finding.within_limit(channels(self.data, "sink_operator", "source_operator", "t")):
            energy = self._levels(matrix)
            if energy and "level" in energy.labels:
                self.finding.headline.setdefault("energy", energy)

    def _levels(self, matrix: Data, block: str = "") -> Quantity | None:
        """Operators that differ under time reversal can't share a GEVP, so each sort has its own."""
        blocks = time_reversal_blocks(self.measurement, matrix, self.ensemble.boundary_sign)
        if not blocks:
            return super()._levels(matrix, block)
        self.finding.say("Its operators are of two sorts under time reversal. Each has its GEVP, for the same levels.")
        names = ("the first operator's sort", "the other sort")
        energies = [
            Levels(self.finding, self.data, m, self.ensemble, self.gap)._levels(part, name)
            for (m, part), name in zip(blocks, names, strict=True)
        ]
        return energies[0]

    def _matrix(self, matrix: Data, channel: str) -> Decay:
        decay = super()._matrix(matrix, channel)
        if not self.gap:
            return decay
        gap = self.gap()
        self.finding.say(
            "The leading term of two hadrons that run round the lattice in opposite directions is removed, with the "
            f"difference {abs(gap[0]):.3g} of their energies."
        )
        return without_thermal(decay, gap)

    def _without_constant(self, decay: Decay, operators: list[str], channel: str) -> Decay:
        """From every entry of a matrix or from none, so that single hadrons and pairs can share a GEVP."""
        m = self.measurement
        if self.gap:
            return decay
        return super()._without_constant(decay, m.operators if m.pairs == "matrix" else operators, channel)
