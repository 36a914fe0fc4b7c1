"""The tiny job's value for each value of a plan."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from core_architecture.plan.brackets import total_momenta, with_momenta
from core_architecture.plan.correlator import AT_REST, Momentum
from core_architecture.plan.ends import Placement, Sink
from core_architecture.plan.fields import GaugeFixing, Smearing, WilsonLine
from core_architecture.plan.gluons import Flowed
from core_architecture.plan.laplacian import Vectors
from core_architecture.plan.plane_waves import FourMomentum
from core_architecture.plan.shape import Site
from core_architecture.plan.walls import minus
from core_architecture.verify import vectors
from core_architecture.verify.lengths import length_pairs, short_paths

T = TypeVar("T")

_THETA = 1e-22  # links then lie within 1e-11 of the maximum, by any algorithm
# From the first source, 1 is the last slice before the time boundary and 2 the first behind it. 4 has no sign.
_T_SEQ = [[late, 1] for late in (2, 3, 5, 6, 7)] + [[1, late] for late in (3, 5, 6, 7)]
_TIMES = [[late, 1, 2] for late in (5, 3, 6, 7)] + [[2, late, 1] for late in (5, 3, 6, 7)]
_THIRD_TIME = 3
_STRETCHES = range(16)


class Scale:
    """Values of one sort that are equal in the plan stay equal, since the code may share their work.

    Others stay apart while the lattice has room, and most lists then overlap, as the runtime must handle that too.
    """

    def __init__(self, real: Site, dims: Site, dirichlet: bool = False) -> None:
        self.real, self.dims, self._dirichlet = real, dims, dirichlet
        self.most_sites = 2
        self._given: dict[str, dict[Hashable, Any]] = defaultdict(dict)

    def source(self, real: Placement) -> Placement:
        sites = self.sites(real.sites(self.real), real.shift_seed)
        seed = None
        if real.shift_seed is not None:
            seed, sites = vectors.before_shift(sites, self.dims)
        if not real.local:
            sites = [(0, 0, 0, site[3]) for site in sites]
        update = {"positions": sites, "shift_seed": seed, "smearing": self.smearing(real.smearing)}
        return real.model_copy(update=update)

    def sink(self, real: Sink) -> Sink:
        return real.model_copy(update={"smearing": self.smearing(real.smearing)})

    def sites(self, real: list[Site], shift_seed: int | None = None) -> list[Site]:
        """As they lie after any shift."""
        pair = self._own("sites", (*real, shift_seed), vectors.source_pairs(self.dims))
        if self._dirichlet:  # early, so that lines have room before the boundary cuts them
            return [(x, y, z, 1) for x, y, z, _ in pair[: len(real)]]
        return [*pair, (*pair[0][:3], _THIRD_TIME)][: min(len(real), self.most_sites)]

    def momenta(self, real: list[Momentum]) -> list[Momentum]:
        if real == [AT_REST]:
            return real
        moving = self._own("momenta", ("p", *real), vectors.momentum_pairs(self.dims))
        return [AT_REST, *moving] if AT_REST in real else list(moving)

    def operators(self, real: list[str]) -> list[str]:
        """With the tiny lattice's momenta in their brackets."""
        return [with_momenta(text, self._linear) for text in real]

    def momenta_of(self, operators: list[str], real: list[Momentum]) -> list[Momentum]:
        """With brackets there is only their total."""
        return list(map(self._linear, total_momenta(operators))) or self.momenta(real)

    def _linear(self, p: Momentum) -> Momentum:
        """Sums stay sums and opposites opposite, since the code may count on both."""
        x, y, z = (p @ vectors.momentum_basis(self.dims)).tolist()
        return x, y, z

    def eigenvectors(self, real: Vectors) -> Vectors:
        """Three are the fewest that hold a baryon. Smoother links would leave too little overlap at any momentum."""
        links = real.links
        if links:
            links = links.model_copy(update={"steps": self._own("link_steps", links.steps, (2, 1, 3))})
        return Vectors(count=self._own("vectors", real.count, (3, 4)), links=links)

    def transfers(self, real: list[Momentum]) -> list[Momentum]:
        """Never a list of sink momenta. The source's phase holds p - q, and q = 0 leaves all of p in it."""
        if real == [AT_REST]:
            return real
        return [AT_REST, *self._own("momenta", ("q", *real), vectors.momentum_pairs(self.dims))]

    def separations(self, real: list[Momentum] | None) -> list[Momentum] | None:
        if not real or real == [AT_REST]:
            return real
        apart = self._own("separations", tuple(real), vectors.momentum_pairs(self.dims))
        return [AT_REST, *apart] if AT_REST in real else list(apart)

    def quark_momenta(self, real: dict[Any, Momentum] | None) -> dict[Any, Momentum] | None:
        return real and {carrier: self._quark_momentum(k) for carrier, k in real.items()}

    def _quark_momentum(self, real: Momentum) -> Momentum:
        """Opposite ones stay opposite, since a quark and an antiquark then share a solve."""
        if real == AT_REST:
            return real
        if real < AT_REST:
            return minus(AT_REST, self._quark_momentum(minus(AT_REST, real)))
        return self._own("quark momenta", real, vectors.wall_momenta(self.dims))

    def four_momenta(self, real: list[FourMomentum]) -> list[FourMomentum]:
        """Two, one with a whole nt. Successive lists have opposite orders, so each component is transferred."""
        pairs = ((_with_time(p, 2.5), _with_time(q, -3.0)) for p, q in vectors.momentum_pairs(self.dims))
        return list(self._own("four_momenta", tuple(real), (one for pair in pairs for one in (pair, pair[::-1]))))

    def t_seq(self, real: list[int]) -> list[int]:
        return list(self._own("t_seq", tuple(real), _T_SEQ))

    def times(self, real: list[int] | None) -> list[int] | None:
        return real and list(self._own("times", tuple(real), _TIMES))

    def mark(self, tolerance: float) -> float:
        """The factor that stands for a loose solve's error."""
        return self._own("mark", tolerance, (1 + 0.2 / n for n in itertools.count(1)))

    def interlace(self, real: int | None) -> int | None:
        """3 parts the slices unevenly, and so unlike any blocks."""
        return real and self._own("interlace", real, (3, 5, 2))

    def lengths(self, real: list[int]) -> list[int]:
        """Of a loop's side. They rise only if the plan's do."""
        if real == [0]:
            return real
        pair = self._own("lengths", tuple(real), length_pairs(self.dims))
        return sorted([0, *pair] if 0 in real else pair, reverse=real != sorted(real))

    def flow_steps(self, real: list[int]) -> list[int]:
        if real == [0]:
            return real
        pair = self._own("flow_steps", tuple(real), length_pairs(self.dims))
        return sorted([0, *pair] if 0 in real else pair, reverse=real != sorted(real))

    def flowed(self, real: Flowed | None) -> Flowed | None:
        return real and real.model_copy(update={"steps": self._own("flowed", real.steps, itertools.count(2))})

    def line(self, real: WilsonLine | None) -> WilsonLine | None:
        return real and real.model_copy(update={"paths": self.paths(real.paths)})

    def paths(self, real: list[str]) -> list[str]:
        choices = (short_paths(real, self.dims, stretch) for stretch in _STRETCHES)
        return list(self._own("paths", tuple(real), choices))

    def smearing(self, real: Smearing | None) -> Smearing | None:
        """Narrow, since a wide one would fill the lattice and leave no signal at any momentum but zero."""
        if real is None:
            return None
        widths = (1.6 - 0.4 / n for n in itertools.count(1))  # stable in 4 steps: width^2 < 2 steps / 3
        width = self._own("width", real.width, widths)
        steps = self._own("steps", real.steps, itertools.count(4))
        return real.model_copy(update={"width": width, "steps": steps})

    def gauge_fixing(self, real: GaugeFixing | None) -> GaugeFixing | None:
        return real and real.model_copy(update={"tolerance": _THETA, "max_steps": 5000})

    def _own(self, sort: str, real: Hashable, choices: Iterable[T]) -> T:
        """The first choice that no other value of this sort has taken. If none is left, they are given out again."""
        given = self._given[sort]
        if real not in given:
            taken = []
            for choice in choices:
                if choice not in given.values():
                    break
                taken.append(choice)
            else:
                choice = taken[len(given) % len(taken)]
            given[real] = choice
        return given[real]


def _with_time(p: Momentum, nt: float) -> FourMomentum:
    """In floats, as the result files label it."""
    return float(p[0]), float(p[1]), float(p[2]), nt
