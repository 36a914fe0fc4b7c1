"""eta_j = exp(2 pi i k_j / n), with k_j from the j-th output of SplitMix64, which a hash of the hit's name starts"""

import hashlib
import math
from typing import TypeVar

import numpy as np

from core_architecture.plan.noise import Noise
from core_architecture.plan.shape import Site

AnyNoise = TypeVar("AnyNoise", bound=Noise)

_GOLDEN = 0x9E3779B97F4A7C15
_MIXERS = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)


def entries(noise: Noise, cfg: str, hit: int, dims: Site) -> np.ndarray:
    """[t, z, y, x, spin, colour], with spin in the DeGrand-Rossi basis."""
    key = int(hashlib.sha256(f"noise {noise.seed} {cfg} {hit}".encode()).hexdigest()[:16], 16)
    counter = np.arange(1, 12 * math.prod(dims) + 1, dtype=np.uint64)
    z = np.uint64(key) + counter * np.uint64(_GOLDEN)
    for bits, factor in _MIXERS:
        z = (z ^ (z >> np.uint64(bits))) * np.uint64(factor)
    k = ((z >> np.uint64(32)) * np.uint64(noise.order)) >> np.uint64(32)
    return np.exp(2j * np.pi * (k / noise.order)).reshape(*dims[::-1], 4, 3)


def few_hits(noise: AnyNoise) -> AnyNoise:
    """Two show a hit that is repeated, misplaced or wrongly averaged."""
    return noise.model_copy(update={"hits": min(noise.hits, 2)})
