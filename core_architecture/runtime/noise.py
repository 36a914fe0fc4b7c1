"""eta_j = exp(2 pi i k_j / n), where k_j is a hash of the entry's number j in the order (t, z, y, x, spin, colour).

A hash has no state, so each rank makes its own sites on its own device, and every grid gives the same field.
"""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import cupy
import numpy as np
from pyquda_utils import core


class Noise(NamedTuple):
    order: int
    """n of Zn. U(1) has 2^32."""
    key: int

    @classmethod
    def of(cls, order: int, seed: int, cfg: str, hit: int) -> "Noise":
        return cls(order, int.from_bytes(hashlib.sha256(f"noise {seed} {cfg} {hit}".encode()).digest()[:8], "big"))

    def at(self, entries: Any) -> Any:
        """By SplitMix64, for a device array of uint64."""
        u64 = np.uint64
        z = (entries + u64(1)) * u64(0x9E3779B97F4A7C15) + u64(self.key)
        z = (z ^ (z >> u64(30))) * u64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
        z = z ^ (z >> u64(31))
        k = ((z >> u64(32)) * u64(self.order)) >> u64(32)
        return cupy.exp(k.astype(cupy.float64) * (2j * np.pi / self.order))


def volume_noise(latt_info: Any, noise: Noise) -> Any:
    """A LatticeFermion with every entry filled."""
    eta = core.LatticeFermion(latt_info)
    for t in range(latt_info.Lt):  # which keeps the temporaries small
        eta.data[:, t] = noise.at(_entries(latt_info, t))
    return eta


def noise_wall(
    latt_info: Any, noise: Noise, t0: int, momentum: Sequence[int] = (0, 0, 0), spin_diluted: bool = False
) -> Any:
    """exp(i p.x) eta(x) on one slice, as a LatticePropagator. Diluted in spin, only colour 0 has columns."""
    wall = core.LatticePropagator(latt_info)
    rank_t, t = divmod(t0, latt_info.Lt)
    if rank_t != latt_info.gt:
        return wall
    turns = sum(p * x / size for p, x, size in zip(momentum, _sites(latt_info, t), latt_info.global_size, strict=False))
    eta = noise.at(_entries(latt_info, t)[..., 0, :]) * cupy.exp(2j * np.pi * turns)[..., None]
    for spin, colour in np.ndindex(4, 3):
        if spin_diluted:
            wall.data[:, t, ..., spin, spin, colour, 0] = eta[..., colour]
        else:
            wall.data[:, t, ..., spin, spin, colour, colour] = eta[..., 0]
    return wall


def _sites(latt_info: Any, t: int) -> tuple[Any, Any, Any]:
    """The global x, y and z of this rank's slice t, in even-odd order. Each rank's block begins on an even site."""
    Lx, Ly, Lz, _ = latt_info.size
    parity, z, y, half = cupy.indices((2, Lz, Ly, Lx // 2))
    x = 2 * half + (parity + t + z + y) % 2
    return x + latt_info.gx * Lx, y + latt_info.gy * Ly, z + latt_info.gz * Lz


def _entries(latt_info: Any, t: int) -> Any:
    """j on this rank's slice t, as [parity, z, y, x / 2, spin, colour]."""
    x, y, z = _sites(latt_info, t)
    site = (((latt_info.gt * latt_info.Lt + t) * latt_info.GLz + z) * latt_info.GLy + y) * latt_info.GLx + x
    return (12 * site[..., None, None] + cupy.arange(12).reshape(4, 3)).astype(cupy.uint64)
