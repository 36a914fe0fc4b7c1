"""L v = 6 v - sum over the six spatial steps of U v(x + step). Checks that vectors are its lowest eigenvectors.

Vectors are this rank's [t, vector, z, y, x, colour], and links its [t, mu, z, y, x, 3, 3].
"""

from typing import Any

import numpy as np

from .block import Block
from .shelf import DistillationError

DEGENERATE = 1e-8
_TOP = 12  # no eigenvalue is larger
_LANCZOS_STEPS = 100


def lowest(
    block: Block, vectors: np.ndarray, links: np.ndarray, count: int, tolerance: float, origin: str
) -> tuple[np.ndarray, np.ndarray]:
    """The places [t, count] of the lowest, in the order given, and their eigenvalues. `origin` names them in errors."""
    values, residuals, overlaps = _measured(block, vectors, links)
    ranking = np.argsort(values, axis=1, kind="stable")
    places = np.sort(ranking[:, :count], axis=1)
    for faults, what in ((overlaps, "orthonormal"), (residuals, "eigenvectors of the Laplacian on this plan's links")):
        if not faults.max() < tolerance:
            raise DistillationError(
                f"{origin} are not {what}: on t = {faults.argmax()} they miss by {faults.max():.1e}. "
                "Check the configuration and `distillation links`."
            )
    kept = np.take_along_axis(values, places, 1)
    beyond = np.take_along_axis(values, ranking[:, count:], 1).min(axis=1, initial=np.inf)
    beyond = np.minimum(beyond, _lowest_outside(block, chosen(vectors, places[block.times]), links))
    gaps = beyond - kept.max(axis=1)
    t = int(gaps.argmin())
    if gaps[t] < -tolerance:
        raise DistillationError(f"{origin} are not the lowest: on t = {t} they lack one at {beyond[t]:.6g} or below.")
    if gaps[t] < DEGENERATE:
        raise DistillationError(
            f"on the slice t = {t}, {count} vectors cut through the degenerate eigenvalue {beyond[t]:.6g}. "
            "Take a number of vectors that holds all of that eigenvalue's, or none."
        )
    return places, kept


def chosen(vectors: np.ndarray, places: np.ndarray) -> np.ndarray:
    return vectors[np.arange(len(vectors))[:, None], places]


def _applied(block: Block, vectors: Any, links: Any) -> Any:
    return 6 * vectors - sum(block.hop(vectors, links, step) for step in (0, 1, 2, 4, 5, 6))


def _measured(block: Block, vectors: np.ndarray, links: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """On each slice: v^dag L v of each vector, the largest |L v - lambda v|, and the largest entry of V^dag V - 1."""
    xp, (slices, count) = block.xp, vectors.shape[:2]

    def on_slice(t: int) -> tuple[Any, Any]:
        v = xp.asarray(np.moveaxis(vectors[t], 0, -1))
        return v.reshape(-1, count), _applied(block, v, xp.asarray(links[t])).reshape(-1, count)

    products = [xp.vstack([(v.conj() * Lv).sum(axis=0), v.conj().T @ v]) for v, Lv in map(on_slice, range(slices))]
    totals = block.total(xp.stack(products))
    values, overlaps = totals[:, 0].real, abs(totals[:, 1:] - np.eye(count)).max(axis=(1, 2))
    squares = []
    for t, own in enumerate(values[block.times]):
        v, Lv = on_slice(t)
        squares.append((abs(Lv - v * xp.asarray(own)) ** 2).sum(axis=0))
    return values, np.sqrt(block.total(xp.stack(squares)).max(axis=1)), overlaps


def _lowest_outside(block: Block, vectors: np.ndarray, links: np.ndarray) -> np.ndarray:
    """On each slice, a bound from above on the lowest eigenvalue that they leave out, by Lanczos's method."""
    xp, (slices, count, *sites) = block.xp, vectors.shape
    V, U = xp.asarray(vectors.reshape(slices, count, -1)), xp.asarray(links.swapaxes(0, 1))

    def own(total: np.ndarray) -> Any:
        return xp.asarray(total[block.times])

    def dot(one: Any, other: Any) -> np.ndarray:
        return block.total((one.conj() * other).real.sum(axis=1, keepdims=True))

    noise = np.random.RandomState(block.comm.Get_rank()).standard_normal((slices, V.shape[2], 1, 2)) @ [1, 1j]
    w, q, alive = xp.asarray(noise), xp.zeros(noise.shape, complex), np.ones((block.dims[3], 1, 1), bool)
    steps = min(_LANCZOS_STEPS, 3 * int(np.prod(block.dims[:3])) - count)
    tridiagonal = np.zeros((block.dims[3], steps, steps))
    for n in range(steps):
        w = w - V.swapaxes(1, 2) @ own(block.total((V @ w.conj()).conj()))
        beta = np.sqrt(dot(w, w))
        alive &= beta > 1e-5  # or the space is used up, and the rest is rounding
        previous, q = q, w * own(alive / np.where(alive, beta, 1))
        w = _applied(block, q.reshape(slices, *sites, 1), U).reshape(q.shape)
        alpha = dot(q, w)
        w = w - own(alpha) * q - own(beta * alive) * previous
        tridiagonal[:, n, n] = np.where(alive, alpha, 2 * _TOP).ravel()
        if n:
            tridiagonal[:, n, n - 1] = (beta * alive).ravel()
    return np.linalg.eigvalsh(tridiagonal).min(axis=1, initial=np.inf)
