"""From kept perambulators and elementals to numbers. The ranks share out the slices of the sink.

A line towards the source is tau(t0, t) = g5 tau(t, t0)^dag g5.
"""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..measurement import Measurement
from ..networks import G5_G5, Diagrams, Elemental, Line
from .shelf import mapped
from .space import Space


def add_diagrams(m: Measurement, diagrams: Diagrams, V: Space, t0: int) -> None:
    """Adds <O(t) O'(t0)^dag> to the measurement."""
    extent = V.block.dims[3]
    times = [(t0 + t) % extent for t in m.times or range(extent)]
    for path, rows in enumerate(_evaluated(m, diagrams, V, times, t0)):
        m.add(rows, path=path)


def add_vacuum(m: Measurement, diagrams: Diagrams, V: Space) -> None:
    """Gives the measurement <O(t)>, which is stored with each of its sources."""
    values = _evaluated(m, diagrams, V, range(V.block.dims[3]), None).transpose(1, 2, 0, 3)
    m.vacuum = values.reshape([len(labels) for labels in m.vacuum_axes.values()])


def add_norms(m: Measurement, V: Space, t0: int) -> None:
    """Adds sum |tau(t0 + t, t0)|^2 to the measurement."""
    (quark,) = m.masses
    m.add([np.vdot(tau, tau) for tau in mapped(V.perambulator_file(quark, t0))])


def _evaluated(m: Measurement, diagrams: Diagrams, V: Space, times: Sequence[int], t0: int | None) -> np.ndarray:
    """[path, row, p, t]. With no t0, the source stands on each slice too."""
    block, paths, momenta = V.block, m.paths or [[]], m.momenta or []
    rank, ranks = block.comm.Get_rank(), block.comm.Get_size()
    own, step = list(times[rank::ranks]), diagrams.order.slices
    elementals = [node for node in diagrams.order.nodes if isinstance(node, Elemental)]
    values = np.zeros((len(paths), len(diagrams.rows), len(momenta), block.dims[3]), complex)
    for (i, path), (j, p) in itertools.product(enumerate(paths), enumerate(momenta)):
        files = {}
        for leaf in elementals:
            momentum = p if leaf.momentum is None else m.bracket_momenta[leaf.momentum]
            files[leaf] = V.elemental_file(leaf.singlets, momentum, path)
        for start in range(0, len(own), step):
            slices = own[start : start + step]
            supply = partial(_tensor, V, files, slices, t0)
            values[i, :, j][:, slices] = diagrams.evaluate(supply, len(slices), block.xp)
    return block.summed(values)


def _tensor(V: Space, files: dict[Elemental, Path], slices: list[int], t0: int | None, leaf: Elemental | Line) -> Any:
    sources = slices if t0 is None else [t0]
    if isinstance(leaf, Elemental):
        elemental = V.block.xp.asarray(mapped(files[leaf])[sources if leaf.at_source else slices])
        return elemental.conj() if leaf.at_source else elemental
    ends_there, starts_there = leaf.at_source
    if ends_there == starts_there:
        loops = [np.array(mapped(V.perambulator_file(leaf.name, t))[0]) for t in (sources if ends_there else slices)]
        return V.block.xp.asarray(np.array(loops))
    assert t0 is not None
    tau = V.block.xp.asarray(mapped(V.perambulator_file(leaf.name, t0))[np.subtract(slices, t0)])
    return tau if starts_there else V.block.xp.asarray(G5_G5) * tau.conj().transpose(0, 2, 1, 4, 3)
