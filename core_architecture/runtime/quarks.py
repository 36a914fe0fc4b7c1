"""What is done to a propagator between its solve and its contraction."""

from collections.abc import Iterator, Sequence
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .boundaries import twist_phase
from .resident import is_loaded, load_links
from .slices import sum_over_ranks


def boosted(links: Any, k: Sequence[float]) -> Any:
    """Links times exp(-2 pi i k_mu / L_mu): smearing on them favours quarks of momentum +k."""
    result = links.copy()
    for mu, component in enumerate(k):
        result.data[mu] *= complex(np.exp(-2j * np.pi * component / links.latt_info.global_size[mu]))
    return result


def wall_sum(propagator: Any, phase: Any = None, only: int | None = None) -> Any:
    """sum_x phase(x) S(x) over each time slice, placed on all of its sites; or that of `only` one, placed on all."""
    latt_info = propagator.latt_info
    if phase is None:
        local = propagator.data.sum(axis=(0, 2, 3, 4))
    else:  # a row times a matrix for each half of a slice, which copies no field
        halves = phase.reshape(2, latt_info.Lt, 1, -1) @ propagator.data.reshape(2, latt_info.Lt, -1, 144)
        local = halves.sum(axis=0).reshape(-1, 4, 4, 3, 3)
    sums = sum_over_ranks(latt_info, local.get(), 0)
    placed = sums[latt_info.gt * latt_info.Lt :][: latt_info.Lt] if only is None else sums[[only]]
    result = core.LatticePropagator(latt_info)
    result.data[:] = cupy.asarray(placed)[:, None, None, None]
    return result


def shifted(propagator: Any, links: Any, mu: int) -> Any:
    """U_mu(x) S(x + mu), where mu + 4 is a step backwards."""
    result = propagator.copy()
    _step(result, load_links(links), mu)
    return result


def derivative(propagator: Any, links: Any, mu: int) -> Any:
    """[U_mu(x) S(x + mu) - U_mu(x - mu)^dag S(x - mu)] / 2. The direction mu + 4 gives its adjoint, the negative."""
    dirac = links.gauge_dirac if is_loaded(links.gauge_dirac) else load_links(links)
    result = core.LatticePropagator(propagator.latt_info)
    for column in np.ndindex(4, 3):
        psi = propagator.getFermion(*column)
        result.setFermion((dirac.covDev(psi, mu) - dirac.covDev(psi, (mu + 4) % 8)) * 0.5, *column)
    return result


def wilson_lines(
    propagators: Sequence[Any], links: Any, paths: Sequence[Sequence[int]], twists: Sequence[Sequence[float]] = ()
) -> Iterator[tuple[Any, ...]]:
    """Yields (n, W S, ...) with W(x, x + path) S(x + path) for the n-th path. Each result overwrites the last.

    A line grows at its start, so a path that ends as the last one did takes only its new links. With `twists`,
    one for each propagator, the links take that quark's phase.
    """
    taken: tuple[int, ...] = ()
    fields = [propagator.copy() for propagator in propagators]
    dirac = load_links(links)
    for steps, n in sorted((tuple(reversed(path)), n) for n, path in enumerate(paths)):
        if not is_loaded(dirac):  # the caller has solved or smeared since the last path
            load_links(links)
        if steps[: len(taken)] != taken:
            taken = ()
            for field, propagator in zip(fields, propagators, strict=True):
                field.data[:] = propagator.data
        for mu in steps[len(taken) :]:
            for field in fields:
                _step(field, dirac, mu)
        walked = [steps[len(taken) :].count(mu) - steps[len(taken) :].count(mu + 4) for mu in range(3)]
        for field, twist in zip(fields, twists, strict=False):
            field.data[:] *= twist_phase(twist, walked, links.latt_info)
        taken = steps
        yield n, *fields


def _step(propagator: Any, dirac: Any, mu: int) -> None:
    for spin in range(4):
        for color in range(3):
            propagator.setFermion(dirac.covDev(propagator.getFermion(spin, color), mu), spin, color)
