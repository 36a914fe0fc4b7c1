"""Quark loops:  L(t) = - sum_d sum_x exp(i q.x) eta_d^dag(x, t) G [S eta_d](x, t).

The parts of successive hits and probing vectors fill the twelve columns of one LatticePropagator. So the solver takes
them together, and however many there are, they take the memory of twelve.
"""

import itertools
import time
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import cupy
import numpy as np
from pyquda_utils import core

from .dilution import BATCH, Part, hadamard, parts_of
from .job import Job
from .measurement import Measurement
from .noise import Noise, volume_noise
from .samples import Sample


class Column(NamedTuple):
    hit: int
    probe: int
    part: Part


class Batch(NamedTuple):
    columns: list[Column]
    noises: dict[int, Noise]
    """By hit."""
    sums: dict[tuple[Measurement, int], np.ndarray]
    """Each measurement's numbers so far, for the hits that have begun."""

    def noise(self, momentum: Any) -> Any:
        """A LatticePropagator, with zeros in any columns that are left over. `momentum` has the sites' coordinates."""
        latt_info, sites = momentum.latt_info, momentum.x
        eta, made = core.LatticePropagator(latt_info), None
        for n, (hit, probe, part) in enumerate(self.columns):
            if hit != made:
                whole, made = volume_noise(latt_info, self.noises[hit]), hit
            weights = hadamard(probe, sites) * _mask(part, sites, latt_info)
            column = eta.data[..., n // 3, :, n % 3]
            column[..., part.spin, part.colour] = whole.data[..., part.spin, part.colour] * weights[..., None, None]
        return eta

    def add(
        self,
        m: Measurement,
        products: np.ndarray,
        matrices: Sequence[Any],
        rows: Sequence[int] = (),
        path: int = 0,
        flow: int = 0,
    ) -> None:
        """`products` are the sums of `column_products`. `matrices` has a G for each current, or for those in `rows`."""
        loops = -np.tensordot(matrices, products.reshape(4, 4, BATCH, *products.shape[1:]), 2)
        shape = len(m.current), len(m.q), len(m.paths or [0]), len(m.axes.get("flow_time", [0])), len(m.t)
        for n, (hit, probe, _) in enumerate(self.columns):
            if (m, hit) not in self.sums:
                self.sums[m, hit] = m.zeros()
            of_probe = self.sums[m, hit].reshape(-1, *shape)[probe, :, :, path, flow]
            of_probe[list(rows) or slice(None)] += loops[:, n]


def noise_batches(job: Job, *measurements: Measurement, dilution: Collection[str] = ()) -> Iterator[Batch]:
    """Yields the columns of the unfinished hits, which these measurements share. Each hit is saved after its last."""
    first = measurements[0]
    parts = parts_of(dilution, first.interlace, first.times or range(job.dims[3]))
    probes = first.axes.get("probe", [0])
    hits = sorted({sample.hit for m in measurements for sample in m.pending})
    users = {hit: [m for m in measurements if Sample(hit=hit) in m.pending] for hit in hits}
    sums: dict[tuple[Measurement, int], np.ndarray] = {}
    done = 0
    for job.due, alike in itertools.groupby(hits, users.__getitem__):
        waiting = itertools.starmap(Column, itertools.product(alike, probes, parts))
        while columns := list(itertools.islice(waiting, BATCH)):
            if not sums:
                began = time.perf_counter()
                job.forget()
            present = dict.fromkeys(column.hit for column in columns)
            noises = {hit: job.noise(first.noise_order, first.noise_seed, hit) for hit in present}
            yield Batch(columns, noises, sums)
            finished = [hit for hit, probe, part in columns if (probe, part) == (probes[-1], parts[-1])]
            for hit in finished:
                for m in users[hit]:
                    job.store(m, sums.pop((m, hit)), hit)
            if finished:
                done += len(finished)
                job.report(done, len(hits), began)
                began = time.perf_counter()
    job.due = None


def _mask(part: Part, sites: Any, latt_info: Any) -> Any:
    filled = cupy.asarray(np.isin(np.arange(latt_info.GLt), part.times))[sites[3]]
    return filled if part.parity is None else filled & (sites.sum(axis=0) % 2 == part.parity)
