"""The parts eta_d into which a hit of volume noise is cut, and its probing vectors. Each costs one column."""

import itertools
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

BATCH = 12  # columns that travel together, as one LatticePropagator


class Part(NamedTuple):
    """Where the noise is not zero."""

    times: tuple[int, ...]
    parity: int | None
    spin: slice
    colour: slice


def parts_of(dilution: Collection[str], interlace: int | None, times: Sequence[int]) -> list[Part]:
    """`times` are the slices that hold noise."""
    classes: dict[int, list[int]] = {}
    for t in times:
        classes.setdefault(t if "time" in dilution else t % (interlace or 1), []).append(t)
    parities: Sequence[int | None] = (0, 1) if "even-odd" in dilution else (None,)
    spins = [slice(n, n + 1) for n in range(4)] if "spin" in dilution else [slice(None)]
    colours = [slice(n, n + 1) for n in range(3)] if "colour" in dilution else [slice(None)]
    return list(itertools.starmap(Part, itertools.product(map(tuple, classes.values()), parities, spins, colours)))


def hadamard(probe: int, sites: Any) -> Any:
    """The signs of a vector of hierarchical probing, on sites [(x, y, z, t), ...]."""
    turns = 0 * sites[0]
    for bit in range(probe.bit_length()):
        if probe >> bit & 1:
            x, y, z, t = sites // 2 ** (bit // 4)
            turns += (x + y + z + t, x + y, x + z, x)[bit % 4]
    return 1 - 2 * (turns % 2)
