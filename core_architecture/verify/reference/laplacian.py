"""The lowest eigenvectors of each slice's Laplacian, from its dense matrix, and the perambulators between them.

An index in their space is 4 vector + spin, with spin in the Dirac basis.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from scipy import linalg

from core_architecture.errors import Refusal
from core_architecture.plan.laplacian import Distilled, Vectors
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.lattice import ahead, dagger, link
from core_architecture.verify.scale import Scale

_DEGENERATE = 1e-8


class Space:
    def __init__(self, field: Background, spec: Vectors) -> None:
        self.field, self.count = field, spec.count
        self.links = field.smeared(spec.links)
        self.vectors = np.array([self._lowest(t) for t in range(field.ensemble.dims[3])])
        """[t, z, y, x, colour, vector]"""
        self.perambulator = cache(self._solve)

    def _lowest(self, t: int) -> np.ndarray:
        links = self.links[:, [t]]
        size = 3 * links[0].size // 9
        unit = np.eye(size).reshape(*links.shape[1:5], 3, size)
        laplacian = 6 * unit - np.sum([link(links, step) @ ahead(unit, [step]) for step in (0, 1, 2, 4, 5, 6)], axis=0)
        values, vectors = linalg.eigh(laplacian.reshape(size, size), subset_by_index=(0, min(self.count, size - 1)))
        if self.count < size and values[-1] - values[-2] < _DEGENERATE:
            raise Refusal(
                f"On the slice t = {t}, {self.count} vectors cut through the degenerate eigenvalue {values[-1]:.6g}.",
                "Take a number of vectors that holds all of that eigenvalue's, or none.",
            )
        return vectors[:, : self.count].reshape(*unit.shape[1:-1], self.count)

    def _solve(self, mass: str, anti: bool, t0: int) -> np.ndarray:
        """V(t)^dag S V(t0), or for an antiquark (V(t0)^dag S V(t))^T, as [t, index at t, index at t0]."""
        vectors = self.vectors.conj() if anti else self.vectors
        source = np.zeros((*vectors.shape[:-1], 4, self.count, 4), complex)
        source[t0] = np.einsum("...n,ab->...anb", vectors[t0], np.eye(4))
        solution = self.field.solve(mass, anti, source.reshape(*vectors.shape[:-1], -1))
        bras = dagger(vectors.reshape(len(vectors), -1, self.count))
        return (bras @ solution.reshape(len(vectors), -1, 16 * self.count)).reshape(len(vectors), -1, 4 * self.count)


def space_of(field: Background, spec: Vectors) -> Space:
    """The last few are kept, with their perambulators."""
    return _cached(field, Vectors(count=spec.count, links=spec.links))


_cached = lru_cache(4)(Space)


def shrink(m: Distilled, scale: Scale) -> dict[str, Any]:
    """The rehearsal finds its own vectors, since those in a folder are the real lattice's."""
    placed = scale.source(m.placement)
    source = m.source.model_copy(update={"positions": placed.positions, "shift_seed": placed.shift_seed})
    return {"source": source, "vectors": scale.eigenvectors(m.vectors)}
