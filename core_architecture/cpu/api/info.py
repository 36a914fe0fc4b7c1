"""`LatticeInfo`: the sizes of the lattice and of this rank's block, and the two orders of its sites."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core_architecture.cpu.api import comm
from core_architecture.cpu.api.device import lacking, ndarray, unwrap

Nd, Ns, Nc = 4, 4, 3


class Partial:
    """Mirrors only part of a PyQUDA class, and says so when asked for the rest."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(lacking(f"{type(self).__name__}.{name}"))


class LatticeInfo(Partial):
    def __init__(
        self, latt_size: Sequence[int], t_boundary: int = 1, anisotropy: float = 1.0, Ns: int = 4, Nc: int = 3
    ) -> None:
        if (Ns, Nc) != (4, 3) or t_boundary not in (1, -1):
            raise NotImplementedError(lacking(f"LatticeInfo({t_boundary=}, {anisotropy=}, {Ns=}, {Nc=})"))
        self._geometry = geometry = comm.geometry_of(tuple(latt_size))
        self.t_boundary, self.anisotropy = t_boundary, anisotropy
        self.Nd, self.Ns, self.Nc = Nd, Ns, Nc
        self.mpi_comm, self.mpi_size, self.mpi_rank = comm.getMPIComm(), comm.getMPISize(), comm.getMPIRank()
        self.Gx, self.Gy, self.Gz, self.Gt = self.grid_size = list(geometry.grid)
        self.gx, self.gy, self.gz, self.gt = self.grid_coord = list(geometry.grid_coord)
        self.GLx, self.GLy, self.GLz, self.GLt = self.global_size = list(geometry.global_size)
        self.Lx, self.Ly, self.Lz, self.Lt = self.size = list(geometry.size)
        self.global_volume, self.volume = geometry.global_volume, geometry.volume
        self._even_odd_shape = (2, self.Lt, self.Lz, self.Ly, self.Lx // 2)
        self._lexico_shape = (self.Lt, self.Lz, self.Ly, self.Lx)

    def lexico(self, data: Any, multi: bool, backend: str = "numpy") -> Any:
        return _reorder(data, multi, backend, self._even_odd_shape, self._geometry.even_odd_index, self._lexico_shape)

    def evenodd(self, data: Any, multi: bool, backend: str = "numpy") -> Any:
        order = self._geometry.lexicographic_index
        return _reorder(data, multi, backend, self._lexico_shape, order, self._even_odd_shape)

    def coordinate(self, mu: int | None = None) -> np.ndarray:
        """Global coordinates in even-odd order, on the host."""
        coordinates = self._geometry.global_coordinates.astype(np.int32, order="C").reshape(4, *self._even_odd_shape)
        return coordinates if mu is None else coordinates[mu]


def _reorder(
    data: Any, multi: bool, backend: str, old: tuple[int, ...], order: np.ndarray, new: tuple[int, ...]
) -> Any:
    if isinstance(data, ndarray) != (backend != "numpy"):
        raise TypeError(f"the array is not on the back end {backend!r}: use .get(), or name the array's back end")
    first = int(multi)
    before, sites, after = data.shape[:first], data.shape[first : first + len(old)], data.shape[first + len(old) :]
    if sites != old:
        raise ValueError(f"the lattice axes of an array {data.shape} must be {old}")
    memory = unwrap(data, allow_host=True).reshape(*before, -1, *after)
    return comm.placed(memory.take(order, axis=first).reshape(*before, *new, *after), backend)
