"""What the symmetries of the lattice say about a correlator, found by applying them to random propagators.

The ensemble is invariant under the cubic group with parity, S -> R S R^dag, and under charge conjugation,
S -> C g5 conj(S) (C g5)^dag. So a mean vanishes if the correlator's average over those of them that keep its
momenta, paths and boosts does. Turning the sink alone, S -> R S, shows its spins and parities by their characters.
"""

import itertools
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from core_architecture.plan.correlator import Correlator, Momentum
from core_architecture.plan.fields import Boost, path_steps
from core_architecture.plan.gamma import CHARGE_CONJUGATION, G5, G_MU, GT, ONE
from core_architecture.plan.shape import Site
from core_architecture.wick.expansion import Channel, two_point
from core_architecture.wick.probes import evaluate
from core_architecture.wick.terms import Propagator, random_value

SYMMETRIES = 96  # the cubic group with parity, without and with charge conjugation
_ZERO = 1e-9


class Group(NamedTuple):
    spinor: np.ndarray
    """[96, 4, 4]: the 48 rotations of spinors, the identity first, and then the same with parity."""
    vector: np.ndarray
    """[96, 3, 3]"""


@cache
def cubic_group() -> Group:
    quarter_turns = [(ONE + G_MU[i] @ G_MU[j]) / np.sqrt(2) for i, j in ((0, 1), (1, 2))]
    rotations, seen = [ONE], {_key(ONE)}
    for rotation in rotations:
        for product in (turn @ rotation for turn in quarter_turns):
            if _key(product) not in seen:
                seen.add(_key(product))
                rotations.append(product)
    spinor = np.array(rotations + [GT @ rotation for rotation in rotations])
    spatial = np.array(G_MU[:3])
    turned = spinor[:, None] @ spatial @ spinor.conj().swapaxes(1, 2)[:, None]
    return Group(spinor, np.rint(np.einsum("jab,giba->gji", spatial, turned).real / 4))


@cache
def _symmetries() -> Group:
    """One of each R and -R, which act alike on a propagator's two ends."""
    group = cubic_group()
    _, firsts = np.unique(group.vector.astype(int), axis=0, return_index=True)
    return Group(group.spinor[firsts], group.vector[firsts])


def _key(matrix: np.ndarray) -> tuple[complex, ...]:
    return tuple(matrix.round(6).ravel().tolist())


def vanishing_rows(
    m: Correlator, dims: Site, values: list[np.ndarray], transfers: list[Momentum]
) -> tuple[list[int], bool]:
    """The rows whose mean vanishes for some of the momenta and paths, and whether they do for all of them."""
    boosts: list[Boost] = list(filter(any, m.twists.values()))  # a twist breaks the same symmetries
    for smearing in m.smearings:
        boosts += filter(any, [smearing.boost, *smearing.boosts.values()])
    for moving in m.wall_momenta.values():
        boosts += moving.values()
    vector = _symmetries().vector
    common = _keeping(boosts) & (abs(vector) @ dims[:3] == dims[:3]).all(axis=1)
    lists: list[list[list[Any]]] = [
        [[p] for p in m.momenta],
        [[q] for q in transfers] or [[]],
        [[np.eye(4)[mu % 4, :3] for mu in set(path_steps(path))] for path in m.line.paths] if m.line else [[]],
    ]
    distinct = [np.unique([_keeping(vectors) for vectors in choices], axis=0) for choices in lists]
    groups = np.unique([common & p & q & path for p, q, path in itertools.product(*distinct)], axis=0)
    groups = np.hstack([groups, groups & (not boosts)])  # charge conjugation reverses a boost

    zero = abs(np.array(values) @ groups.T) < _ZERO * np.abs(values).max(axis=1, keepdims=True)
    rows = np.flatnonzero(zero.any(axis=1))
    return rows.tolist(), bool(zero[rows].all())


def _keeping(vectors: Iterable[object]) -> np.ndarray:
    kept = np.array(list(vectors), float).reshape(-1, 3).T
    return (_symmetries().vector @ kept == kept).all(axis=(1, 2))


@lru_cache(maxsize=256)
def orbit(identity: object) -> np.ndarray:
    """A random propagator under the group, and then under the group with charge conjugation."""
    S, R, C = random_value(identity)[0], _symmetries().spinor, CHARGE_CONJUGATION @ G5
    images = [(R, S), (R @ C, S.conj())]
    return np.concatenate([np.einsum("gab,bcij,gdc->gadij", M, field, M.conj(), optimize=True) for M, field in images])


def spins_and_parities(channel: Channel) -> tuple[list[str], int]:
    """The spins that the sink carries behind its projector, and how many parities."""
    R = cubic_group().spinor
    turned: Callable[[Propagator], np.ndarray] = cache(lambda S: np.einsum("gab,bcij->gacij", R, random_value(S)[0]))
    if not (expression := two_point(channel)):
        return [], 0
    rotated, reflected = evaluate(expression, turned).reshape(2, -1)
    floor = _ZERO * max(abs(rotated).max(), 1e-3)
    c = np.trace(R[: len(rotated)], axis1=1, axis2=2).real / 4  # the cosine of half the angle
    characters = {"0": c**0, "1/2": 2 * c, "1": 4 * c**2 - 1, "3/2": 8 * c**3 - 4 * c}
    shares = {spin: chi[0] * (chi * rotated).mean() for spin, chi in characters.items()}
    shares["2 or more"] = rotated[0] - sum(shares.values())
    parities = sum(bool(abs(rotated + sign * reflected).max() > floor) for sign in (1, -1))
    return [spin for spin, share in shares.items() if abs(share) > floor], parities
