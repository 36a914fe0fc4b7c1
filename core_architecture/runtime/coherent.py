"""Coherent sinks make a measurement's sources one unit of work: each result depends on all of them."""

from collections.abc import Iterator, Mapping, Sequence

from .measurement import Measurement
from .positions import Site
from .samples import Sample


def whole_set(samples: Sequence[Sample], missing: Mapping[Sample, Sequence[int]]) -> dict[Sample, list[int]]:
    """All sources are pending if any is, each with every t_seq that one of them lacks."""
    t_seq = list(dict.fromkeys(t for lacking in missing.values() for t in lacking))
    return dict.fromkeys(samples, t_seq) if missing else {}


class SourceSet:
    """In a loop over its positions, whatever is added to a measurement goes to the present source."""

    def __init__(self, measurements: Sequence[Measurement], extent: int, t_boundary: int) -> None:
        self.sites = [sample.site for sample in measurements[0].pending]
        self._measurements, self._extent, self._t_boundary = measurements, extent, t_boundary
        self._sums = {(m.name, x0): m.zeros() for m in measurements for x0 in self.sites}

    def __iter__(self) -> Iterator[Site]:
        for x0 in self.sites:
            for m in self._measurements:
                m.resume(self._sums[m.name, x0])
            yield x0

    def sign(self, t: int) -> int:
        """What removes the boundary's sign from a baryon's sink at t, which is counted on past the last slice."""
        return self._t_boundary if t >= self._extent else 1
