"""The disconnected part D of a correlator, from the loops L that are stored beside it:

two-point     D(p, t) = 1 / (V3 Lt) sum_t0 [ < L_O(-p, t0 + t) L_O'^dag(p, t0) > - v_O v_O'^dag ],  on different hits
three-point   D(t_seq, p, q, tau) = < C2(x0, p, t_seq) exp(-i q.x0) L_J(q, t0 + tau) > - < C2(p, t_seq) > v_J
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core_architecture.analysis.statistics import Array
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.disconnected import loop_weights
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import has_index
from core_architecture.plan.shape import Site
from core_architecture.plan.walls import AT_REST, minus


class Terms(NamedTuple):
    """D = <product> - sum_i <left_i> <right_i>. Each is one configuration's, averaged over sources and hits."""

    product: Array
    left: Array
    right: Array


def without_vacuum(terms: Sequence[Terms], weights: Array | None = None) -> Array:
    """A row for each configuration. Their weighted mean is D, and their fluctuations are D's to first order."""
    product, left, right = map(np.array, zip(*terms, strict=True))
    mean_left, mean_right = (np.average(factor, 0, weights) for factor in (left, right))
    return np.asarray(product - (left * mean_right + mean_left * (right - mean_right)).sum(axis=1))


def singlet_terms(m: Correlator, dims: Site, loops: Array) -> Terms:
    """`loops` is [hit, current, q, t]. The result is [pair of operators, p, t]."""
    (wanted,) = m.companions()
    currents, transfers = wanted["currents"], wanted["transfers"]
    hits, extent, volume = len(loops), dims[3], math.prod(dims[:3])

    def of(operators: Sequence[str], conjugate: bool) -> Array:
        """[i, pair, hit, p, t]"""
        weights = np.zeros((3 if any(map(has_index, m.operators)) else 1, len(operators), len(currents)), complex)
        for i, n in np.ndindex(weights.shape[:2]):
            for current, weight in loop_weights(operators[n], i, conjugate).items():
                weights[i, n, currents.index(current)] = weight
        places = [transfers.index(p if conjugate else minus(AT_REST, p)) for p in m.momenta]
        return np.asarray(np.einsum("inc,hcpt->inhpt", weights, loops[:, :, places]))

    sinks, sources = zip(*m.operator_pairs, strict=True)
    late, early = of(sinks, conjugate=False), of(sources, conjugate=True)
    others = (early.sum(axis=2, keepdims=True) - early) / (hits - 1)
    by_time = [(np.roll(late, -t, axis=-1) * others).mean(axis=(0, 2, 4)) for t in range(extent)]
    left, right = (loop.mean(axis=(2, 4))[..., None] for loop in (late, early))
    left = left * _at_rest(m.momenta, dims)[:, None] / (volume * len(late))
    return Terms(np.stack(by_time, axis=-1) / volume, left, right)


def inserted_terms(m: ThreePoint, dims: Site, loops: Array, two_point: Array, sites: Sequence[Site]) -> Terms:
    """`loops` is [hit, current, q, ..., t] and `two_point` [source, ..., p, t].

    The result is [t_seq, channel, current, p, q, path and flow time, tau].
    """
    closing = m.companions()[0]["currents"]
    mean = loops.mean(axis=0).reshape(len(closing), len(m.transfers), -1, dims[3])
    loop = np.zeros((len(m.currents), *mean.shape[1:]), complex)  # those of u - d cancel
    loop[[m.currents.index(current) for current in closing]] = mean
    hadron = two_point[..., m.t_seq].reshape(len(sites), -1, len(m.momenta), len(m.t_seq))

    product = []
    for t0 in sorted({x0[3] for x0 in sites}):
        here = [n for n, x0 in enumerate(sites) if x0[3] == t0]
        phases = np.exp(-2j * np.pi * (np.array(sites)[here, :3] / dims[:3]) @ np.array(m.transfers).T)
        moved = np.einsum("scpT,sq->Tcpq", hadron[here], phases) / len(sites)
        product.append((moved, np.roll(loop, -t0, axis=-1)))
    hadrons, seen = map(np.array, zip(*product, strict=True))
    left = np.einsum("cpT->Tcp", hadron.mean(axis=0))[:, :, None, :, None, None, None]
    vacuum = loop.mean(axis=-1, keepdims=True) * _at_rest(m.transfers, dims)[:, None, None]
    whole = np.einsum("sTcpq,sjqnt->Tcjpqnt", hadrons, seen, optimize=True)
    return Terms(whole, left[None], vacuum[None, None, None, :, None])


def _at_rest(momenta: Sequence[Sequence[int]], dims: Site) -> Array:
    return np.asarray(~(np.array(momenta) % dims[:3]).any(axis=1))
