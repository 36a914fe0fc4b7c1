"""The tiny job's paths and loops. A length of 1 hides the rule for a longer one, and half a side has no sign."""

import itertools
from collections.abc import Iterator

from core_architecture.plan.fields import MAX_PATH, path_steps, path_text
from core_architecture.plan.shape import Site

Legs = list[tuple[int, int]]  # (direction, length)

_SHAPES = 12


def length_pairs(dims: Site) -> Iterator[tuple[int, int]]:
    """Ever longer pairs. In each direction one of the two is past 1 and has a sign."""
    for longer in itertools.count(3):
        for shorter in range(2, longer):
            if all(2 * shorter % side or 2 * longer % side for side in dims):
                yield shorter, longer


def short_paths(paths: list[str], dims: Site, stretch: int) -> list[str]:
    """The first two, the last, and the last of each shape. `stretch` lengthens them, to tell two lists apart."""
    shapes = {tuple(step for step, _ in _legs(path)): path for path in paths}
    wanted = {*paths[:2], paths[-1], *list(shapes.values())[:_SHAPES]}
    chosen = [_legs(path) for path in paths if path in wanted]
    length = _leg_lengths(list(itertools.chain(*chosen)), dims, stretch)
    short = []
    for legs in chosen:
        real = _steps(legs)
        tiny = _steps([(step, length[n]) for step, n in legs])
        # With no links in Coulomb gauge, a path that returns to its time slice must still do so.
        opened = real.count(3) == real.count(7) and tiny.count(3) != tiny.count(7)
        short.append(path_text(real if opened or len(tiny) > MAX_PATH else tiny))
    return list(dict.fromkeys(short))


def _leg_lengths(legs: Legs, dims: Site, stretch: int) -> dict[int, int]:
    """Unequal lengths stay unequal and in order, and a gap between them stays a gap."""
    length, real, tiny = {}, 0, stretch
    for n in sorted({n for _, n in legs}):
        sides = {dims[step % 4] for step, links in legs if links == n}
        tiny += min(n - real, 2)
        while any(2 * tiny % side == 0 for side in sides):
            tiny += 1
        length[n], real = tiny, n
    return length


def _legs(path: str) -> Legs:
    return [(step, len(list(run))) for step, run in itertools.groupby(path_steps(path))]


def _steps(legs: Legs) -> tuple[int, ...]:
    return tuple(itertools.chain.from_iterable([step] * n for step, n in legs))
