"""The tiny lattice's sides, sources and momenta, on which a wrong component changes a number.

A component counts modulo its side L. So it must differ there from zero, from its negative and from the other
components. The source also enters through exp(2 pi i sum_mu p_mu x0_mu / L_mu), where a wrong x0 can cancel in the sum.
On two sides of 4 no single momentum prevents that, and a second one costs less than a larger lattice.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from core_architecture.plan.correlator import Momentum
from core_architecture.plan.fields import Boost
from core_architecture.plan.shape import Site
from core_architecture.runtime.positions import shift
from core_architecture.verify.field import ROTATED, ROUGH

_EXTENT = 8
_FIRST_TIME, _SECOND_TIME = 6, 2  # even, since a coordinate on a side of 4 is odd; one for each rank
_SOURCE_LISTS = 4


def tiny_dims(real: Site, grid: Sequence[int], boosts: Sequence[Boost]) -> Site:
    """The smallest with unequal sides, among them all that are unequal on the real lattice.

    A boost is part of the code and can't be scaled, so the sides must tell its values apart.
    """

    def choices(mu: int) -> list[int]:
        values = [0, *(k[mu] for k in boosts), *(-k[mu] for k in boosts)]
        sides = (side for side in itertools.count(4, 4 if grid[mu] > 1 else 2) if side != _EXTENT)
        return list(itertools.islice((side for side in sides if _stay_apart(values, side)), 4))

    def fits(sides: tuple[int, ...]) -> bool:
        for mu, nu in itertools.combinations(range(3), 2):
            if sides[mu] == sides[nu] and real[mu] != real[nu]:
                return False
            if not all(_stay_apart([k[mu], k[nu]], math.lcm(sides[mu], sides[nu])) for k in boosts):
                return False
        return len(set(sides)) > 1 and any(side % 4 == 0 for side in sides)

    by_volume = sorted(filter(fits, itertools.product(*map(choices, range(3)))), key=math.prod)
    lattices = ((x, y, z, _EXTENT) for x, y, z in by_volume)
    return next(dims for dims in lattices if any(momentum_pairs(dims)))


@cache
def source_pairs(dims: Site) -> list[tuple[Site, Site]]:
    """A first and a second source, for each of a few lists."""
    pairs, seconds = [], _sites(dims, _SECOND_TIME)
    for first in _sites(dims, _FIRST_TIME):
        second = max(
            seconds, key=lambda site: np.count_nonzero(np.subtract(site, first)[:2])
        )  # the first with new x, y
        pairs.append((first, second))
    return pairs


def momentum_pairs(dims: Site) -> Iterator[tuple[Momentum, Momentum]]:
    """The first shows each of its own components. The two phases together show each wrong source. Slow ones lead."""
    sides = np.array(dims[:3])
    period = math.lcm(*dims[:3])
    errors = np.unique(np.array(list(_source_errors(dims)))[:, :3] % sides, axis=0)[1:]
    components = [range(1 - n, n + 1) for n in np.minimum(sides // 2, 6)]
    momenta = np.array(list(itertools.product(*components)))
    angles = momenta * (period // sides)
    order = np.argsort((angles**2).sum(axis=1), kind="stable")[1:]
    momenta, angles = momenta[order], angles[order]
    blind = angles @ errors.T % period == 0
    negative = momenta < 0

    for n, first in enumerate(momenta):
        if _shows_components(first.tolist(), dims):
            fits = ~blind[:, blind[n]].any(axis=1)
            fits &= (negative | negative[n]).all(axis=1)  # or an absolute value would hide
            fits &= ((momenta - first) % sides).all(axis=1)  # or a component of p could stand for that of q
            for second in momenta[fits]:
                yield tuple(first.tolist()), tuple(second.tolist())


@cache
def wall_momenta(dims: Site) -> list[Momentum]:
    """No two are equal or opposite, and each component has a sign. Those that tell their components apart lead."""
    x, y, z = ([n for n in range(-side, side) if 0 < 2 * abs(n) < side] for side in dims[:3])
    momenta = [k for k in itertools.product(x, y, z) if k[0] > 0]
    return sorted(momenta, key=lambda k: (not _shows_components(k, dims), np.dot(k, k)))


@cache
def momentum_basis(dims: Site) -> np.ndarray:
    """What stands for a unit of momentum along x, y and z, as rows. They are independent, also modulo the sides."""
    sides = np.array(dims[:3])
    steps = np.array(list(itertools.product((-1, 0, 1), repeat=3)))
    slow = sorted(itertools.product((1, -1, 2, -2), repeat=3), key=lambda p: sum((p / sides) ** 2))
    signed = [p for p in slow if (2 * np.array(p) % sides).all()]
    along_z = next((p for p in signed if _shows_components(p, dims)), signed[0])
    bases = (np.array([*others, along_z]) for others in itertools.combinations(slow, 2))
    independent = (basis for basis in bases if round(np.linalg.det(basis)))
    return max(independent, key=lambda basis: len(set((steps @ basis % sides @ [1, 100, 10_000]).tolist())))


def before_shift(sites: list[Site], dims: Site) -> tuple[int, list[Site]]:
    """A `shift_seed`, and the positions that it moves to `sites` on both the rough and the rotated field."""
    seed = _shift_seed(sites[0], dims)
    positions = np.subtract(sites, shift(seed, ROUGH, dims)) % dims
    return seed, [tuple(position) for position in positions.tolist()]


@cache
def _shift_seed(first: Site, dims: Site) -> int:
    def fits(seed: int) -> bool:
        offset = shift(seed, ROUGH, dims)
        moves = all(2 * dx % side and dx != x for x, dx, side in zip(first, offset, dims, strict=True))
        return moves and offset == shift(seed, ROTATED, dims)

    return next(filter(fits, itertools.count()))


def _stay_apart(values: Sequence[float], side: int) -> bool:
    millionths = {round(1e6 * value) for value in values}
    return len({n % (side * 10**6) for n in millionths}) == len(millionths)


def _shows_components(vector: Sequence[int], dims: Site) -> bool:
    for mu, side in enumerate(dims[: len(vector)]):
        mistakes = [0, -vector[mu], *vector[:mu], *vector[mu + 1 :]]
        if any((vector[mu] - mistake) % side == 0 for mistake in mistakes):
            return False
    return True


def _sites(dims: Site, t: int) -> list[Site]:
    """The few nearest the origin, which leave the fewest errors for the momenta to show."""
    sites = ((x, y, z, t) for x, y, z in itertools.product(*map(range, dims[:3])))
    return sorted((site for site in sites if _shows_components(site, dims)), key=sum)[:_SOURCE_LISTS]


def _source_errors(dims: Site) -> Iterator[np.ndarray]:
    """x0 less what may stand for it: any components dropped or negated, another order, or the other source."""
    for first, second in source_pairs(dims):
        yield np.subtract(first, second)
        for site in np.array([first, second]):
            yield from site - site * np.array(list(itertools.product((1, 0, -1), repeat=4)))
            yield from site - np.array(list(itertools.permutations(site)))
            for mu, nu in itertools.permutations(range(4), 2):
                yield (site[mu] - site[nu]) * np.eye(4, dtype=int)[mu]
