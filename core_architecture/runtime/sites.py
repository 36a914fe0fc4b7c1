"""Fields at single sites. Only those sites' numbers leave the device, or their rank."""

from collections.abc import Sequence
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .algebra import gamma
from .boundaries import twist_phase


def static_propagator(links: Any, x0: Sequence[int], t_boundary: int) -> Any:
    """S(x0 + t, x0) = P+ U_t(x0 + t - 1)^dag ... U_t(x0)^dag for 0 <= t < Lt, and zero at other places in space."""
    latt_info = links.latt_info
    sites = np.array([[*x0[:3], (x0[3] + t) % latt_info.GLt] for t in range(latt_info.GLt)])
    steps = _values_at(latt_info, links.data[3], sites)
    steps[sites[:, 3] == latt_info.GLt - 1] *= t_boundary
    lines = [np.eye(3, dtype=complex)]
    for link in steps[:-1]:
        lines.append(link.conj().T @ lines[-1])
    values = np.einsum("ab,tij->tabij", (gamma(0) + gamma(8)) / 2, np.array(lines))

    result = core.LatticePropagator(latt_info)
    mine, index = _on_this_rank(latt_info, sites)
    result.data[index] = cupy.asarray(values[mine])
    return result


def traces_at(
    propagator: Any,
    x0: Sequence[int],
    offsets: Sequence[Sequence[int]],
    matrices: Sequence[np.ndarray],
    t_boundary: int,
    twist: Sequence[float] = (0, 0, 0),
) -> np.ndarray:
    """Tr[G S(x0 + r, x0)] as [G, r]. The twist's phase takes S from twisted links to twisted boundaries."""
    latt_info = propagator.latt_info
    turns, sites = np.divmod(np.add(x0, offsets), latt_info.global_size)
    signs = t_boundary ** abs(turns[:, 3])
    phases = np.array([twist_phase(twist, offset, latt_info) for offset in offsets])
    values = _values_at(latt_info, propagator.data, sites)
    return np.einsum("gab,rbaii->gr", np.array(matrices), values) * signs * phases


def _values_at(latt_info: Any, data: Any, sites: np.ndarray) -> np.ndarray:
    """On every rank."""
    mine, index = _on_this_rank(latt_info, sites)
    part = np.zeros((len(sites), *data.shape[5:]), complex)
    part[mine] = data[index].get()
    total = np.empty_like(part)
    latt_info.mpi_comm.Allreduce(part, total)
    return total


def _on_this_rank(latt_info: Any, sites: np.ndarray) -> tuple[np.ndarray, tuple[Any, ...]]:
    """Which of the sites (x, y, z, t) it holds, and their index in an even-odd field."""
    owners, local = np.divmod(sites, latt_info.size)
    mine = (owners == latt_info.grid_coord).all(axis=1)
    x, y, z, t = local[mine].T
    return mine, tuple(map(cupy.asarray, ((x + y + z + t) % 2, t, z, y, x // 2)))
