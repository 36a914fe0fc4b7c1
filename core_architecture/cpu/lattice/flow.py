"""The gradient flow, dU/dt = [C U^dag] U, and the clover field strength: both come from sums of paths of links.

C_mu is the weighted sum of the action's staples, and [.] the traceless anti-Hermitian part. The kernels take eight
time slices at once. `smearing.flow` is the same step in plain NumPy, for the rehearsal's references.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core_architecture.cpu.lattice.compiled import compiled
from core_architecture.cpu.lattice.gauge import Gauge
from core_architecture.cpu.lattice.geometry import opposite
from core_architecture.cpu.lattice.matrices import (
    SITES,
    dagger,
    largest_norm2,
    load,
    plus,
    product,
    scaled,
    store,
    traceless,
    zeros,
)

_REACH = 2  # of a rectangle, in sites
_ROUNDING = 1e-16
_TAYLOR = 1 / np.cumprod([1.0, *range(1, 22)])
_PLACES_AT_ONCE = 16  # whose field strengths stay in the cache
_AXES = 2, 1, 0, 5  # of x, y, z and t in a block


class Paths(NamedTuple):
    """Several weighted sums of paths. In each, paths that begin alike stand together, and share those products."""

    steps: np.ndarray
    """[sum, path, step], padded."""
    lengths: np.ndarray
    shared: np.ndarray
    """How many first steps each has in common with the next."""
    weights: np.ndarray
    """By length."""
    are_staples: bool
    """Whether the sum mu ends at x + mu, and is closed by U_mu^dag."""

    @classmethod
    def of(cls, sums: Sequence[Sequence[list[int]]], weights: dict[int, float], are_staples: bool) -> "Paths":
        steps = np.full((len(sums), len(sums[0]), max(weights)), -1)
        for which, paths in enumerate(sums):
            for n, path in enumerate(sorted(paths)):
                steps[which, n, : len(path)] = path
        shared = np.zeros(steps.shape[:2], int)
        shared[:, :-1] = (steps[:, :-1] != steps[:, 1:]).argmax(axis=2)
        by_length = np.array([weights.get(length, 0) for length in range(max(weights) + 1)], float)
        return cls(steps, (steps >= 0).sum(axis=2), shared, by_length, are_staples)


def _staples(weight_by_length: dict[int, float]) -> Paths:
    sums: list[list[list[int]]] = [[], [], [], []]
    for mu, up in np.ndindex(4, 8):
        back, down = opposite(mu), opposite(up)
        staples = [up, mu, down], [up, up, mu, down, down], [up, mu, mu, down, back], [back, up, mu, mu, down]
        if up % 4 != mu:
            sums[mu] += [staple for staple in staples if len(staple) in weight_by_length]
    return Paths.of(sums, weight_by_length, are_staples=True)


def _leaves(mu: int, nu: int) -> list[list[int]]:
    turn = [mu, nu, opposite(mu), opposite(nu)]
    return [turn[start:] + turn[:start] for start in range(4)]


WILSON, SYMANZIK = _staples({3: 1}), _staples({3: 5 / 3, 5: -1 / 12})


def flow(gauge: Gauge, epsilon: float, action: Paths, steps: int = 1) -> Gauge:
    """Lüscher's third-order Runge-Kutta steps, in the form that keeps only the last generator."""
    block = _Block(gauge)
    generators = block.field(4, len(block.own))
    for new, old in ((1 / 4, 0.0), (8 / 9, -17 / 9), (3 / 4, -1.0)) * steps:
        block.exchange()
        block.add_loops(generators, block.own, old, new * epsilon, action)
        _rotate(block.links, block.own, generators, gauge.geometry.size[3])
    return block.gauge()


