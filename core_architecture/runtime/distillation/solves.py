"""V(t) by QUDA's eigensolver, and tau(t, t0) = V(t)^dag S V(t0). What the run has kept is not computed again."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core, eigensolve

from ..launch import say
from ..measurement import Measurement
from ..solver import Quark, solve
from . import foreign, laplacian
from .block import Block
from .shelf import DistillationError, Notes, mapped
from .space import Space

EIGENSOLVER_TOLERANCE = 1e-12
MAX_RESTARTS = 10_000
OWN_TOLERANCE = 1e-9
FOREIGN_TOLERANCE = 1e-5  # their files may be in single precision


class Eigenvectors(Space):
    """The lowest of minus the spatial Laplacian on `links`, as many as the measurement asks for."""

    def __init__(self, job: Any, m: Measurement, links: Any) -> None:
        self.latt_info = info = links.latt_info
        super().__init__(job.shelf, Block(job.dims, job.grid, info.grid_coord, info.mpi_comm, cupy), m.entry)
        if self.notes and self.has_links:
            return
        spatial = links.lexico()[:3].swapaxes(0, 1)
        self.keep_links(spatial)
        if self.notes:
            return
        if m.eigenvectors_from:
            path, vectors = foreign.read_vectors(self)
            tolerance, origin = FOREIGN_TOLERANCE, f"the vectors in {path}"
        else:
            vectors, tolerance, origin = self._computed(links), OWN_TOLERANCE, "the eigensolver's vectors"
        places, values = laplacian.lowest(self.block, vectors, spatial, self.count, tolerance, origin)
        kept = laplacian.chosen(vectors, places[self.block.times])
        self.keep_vectors(kept, eigenvalues=values.tolist(), places=places.tolist(), of=vectors.shape[1])
        say(f"{self.shelf.cfg} has {self.count} eigenvectors, with eigenvalues up to {values.max():.6g}")

    def _computed(self, links: Any) -> np.ndarray:
        """One more than is kept, which shows the gap."""
        count = min(self.count + 1, 3 * int(np.prod(self.block.dims[:3])))
        cupy.get_default_memory_pool().free_all_blocks()
        _, vectors = eigensolve.laplace3d(links, count, count + max(count, 32), EIGENSOLVER_TOLERANCE, MAX_RESTARTS)
        return vectors.lexico().swapaxes(0, 1)

    @cached_property
    def data(self) -> Any:
        """[parity, t, z, y, x / 2, colour, vector], on the device."""
        local = np.moveaxis(self.block.part(mapped(self.vectors_file), self.block.times), 1, -1)
        return cupy.asarray(self.latt_info.evenodd(np.ascontiguousarray(local), False))


def perambulator(V: Eigenvectors, dirac: Any, quark: Quark, links: Any, t0: int) -> None:
    """Sees to it that tau(t, t0) is kept. `quark` notes its residual, whenever it was solved for."""
    notes = _kept(V, dirac, quark, links, t0)
    quark.residuals.append(notes["residual"])
    quark.untrusted.update(notes["untrusted"])


def all_perambulators(V: Eigenvectors, dirac: Any, quark: Quark, links: Any) -> None:
    """From every slice, for the lines that start and end at the sink."""
    for t0 in range(V.block.dims[3]):
        _kept(V, dirac, quark, links, t0)


def _kept(V: Eigenvectors, dirac: Any, quark: Quark, links: Any, t0: int) -> Notes:
    if notes := V.find_perambulator(quark.name, t0):
        return notes
    own = replace(quark, residuals=[], untrusted=set())
    tau = (_read if V.entry["perambulators_from"] else _solved)(V, dirac, own, links, t0)
    notes = V.keep_perambulator(quark.name, t0, tau, residual=max(own.residuals), untrusted=sorted(own.untrusted))
    say(f"{V.shelf.cfg} {quark.name} perambulator from t = {t0} kept")
    return notes


def _solved(V: Eigenvectors, dirac: Any, quark: Quark, links: Any, t0: int) -> np.ndarray:
    """Three vectors take the places of a propagator's three colours."""
    parts = []
    for first in range(0, V.count, 3):
        weights = np.einsum("ab,nj->anbj", np.eye(4), np.eye(V.count, 3, -first))
        parts.append(_projected(V, solve(dirac, _source(V, t0, weights), quark, links), t0))
    return np.concatenate(parts, axis=-1)[..., : V.count]


def _read(V: Eigenvectors, dirac: Any, quark: Quark, links: Any, t0: int) -> np.ndarray:
    """One column is solved for, which is a random sum of them all."""
    path, tau = foreign.read_perambulator(V, quark.name, t0)
    weights = np.zeros((4, V.count, 4, 3), complex)
    weights[..., 0, 0] = np.exp(2j * np.pi * np.random.RandomState(t0).random_sample((4, V.count)))
    right = _projected(V, solve(dirac, _source(V, t0, weights), quark, links), t0)[:, :, 0, :, 0]
    errors = np.linalg.norm(np.einsum("tabmn,bn->tam", tau, weights[..., 0, 0]) - right, axis=(1, 2))
    miss = float(np.linalg.norm(errors) / np.linalg.norm(right))
    if not miss < max(FOREIGN_TOLERANCE, 100 * quark.tolerance):
        raise DistillationError(
            f"{path} is not the {quark.name} quark's perambulator from t = {t0}: it misses a solve by {miss:.1e}. "
            "Check the mass, the action, the time boundary, and that it was made with these eigenvectors."
        )
    poor = np.flatnonzero(errors > 1e-3 * np.linalg.norm(right, axis=(1, 2)))
    quark.residuals.append(miss)
    quark.untrusted.update(((poor + t0) % len(tau)).tolist())
    return tau


def _source(V: Eigenvectors, t0: int, weights: np.ndarray) -> Any:
    """The LatticePropagator sum_n V_n(t0) weights[spin, n, source spin, source colour]."""
    source, data = core.LatticePropagator(V.latt_info), V.data
    row, t = divmod(t0, V.latt_info.Lt)
    if row == V.latt_info.gt:
        columns = data[:, t].reshape(-1, V.count) @ cupy.asarray(weights.swapaxes(0, 1).reshape(V.count, 48), complex)
        source.data[:, t] = columns.reshape(-1, 3, 16, 3).swapaxes(1, 2).reshape(source.data[:, t].shape)
    return source


def _projected(V: Eigenvectors, S: Any, t0: int) -> np.ndarray:
    """V(t)^dag S, as [t - t0, spin, source spin, vector, source colour]."""
    sums = []
    for t in range(V.latt_info.Lt):
        columns = S.data[:, t].reshape(-1, 16, 3, 3).swapaxes(1, 2).reshape(-1, 48)
        sums.append(V.data[:, t].reshape(-1, V.count).conj().T @ columns)
    total = V.block.total(cupy.stack(sums)).reshape(-1, V.count, 4, 4, 3)
    return np.roll(total.transpose(0, 2, 3, 1, 4), -t0, axis=0)
