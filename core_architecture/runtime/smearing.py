"""Gaussian smearing of a source. QUDA would smear every time slice, and give up the solver's links for it."""

from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .slices import sum_over_ranks

SITES_AT_ONCE = 16384  # with their neighbours, they take 260 MB


def smear_source(x: Any, gauge: Any, rho: float, n_steps: int) -> Any:
    """`source.gaussianSmear` of a LatticePropagator, worked out only on the time slices where it is not zero."""
    latt_info = x.latt_info
    halves_filled = x.data.reshape(2, latt_info.Lt, -1).any(axis=2).get()
    filled = sum_over_ranks(latt_info, halves_filled.sum(axis=0), 0)[latt_info.gt * latt_info.Lt :][: latt_info.Lt]
    slices = {t: _smeared_slice(x, gauge, t, rho, n_steps) for t in np.flatnonzero(filled).tolist()}
    result = core.LatticePropagator(latt_info)  # only now, so that it adds nothing to the peak above
    for t, smeared in slices.items():
        result.data[:, t] = smeared
    return result


def _smeared_slice(x: Any, gauge: Any, t: int, rho: float, n_steps: int) -> Any:
    stencil = _Stencil(x.latt_info, t)
    links = cupy.asarray(gauge.data[:3, :, t]).reshape(3, -1, 3, 3)
    step = _step_matrices(stencil, links, rho**2 / (4 * n_steps))
    psi = x.data[:, t].reshape(-1, 16, 3, 3).swapaxes(1, 2).reshape(-1, 3, 48)  # [site, colour, the rest]
    for _ in range(n_steps):
        old = stencil.with_faces(psi)
        psi = cupy.empty_like(psi)
        for start in range(0, len(psi), SITES_AT_ONCE):
            sites = slice(start, start + SITES_AT_ONCE)
            psi[sites] = step[sites] @ old.take(stencil.neighbours[sites], axis=0).reshape(-1, 7 * 3, 48)
    return psi.reshape(-1, 3, 16, 3).swapaxes(1, 2).reshape(x.data[:, t].shape)


def _step_matrices(stencil: "_Stencil", links: Any, weight: float) -> Any:
    """The rows of 1 + weight Laplacian: for each site, a colour matrix for each of the stencil's seven points."""
    step = cupy.empty((links.shape[1], 3, 7, 3), complex)
    for mu in range(3):
        behind = stencil.with_faces(links[mu])[stencil.neighbours[:, 3 + mu]]
        step[:, :, mu] = weight * links[mu]
        step[:, :, 3 + mu] = weight * behind.conj().swapaxes(1, 2)
    step[:, :, 6] = (1 - 6 * weight) * cupy.eye(3, dtype=complex)
    return step.reshape(-1, 3, 7 * 3)


class _Stencil:
    """For each site of this rank's slice t, in even-odd order: the sites at +x, +y, +z, -x, -y, -z, and itself."""

    def __init__(self, latt_info: Any, t: int) -> None:
        Lx, Ly, Lz, _ = latt_info.size
        z, y, x = np.indices((Lz, Ly, Lx))
        place = np.ravel_multi_index(((x + y + z + t) % 2, z, y, x // 2), (2, Lz, Ly, Lx // 2))
        neighbours = np.empty((place.size, 7), np.int64)
        neighbours[:, 6] = np.arange(place.size)
        self._comm, self._faces, end = latt_info.mpi_comm, [], place.size
        for point, (mu, sign) in enumerate([(0, 1), (1, 1), (2, 1), (0, -1), (1, -1), (2, -1)]):
            ahead = np.roll(place, -sign, axis=2 - mu)
            if latt_info.grid_size[mu] > 1:
                # The sites that the edge would wrap round to are those that the rank behind needs.
                edge = np.moveaxis(ahead, 2 - mu, 0)[-1 if sign > 0 else 0]
                ranks = _rank_towards(latt_info, mu, -sign), _rank_towards(latt_info, mu, sign)
                self._faces.append((cupy.asarray(edge.flatten()), *ranks))
                edge[:] = end + np.arange(edge.size).reshape(edge.shape)
                end += edge.size
            neighbours[place, point] = ahead
        self.neighbours = cupy.asarray(neighbours)

    def with_faces(self, field: Any) -> Any:
        """The field, followed by the faces of the adjacent ranks."""
        parts = [field]
        for sites, behind, ahead in self._faces:
            face = np.ascontiguousarray(field[sites].get())
            self._comm.Sendrecv_replace(face, dest=behind, source=ahead)
            parts.append(cupy.asarray(face))
        return cupy.concatenate(parts) if self._faces else field


def _rank_towards(latt_info: Any, mu: int, sign: int) -> int:
    coordinate = list(latt_info.grid_coord)
    coordinate[mu] = (coordinate[mu] + sign) % latt_info.grid_size[mu]
    return core.getRankFromCoord(coordinate)