def strength_products(gauge: Gauge, planes: Sequence[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """-sum_x Tr[F_a F_b] and -sum_x Tr F_a Tr F_b for each two planes, where F is `gauge.clover`."""
    block = _Block(gauge)
    leaves = Paths.of([_leaves(*plane) for plane in planes], {4: 1 / 4}, are_staples=False)
    whole, of_traces = np.zeros((2, len(planes), len(planes)))
    block.exchange()
    strengths = block.field(len(planes), _PLACES_AT_ONCE)
    for start in range(0, len(block.own), _PLACES_AT_ONCE):
        places = block.own[start : start + _PLACES_AT_ONCE]
        block.add_loops(strengths, places, 0.0, 1.0, leaves)
        strengths[..., gauge.geometry.size[3] :] = 0
        entries = strengths[: len(places)].swapaxes(0, 1).copy()
        traces = entries[:, :, 1::8].sum(axis=2).reshape(len(planes), -1)  # the diagonal's imaginary parts
        entries = entries.reshape(len(planes), -1)
        whole += entries @ entries.T
        of_traces += traces @ traces.T
    return gauge.geometry.total(whole), gauge.geometry.total(of_traces)


class _Block:
    """A rank's links as [z, y, x, mu, 18, t], with margins in time and in each direction that is split."""

    def __init__(self, gauge: Gauge) -> None:
        self._geometry = geometry = gauge.geometry
        self._margins = [_REACH * (ranks > 1) for ranks in geometry.grid[:3]] + [_REACH]
        self._times = -(-geometry.size[3] // SITES) * SITES
        space = [geometry.size[mu] + 2 * self._margins[mu] for mu in (2, 1, 0)]
        x, y, z, t = (slice(margin, margin + side) for margin, side in zip(self._margins, geometry.size, strict=True))

        self._padded = zeros((*space, 4, 18, self._times + SITES), first=_REACH)
        self._inner = self._padded[z, y, x, :, :, t].transpose(3, 5, 0, 1, 2, 4)
        self.links = self._padded.reshape(-1, *self._padded.shape[3:])

        places = np.arange(len(self.links)).reshape(space)
        self.own = places[z, y, x].flatten()
        self._neighbours = np.repeat(places.reshape(-1, 1), 8, axis=1)
        for mu in range(3):
            self._neighbours[:, mu] = np.roll(places, -1, axis=_AXES[mu]).ravel()
            self._neighbours[:, opposite(mu)] = np.roll(places, 1, axis=_AXES[mu]).ravel()

        values = np.ascontiguousarray(gauge.links, np.complex128).view(float).reshape(4, -1, 18)
        _fill(self.links, self.own, values, geometry.even_odd_index.reshape(geometry.size[3], -1))

    def field(self, matrices: int, places: int) -> np.ndarray:
        return zeros((places, matrices, 18, self._times))

    def gauge(self) -> Gauge:
        links = np.ascontiguousarray(self._inner).view(complex).reshape(4, -1, 3, 3)
        return Gauge(self._geometry, links.take(self._geometry.lexicographic_index, axis=1))

    def add_loops(self, out: np.ndarray, places: np.ndarray, old: float, new: float, paths: Paths) -> None:
        """out = old out + new (the anti-Hermitian part of each sum of loops)"""
        partial = zeros((paths.steps.shape[2], 1, 18, SITES))
        _add_loops(out, old, new, self.links, places, self._neighbours, partial, paths)

    def exchange(self) -> None:
        for mu in range(4):
            if self._geometry.grid[mu] > 1:
                self._fill_margins(mu)

    def _fill_margins(self, mu: int) -> None:
        """With the margins of the other directions, so that the corners are filled too."""
        geometry = self._geometry
        along, side = np.moveaxis(self._padded, _AXES[mu], 0), geometry.size[mu]
        for direction, sent, received in ((mu, side, 0), (opposite(mu), _REACH, side + _REACH)):
            ahead, behind = geometry.rank_towards(direction), geometry.rank_towards(opposite(direction))
            face = along[sent : sent + _REACH].copy()
            geometry.comm.Sendrecv_replace(face, dest=ahead, source=behind)
            along[received : received + _REACH] = face


@compiled
def _wrap(links: np.ndarray, place: int, side: int) -> None:
    """The margins in time, if it is not split."""
    for mu in range(4):
        for entry in range(18):
            for t in range(_REACH):
                links[place, mu, entry, t] = links[place, mu, entry, side + t]
                links[place, mu, entry, side + _REACH + t] = links[place, mu, entry, _REACH + t]


@compiled
def _fill(links: np.ndarray, own: np.ndarray, values: np.ndarray, sites: np.ndarray) -> None:
    """From values[mu, site, 18], where sites[t, n] is that of the time t and the place own[n]."""
    for n in range(len(own)):
        for mu in range(4):
            for t in range(len(sites)):
                for entry in range(18):
                    links[own[n], mu, entry, _REACH + t] = values[mu, sites[t, n], entry]
        _wrap(links, own[n], len(sites))


@compiled
def _add_loops(
    out: np.ndarray,
    old: float,
    new: float,
    links: np.ndarray,
    own: np.ndarray,
    neighbours: np.ndarray,
    partial: np.ndarray,
    paths: Paths,
) -> None:
    """By Horner's rule, from each path's end. partial[k] is the sum so far of all that follows the first k steps."""
    steps, lengths, shared, weights, are_staples = paths
    for n in range(len(own)):
        for time in range(_REACH, _REACH + out.shape[3], SITES):
            for which in range(len(steps)):
                waiting = 0  # a bit for each partial sum
                for path in range(steps.shape[1]):
                    place, t = (neighbours[own[n], which], time + (which == 3)) if are_staples else (own[n], time)
                    length, stop = lengths[which, path], shared[which, path]
                    for k in range(length - 1, stop - 1, -1):
                        step = steps[which, path, k]
                        before, then = neighbours[place, step ^ 4], t - (step == 3) + (step == 7)
                        # Each case is whole, so that its link is read straight from memory.
                        if k == length - 1:
                            line = (
                                load(links, before, step, then) if step < 4 else dagger(load(links, place, step - 4, t))
                            )
                            if weights[length] != weights[-1]:  # the longest paths' is applied once, at the end
                                line = scaled(weights[length] / weights[-1], line)
                        elif step < 4:
                            line = product(load(links, before, step, then), line)
                        else:
                            line = product(dagger(load(links, place, step - 4, t)), line)
                        if waiting >> k & 1:
                            line = plus(line, 1.0, load(partial, k, 0, 0))
                        place, t = before, then
                    store(partial, stop, 0, 0, line)
                    waiting = waiting % (1 << stop) + (1 << stop)
                loops = load(partial, 0, 0, 0)
                if are_staples:
                    loops = product(loops, dagger(load(links, own[n], which, time)))
                kept = scaled(old, load(out, n, which, time - _REACH))
                store(out, n, which, time - _REACH, plus(kept, new * weights[-1] / 2, plus(loops, -1.0, dagger(loops))))


@compiled
def _rotate(links: np.ndarray, own: np.ndarray, generators: np.ndarray, side: int) -> None:
    """U = exp(Z) U, with Z the generator's traceless part, by a Taylor series that ends at rounding."""
    for n in range(len(own)):
        for mu in range(4):
            for time in range(0, generators.shape[3], SITES):
                z, link = traceless(load(generators, n, mu, time)), load(links, own[n], mu, time + _REACH)
                norm = np.sqrt(2 / 3 * largest_norm2(z))  # no eigenvalue of a traceless matrix is larger
                parts = int(norm) + 1 if norm < 1e3 else 1  # exp(Z) = exp(Z / parts)^parts
                order, next_term = 0, norm / parts
                while next_term > _ROUNDING and order < 20:
                    order += 1
                    next_term *= norm / parts / (order + 1)
                z = scaled(1 / parts, z)
                square = product(z, z)
                for _ in range(parts):  # by Horner's rule in Z^2, which halves the products
                    odd, top = product(z, link), order - order % 2
                    series = plus(scaled(_TAYLOR[top], link), _TAYLOR[top + 1], odd)
                    for k in range(top - 2, -1, -2):
                        series = plus(plus(product(square, series), _TAYLOR[k + 1], odd), _TAYLOR[k], link)
                    link = series
                store(links, own[n], mu, time + _REACH, link)
        _wrap(links, own[n], side)
