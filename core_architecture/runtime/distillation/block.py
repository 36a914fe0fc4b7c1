"""A rank's part of the lattice. A slice of vectors is [z, y, x, colour, vector], and its links [mu, z, y, x, 3, 3]."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..networks import on_host


class Block:
    def __init__(self, dims: Sequence[int], grid: Sequence[int], coord: Sequence[int], comm: Any, xp: Any) -> None:
        """`xp` is NumPy or CuPy."""
        self.dims, self.grid, self.comm, self.xp = list(dims), list(grid), comm, xp
        self.size = [length // ranks for length, ranks in zip(dims, grid, strict=True)]
        self.coord = list(coord)
        self.coords: list[list[int]] = comm.allgather(self.coord)
        self.times, *self.sites = self.ranges(self.coord)

    def ranges(self, coord: Sequence[int]) -> list[slice]:
        """Of a rank's t, z, y and x."""
        return [slice(n * length, (n + 1) * length) for n, length in zip(coord, self.size, strict=True)][::-1]

    def part(self, field: np.ndarray, t: int | slice) -> np.ndarray:
        """This rank's sites of [t, any, z, y, x, ...], on the lattice's own t."""
        return np.array(field[t, :, self.sites[0], self.sites[1], self.sites[2]], complex)

    def total(self, local: Any) -> np.ndarray:
        """From sums over this rank's part of its slices, on the first axis, to those over all slices."""
        part = np.zeros((self.dims[3], *local.shape[1:]), local.dtype)
        part[self.times] = on_host(local)
        return self.summed(part)

    def summed(self, part: np.ndarray) -> np.ndarray:
        total = np.empty_like(part)
        self.comm.Allreduce(part, total)
        return total

    def phases(self, p: Sequence[int]) -> Any:
        """exp(-i p.x) on each site of a slice."""
        z, y, x = np.mgrid[self.sites[0], self.sites[1], self.sites[2]]
        turns = p[0] * x / self.dims[0] + p[1] * y / self.dims[1] + p[2] * z / self.dims[2]
        return self.xp.asarray(np.exp(-2j * np.pi * turns).ravel())

    def hop(self, vectors: Any, links: Any, step: int) -> Any:
        """U_step(x) v(x + step), where mu + 4 is a step backwards. Both may have an axis t before z."""
        mu = step % 4
        if step < 4:
            return links[mu] @ self._ahead(vectors, mu, 1)
        return self._ahead(links[mu].conj().swapaxes(-1, -2) @ vectors, mu, -1)

    def _ahead(self, vectors: Any, mu: int, sign: int) -> Any:
        moved = self.xp.roll(vectors, -sign, axis=-3 - mu)
        if self.grid[mu] > 1:
            edge = (..., -1 if sign > 0 else 0, *[slice(None)] * (2 + mu))
            face = np.ascontiguousarray(on_host(moved[edge]))
            self.comm.Sendrecv_replace(face, dest=self._rank_towards(mu, -sign), source=self._rank_towards(mu, sign))
            moved[edge] = self.xp.asarray(face)
        return moved

    def _rank_towards(self, mu: int, sign: int) -> int:
        coord = list(self.coord)
        coord[mu] = (coord[mu] + sign) % self.grid[mu]
        return self.coords.index(coord)
