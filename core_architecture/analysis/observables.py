"""Samples as pyerrors' `Obs`, for work in a notebook.

pyerrors takes each replica's own mean off, and so loses the scatter between streams. That goes back in as one
external error for each stream, which pyerrors carries through every derived quantity.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from core_architecture.analysis.statistics import Array, Chain, pyerrors, resample
from core_architecture.analysis.streams import SHORTEST, Streams, on_grid, spacing


def observables(values: Array, chain: Chain, ensemble: str) -> list[Any]:
    """One for each column of [row, entry]."""
    name, mean = ensemble.replace("|", "_"), values.mean(axis=0)
    probes = _probes(values - mean)
    streams = chain.streams
    if chain.ambiguous:
        usable = [one for one in chain.readings if one.size >= SHORTEST]
        streams = max(usable, key=lambda one: np.sum(chain.errors_in(one, probes)[0] ** 2))
    deltas = streams.gather(values - mean)
    found = [_observable(column, streams, name) for column in (mean + deltas).T]
    if streams.count == 1:
        return found

    seen = [_observable(column, streams, name) for column in streams.gather(probes).T]
    for probe in seen:
        probe.gamma_method(S=2.0, tau_exp=0.0)
    whole = chain.error(resample(probes))
    shares = np.divide([probe.dvalue for probe in seen], whole, out=np.ones(len(seen)), where=whole > 0) ** 2
    # One factor for all entries keeps the cancellations between them.
    lost = 1 - min(np.median(part) for part in np.split(shares, [len(found)]) if len(part))
    if lost <= 0:
        return found
    scatter = streams.scatter(deltas)
    apart = np.linalg.norm(streams.scatter(streams.gather(probes)), axis=0)
    boost = np.median(np.divide(whole, apart, out=np.ones(len(whole)), where=apart > 0))
    weights = np.sqrt(lost) * boost * scatter.T
    units = [pyerrors().cov_Obs(0.0, 1.0, f"{name}, stream {stream}".replace("|", "_")) for stream in streams.numbers]
    extras = pyerrors().derived_observable(lambda x, **_: weights @ x, units, man_grad=weights)
    return [own + extra for own, extra in zip(found, extras, strict=True)]


def _probes(deltas: Array) -> Array:
    """The entries at unit size, and then the steps between neighbours, on which a mass hangs."""
    sizes = np.abs(deltas).max(axis=0)
    unit = deltas / np.where(sizes > 0, sizes, 1)
    unit /= np.where(sizes > 0, unit.std(axis=0), 1)
    return np.hstack([unit, np.diff(unit, axis=1)])


def _observable(values: Array, streams: Streams, name: str) -> Any:
    """With a replica for each stream where pyerrors can take them, and else with the streams end to end."""
    numbers = list(map(on_grid, streams.numbers.values()))
    if not (streams.regular and streams.lengths.min() >= SHORTEST and _share_a_grid(numbers)):
        return pyerrors().Obs([values], [name], idl=[streams.places])
    names = [f"{name}|{stream}" for stream in streams.numbers] if streams.count > 1 else [name]
    return pyerrors().Obs(np.split(values, streams.starts[1:]), names, idl=numbers)


def _share_a_grid(streams: list[list[int]]) -> bool:
    steps = np.array(list(map(spacing, streams)))
    return not (steps % steps.min()).any() and steps.max() <= 100 * steps.min()
