"""The lowest eigenvectors of L v = 6 v - sum_d U_d(x) v(x + d) on each time slice, d over the spatial directions.

Every rank builds the whole matrix of each of its slices, and SciPy solves it.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

from core_architecture.cpu.lattice.gauge import Gauge

DENSE = 1500  # up to this many rows, LAPACK is the quicker


def lowest(gauge: Gauge, count: int, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues [t, vector] of the whole lattice, and this rank's [vector, site, colour]."""
    geometry = gauge.geometry
    Lx, Ly, Lz, Lt = geometry.global_size
    x, y, z, t = geometry.global_coordinates
    links = np.zeros((Lt, 3, Lz, Ly, Lx, 3, 3), complex)
    links[t, :, z, y, x] = gauge.links[:3].swapaxes(0, 1)
    links = geometry.total(links)
    values, vectors = np.zeros((Lt, count)), np.zeros((count, len(t), 3), complex)
    for time in np.unique(t):
        own, here = _matrix(links[time]), t == time
        if own.shape[0] <= max(DENSE, 4 * count):
            values[time], found = linalg.eigh(own.toarray(), subset_by_index=(0, count - 1))
        else:
            start = np.random.RandomState(0).standard_normal(own.shape[0])
            basis = np.linalg.qr(eigsh(own, count, which="SA", v0=start, tol=tolerance)[1])[0]
            values[time], rotation = linalg.eigh(basis.conj().T @ (own @ basis))  # ARPACK's need not be orthogonal
            found = basis @ rotation
        vectors[:, here] = found.T.reshape(count, Lz, Ly, Lx, 3)[:, z[here], y[here], x[here]]
    return geometry.total(values) / np.prod(geometry.grid[:3]), vectors


def _matrix(links: np.ndarray) -> sparse.csr_array:
    """From [mu, z, y, x, 3, 3]."""
    sites = np.arange(links[0].size // 9).reshape(links.shape[1:4])
    rows, size = np.arange(sites.size + 1), 3 * sites.size
    matrix = 6 * sparse.eye_array(size, format="csr")
    for mu in range(3):
        ahead = np.roll(sites, -1, axis=2 - mu).ravel()
        hop = sparse.bsr_array((links[mu].reshape(-1, 3, 3), ahead, rows), (size, size)).tocsr()
        matrix = matrix - hop - hop.conj().T
    return matrix
