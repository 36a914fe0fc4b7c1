"""The 96 symmetries of a cubic box with spin, as matrices S on Dirac spinors:  S g_i S^-1 = sum_j R_ji g_j."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from core_architecture.plan.gamma import G_MU, GT, ONE
from core_architecture.plan.operators import Momentum

_PLANES = np.array([G_MU[1] @ G_MU[2], G_MU[2] @ G_MU[0], G_MU[0] @ G_MU[1]])


class Turn(NamedTuple):
    """By 2 pi / order about the axis, counterclockwise. With the inversion, half a turn is a mirror."""

    axis: Momentum
    order: int
    inverted: bool = False

    @property
    def direction(self) -> np.ndarray:
        return np.array(self.axis) / np.linalg.norm(self.axis)

    @property
    def spinor(self) -> np.ndarray:
        half = np.pi / self.order
        rotation = np.cos(half) * ONE - np.sin(half) * np.tensordot(self.direction, _PLANES, 1)
        return GT @ rotation if self.inverted else rotation


CUBIC = (Turn((0, 0, 1), 4), Turn((0, 1, 0), 4), Turn((0, 0, 1), 1, inverted=True))
"""The last is the inversion, after a full turn."""


@cache
def words(generators: tuple[Turn, ...]) -> dict[bytes, tuple[int, ...]]:
    """Each element that they generate, with a shortest product that gives it."""
    spinors = [turn.spinor for turn in generators]
    found: dict[bytes, tuple[int, ...]] = {_key(ONE): ()}
    queue = [ONE]
    for element in queue:
        for n, spinor in enumerate(spinors):
            product = element @ spinor
            if _key(product) not in found:
                found[_key(product)] = (*found[_key(element)], n)
                queue.append(product)
    return found


def generated(generators: tuple[Turn, ...], images: Sequence[np.ndarray]) -> np.ndarray:
    """[element, row, column] of the representation in which the generators have these matrices."""
    known: dict[tuple[int, ...], np.ndarray] = {(): np.eye(len(images[0]), dtype=complex)}
    for word in list(words(generators).values())[1:]:
        known[word] = known[word[:-1]] @ images[word[-1]]
    return np.array(list(known.values()))


def elements(generators: tuple[Turn, ...]) -> list[int]:
    """Their places in `spinors` and `rotations`."""
    places = {key: n for n, key in enumerate(words(CUBIC))}
    return [places[key] for key in words(generators)]


@cache
def spinors() -> np.ndarray:
    return generated(CUBIC, [turn.spinor for turn in CUBIC])


@cache
def rotations() -> np.ndarray:
    return np.array(list(map(rotation_of, spinors())))


def rotation_of(spinor: np.ndarray) -> np.ndarray:
    gammas = np.array(G_MU[:3])
    traces = np.einsum("jab,iba->ji", gammas, spinor @ gammas @ spinor.conj().T)
    return np.rint(traces.real / 4).astype(int)


@cache
def turned(p: Momentum, g: int) -> Momentum:
    x, y, z = (rotations()[g] @ p).tolist()
    return x, y, z


def reference_frame(total: Momentum) -> Momentum:
    x, y, z = sorted(map(abs, total))
    return x, y, z


@cache
def frames(reference: Momentum) -> dict[Momentum, int]:
    """Each equivalent total momentum, with an element that leads to it: a rotation, if there is one."""
    found: dict[Momentum, int] = {}
    for g in np.argsort(np.linalg.det(rotations()) < 0, kind="stable").tolist():
        found.setdefault(turned(reference, g), g)
    return found


def _key(spinor: np.ndarray) -> bytes:
    return np.rint(1000 * np.array([spinor.real, spinor.imag])).astype(int).tobytes()
