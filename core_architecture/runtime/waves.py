"""Momentum sources. With X_p = D^-1 exp(i p.y) and V sites, by g5-hermiticity

S(p)     = (1/V) sum_x exp(-i p.x) X_p(x)
G(p', p) = (1/V) sum_z exp(i (p' - p).z) g5 X_p'(z)^dag g5 G X_p(z)
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .algebra import gamma
from .itinerary import FourMomentum, Pair, itinerary, pairs_of
from .job import Job
from .measurement import Measurement
from .slices import sum_over_ranks
from .solver import Quark, solve


class Waves:
    """The present pair of momenta, the solutions that are kept, and each measurement's numbers so far."""

    def __init__(self, momentum: Any, measurements: Sequence[Measurement]) -> None:
        self._momentum, self._latt_info = momentum, momentum.latt_info
        self._volume = math.prod(self._latt_info.global_size)
        self._solutions: dict[tuple[str, FourMomentum], Any] = {}
        self.places = {m: {pair: n for n, pair in enumerate(pairs_of(m.entry))} for m in measurements}
        self.sums = {m: m.zeros() for m in measurements}
        self.pair: Pair = (), ()

    @property
    def incoming(self) -> FourMomentum:
        return self.pair[0]

    @property
    def outgoing(self) -> FourMomentum:
        return self.pair[1]

    @property
    def transfer(self) -> list[float]:
        return np.subtract(self.outgoing, self.incoming).tolist()

    def solution(self, p: FourMomentum, dirac: Any, quark: Quark, links: Any) -> Any:
        """X_p, which is solved for unless it was kept."""
        if (quark.name, p) not in self._solutions:
            source, wave = core.LatticePropagator(self._latt_info), self._momentum.getPhase(p)
            for spin, colour in np.ndindex(4, 3):
                source.data[..., spin, spin, colour, colour] = wave
            self._solutions[quark.name, p] = solve(dirac, source, quark, links)
        return self._solutions[quark.name, p]

    def keep(self, momenta: Sequence[FourMomentum]) -> None:
        self._solutions = {(quark, p): X for (quark, p), X in self._solutions.items() if p in momenta}

    def add_propagator(self, m: Measurement, solution: Any) -> None:
        wave = self._momentum.getPhase(self.incoming).conj()
        slices = [cupy.tensordot(wave[:, t], solution.data[:, t], 4) for t in range(self._latt_info.Lt)]
        S = sum_over_ranks(self._latt_info, cupy.stack(slices).get(), 0).sum(axis=0) / self._volume
        self.sums[m][self.places[m][self.pair]] += S.swapaxes(1, 2).reshape(12, 12)

    def add_vertices(
        self, m: Measurement, legs: np.ndarray, matrices: Sequence[Any], rows: Sequence[int] = (), path: int = 0
    ) -> None:
        """`legs` are the sums of `open_legs`, and `matrices` has a G for each current, or for those in `rows`."""
        g5, mean = gamma(15), legs.sum(axis=(1, 2)).reshape(4, 4, 3, 4, 12) / self._volume
        vertices = np.einsum("eb,nac,abjcr->nejr", g5, g5 @ np.array(matrices), mean, optimize=True)
        sums = self.sums[m].reshape(len(m.current), len(m.momenta or ()), -1, 12, 12)
        sums[list(rows) or slice(None), self.places[m][self.pair], path] += vertices.reshape(-1, 12, 12)


def momentum_pairs(job: Job, momentum: Any, *measurements: Measurement) -> Iterator[Waves]:
    """Yields once for each (p, p') of the unfinished measurements, and saves each of these after its last."""
    waves = Waves(momentum, [m for m in measurements if m.pending])
    stops = itinerary([pair for places in waves.places.values() for pair in places])
    lacking = {m: len(places) for m, places in waves.places.items()}
    job.forget()
    for waves.pair, kept in stops:
        job.due = [m for m, places in waves.places.items() if waves.pair in places]
        yield waves
        waves.keep(kept)
        for m in job.due:
            lacking[m] -= 1
            if not lacking[m]:
                job.store(m, waves.sums.pop(m))
    job.due = None
