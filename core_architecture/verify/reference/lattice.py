"""Fields in plain order: links [mu, t, z, y, x, 3, 3], and quarks [t, z, y, x, colour, (spin, column)].

Spin is in the Dirac basis, where gt is diagonal: an operator with P+ or P- then simply has fewer components.
"""

from collections.abc import Sequence

import numpy as np

from core_architecture.plan.fields import Boost, Smearing

EPSILON = np.fromfunction(lambda i, j, k: (j - i) * (k - i) * (k - j) / 2, (3, 3, 3))
_HADAMARD = np.kron([[1, 1], [1, -1]], np.eye(2))
TO_DIRAC = _HADAMARD / np.sqrt(2)  # real, symmetric and its own inverse


def in_dirac_basis(spin: np.ndarray) -> np.ndarray:
    """Halving, unlike two factors of sqrt(2), keeps zeros exact."""
    return _HADAMARD @ spin @ _HADAMARD / 2


def spin_times(spin: np.ndarray, quarks: np.ndarray) -> np.ndarray:
    by_spin = quarks.reshape(-1, 4, quarks.shape[-1] // 4)
    return np.moveaxis(np.tensordot(spin, by_spin, (1, 1)), 0, 1).reshape(quarks.shape)


def dagger(matrices: np.ndarray) -> np.ndarray:
    return matrices.conj().swapaxes(-1, -2)


def ahead(field: np.ndarray, steps: Sequence[int]) -> np.ndarray:
    """f(x + steps)"""
    offset = [steps.count(mu + 4) - steps.count(mu) for mu in (3, 2, 1, 0)]
    return np.roll(field, offset, axis=(0, 1, 2, 3))


def backwards(steps: Sequence[int]) -> list[int]:
    return [(step + 4) % 8 for step in reversed(steps)]


def link(links: np.ndarray, step: int) -> np.ndarray:
    """From x to x + step."""
    return links[step] if step < 4 else dagger(ahead(links[step - 4], [step]))


def line(links: np.ndarray, steps: Sequence[int]) -> np.ndarray:
    """W(x, x + steps)"""
    product = np.broadcast_to(np.eye(3, dtype=complex), links.shape[1:])
    for n, step in enumerate(steps):
        product = product @ ahead(link(links, step), steps[:n])
    return product


def waves(momenta: Sequence[Sequence[int]], origin: Sequence[int], dims: Sequence[int]) -> np.ndarray:
    """exp(i p.(x - origin)) as [p, z, y, x]."""
    z, y, x = np.indices(dims[2::-1])
    turns = np.array([(n - start) / side for n, start, side in zip((x, y, z), origin, dims, strict=False)])
    return np.exp(2j * np.pi * np.tensordot(momenta, turns, 1))


def smear(quarks: np.ndarray, links: np.ndarray, smearing: Smearing, boost: Boost) -> np.ndarray:
    """(1 + w^2 / (4 n) Laplacian)^n. It is spatial, so the fields may hold any selection of time slices."""
    boosted = np.array([links[mu] * np.exp(-2j * np.pi * boost[mu] / links.shape[4 - mu]) for mu in range(3)])
    weight = smearing.width**2 / (4 * smearing.steps)
    steps = (0, 1, 2, 4, 5, 6)
    hops = np.concatenate([weight * link(boosted, step) for step in steps], axis=-1)
    for _ in range(smearing.steps):
        neighbours = np.concatenate([ahead(quarks, [step]) for step in steps], axis=-2)
        quarks = (1 - 6 * weight) * quarks + hops @ neighbours
    return quarks


def mean_trace(matrices: np.ndarray) -> complex:
    return np.trace(matrices, axis1=-2, axis2=-1).mean() / 3


def rectangle(links: np.ndarray, planes: Sequence[str], R: int, T: int) -> float:
    total = 0.0
    for plane in planes:
        mu, nu = map("xyzt".index, plane)
        total += mean_trace(line(links, [mu] * R + [nu] * T + [mu + 4] * R + [nu + 4] * T)).real
    return total / len(planes)
