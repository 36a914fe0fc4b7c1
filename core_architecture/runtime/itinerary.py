"""The order in which pairs of momenta (p, p') are measured, so that few solutions are kept and none is solved twice."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

FourMomentum = tuple[float, ...]
Pair = tuple[FourMomentum, FourMomentum]
MOST_KEPT = 3  # enough for stars, chains and triangles of pairs. A denser web has some momenta solved again


class Stop(NamedTuple):
    pair: Pair
    kept: list[FourMomentum]
    """The momenta whose solutions are kept for later pairs."""


def pairs_of(parameters: dict[str, Any]) -> list[Pair]:
    """Those of one measurement of job.json. A propagator has p' = p."""
    incoming = parameters["incoming"]
    return [(tuple(p), tuple(out)) for p, out in zip(incoming, parameters.get("outgoing", incoming), strict=True)]


def itinerary(pairs: Sequence[Pair]) -> list[Stop]:
    """Each pair once. The next is one that needs the fewest solves, and then one that soonest frees a solution."""
    waiting = dict.fromkeys(pairs)
    waiting_at: dict[FourMomentum, dict[Pair, None]] = defaultdict(dict)
    for pair in waiting:
        for p in pair:
            waiting_at[p][pair] = None

    stops: list[Stop] = []
    kept: list[FourMomentum] = []
    while waiting:
        solved = [(p, out) for p in kept for out in kept if (p, out) in waiting]
        nearly_done = min(kept, key=lambda p: len(waiting_at[p]), default=None)
        pair = next(iter(solved or (waiting_at[nearly_done] if nearly_done else waiting)))
        del waiting[pair]
        for p in set(pair):
            del waiting_at[p][pair]
        kept = [p for p in dict.fromkeys([*pair, *kept]) if waiting_at[p]][:MOST_KEPT]
        stops.append(Stop(pair, kept))
    return stops
