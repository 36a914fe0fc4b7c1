"""Densities of the gauge field, summed over time slices, with  F_mu,nu = (Q_mu,nu - Q_mu,nu^dag) / 8i.

All are products of shifted links, so they hold on any grid of ranks. Results end in the axes p, if asked, and t.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core, phase

from .slices import sum_over_ranks

Momenta = Sequence[Sequence[int]] | None
_SPATIAL, _TEMPORAL = [(0, 1), (1, 2), (2, 0)], [(2, 3), (0, 3), (1, 3)]  # each is dual to its counterpart
_PLANES = {"spatial": _SPATIAL, "temporal": _TEMPORAL, "all": _SPATIAL + _TEMPORAL}


def plaquette_slices(gauge: Any, planes: str, momenta: Momenta) -> np.ndarray:
    """The mean of Re Tr / 3 over the spatial, temporal or all planes, as [p, t]."""
    traces: Any = sum(_plaquette(gauge, *plane).trace(axis1=-2, axis2=-1).real for plane in _PLANES[planes])
    density = traces / (3 * len(_PLANES[planes]) * _slice_volume(gauge))
    return _projection(gauge.latt_info, momenta)(density)


def flow_slices(
    gauge: Any,
    action: str,
    epsilon: float,
    steps: Sequence[int],
    wanted: Sequence[str],
    momenta: Momenta,
    traceless: bool,
) -> np.ndarray:
    """Each slice's mean of E and its parts, and its sum of Q, as [observable, p, flow time, t]."""
    project, history = _projection(gauge.latt_info, momenta), {}
    for n, flowed in along_flow(gauge, action, epsilon, steps):
        densities = _energy_and_charge(flowed, traceless)
        history[n] = [project(densities[observable]) for observable in wanted]
    return np.stack([history[n] for n in steps], axis=2)


def along_flow(gauge: Any, action: str, epsilon: float, steps: Sequence[int]) -> Iterator[tuple[int, Any]]:
    """Yields (n, the links after n steps of the wilson or symanzik flow). Each field overwrites the last."""
    flowed, taken = gauge.copy(), 0
    for n in sorted(steps):
        if n > taken:
            (flowed.wilsonFlow if action == "wilson" else flowed.symanzikFlow)(n - taken, epsilon, False, False)
        taken = n
        yield n, flowed


def strength_pairs(
    gauge: Any, indices: Sequence[Sequence[int]], paths: Sequence[Sequence[int]], momenta: Momenta, traceless: bool
) -> np.ndarray:
    """Tr [F_mu,nu(x) W F_rho,sigma(x + path) W^dag] for each (mu, nu, rho, sigma), as [pair, p, path, t].

    A line grows at its start, so a path that ends as the last one did takes only its new links.
    """
    pairs = [(_plane(mu, nu), _plane(rho, sigma)) for mu, nu, rho, sigma in indices]
    signs = np.array([np.sign((nu - mu) * (sigma - rho)) for mu, nu, rho, sigma in indices])
    planes = sorted({plane for pair in pairs for plane in pair})
    strengths = {plane: _strength(gauge, *plane) for plane in planes}
    if traceless:
        strengths = {plane: _without_trace(F) for plane, F in strengths.items()}

    project, sums = _projection(gauge.latt_info, momenta), {}
    taken: tuple[int, ...] | None = None
    for steps, n in sorted((tuple(reversed(path)), n) for n, path in enumerate(paths)):
        if taken is None or steps[: len(taken)] != taken:
            taken, brought = (), {far: strengths[far] for _, far in pairs}
        for mu in steps[len(taken) :]:
            for far in brought:
                brought[far] = _from_neighbour(gauge, brought[far], mu)
        taken = steps
        sums[n] = [project(_trace_of(strengths[near], brought[far])) for near, far in pairs]
    return signs[:, None, None, None] * np.stack([sums[n] for n in range(len(paths))], axis=2)


def _energy_and_charge(gauge: Any, traceless: bool) -> dict[str, Any]:
    spatial = temporal = charge = 0.0
    for plane, dual in zip(_SPATIAL, _TEMPORAL, strict=True):
        B, E = _strength(gauge, *plane), _strength(gauge, *dual)
        B0, E0 = _without_trace(B), _without_trace(E)
        spatial = spatial + _trace_of(B0, B0).real / _slice_volume(gauge)
        temporal = temporal + _trace_of(E0, E0).real / _slice_volume(gauge)
        charge = charge + (_trace_of(B0, E0) if traceless else _trace_of(B, E)).real / (4 * np.pi**2)
    return {"E": spatial + temporal, "E_spatial": spatial, "E_temporal": temporal, "Q": charge}


def _projection(latt_info: Any, momenta: Momenta) -> Callable[[Any], np.ndarray]:
    """From a density f to sum_x exp(-i p.x) f(x, t) on the whole lattice, as [p, t]."""
    waves = phase.MomentumPhase(latt_info).getPhases(momenta or [[0, 0, 0]])
    # As [t, p, site], so that each slice is one matrix product.
    waves = cupy.moveaxis(waves, 2, 0).reshape(latt_info.Lt, len(waves), -1)

    def project(density: Any) -> np.ndarray:
        column = density.swapaxes(0, 1).reshape(latt_info.Lt, -1, 1).astype(complex)
        return sum_over_ranks(latt_info, (waves @ column.conj()).get().conj()[..., 0], 0).T

    return project


def _strength(gauge: Any, mu: int, nu: int) -> Any:
    """The other three leaves are the plaquettes of the sites behind, brought here along their own edges."""
    leaves = _plaquette(gauge, mu, nu)
    for back in (mu + 4, nu + 4):
        leaves = leaves + _from_neighbour(gauge, leaves, back)
    return (leaves - _dagger(leaves)) / 8j


def _plaquette(gauge: Any, mu: int, nu: int) -> Any:
    return gauge[mu].data @ gauge[nu].shift(1, mu).data @ _dagger(gauge[nu].data @ gauge[mu].shift(1, nu).data)


def _from_neighbour(gauge: Any, matrices: Any, mu: int) -> Any:
    """U_mu(x) M(x + mu) U_mu(x)^dag, where mu + 4 is a step backwards."""
    link = gauge[mu % 4].data
    if mu < 4:
        return link @ core.LatticeLink(gauge.latt_info, matrices).shift(1, mu).data @ _dagger(link)
    return core.LatticeLink(gauge.latt_info, _dagger(link) @ matrices @ link).shift(1, mu).data


def _without_trace(matrices: Any) -> Any:
    return matrices - matrices.trace(axis1=-2, axis2=-1)[..., None, None] * cupy.eye(3) / 3


def _trace_of(a: Any, b: Any) -> Any:
    return (a * b.swapaxes(-1, -2)).sum(axis=(-2, -1))


def _dagger(matrices: Any) -> Any:
    return matrices.swapaxes(-1, -2).conj()


def _plane(mu: int, nu: int) -> tuple[int, int]:
    return min(mu, nu), max(mu, nu)


def _slice_volume(gauge: Any) -> int:
    return gauge.latt_info.global_volume // gauge.latt_info.GLt
