"""A current as a matrix M on the lattice, sum_y J(y) = abar M b, so that a line through it is S M S.

Weighted sums over currents, transfers, displacements and tau are one such matrix, and so cost one solve.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from core_architecture.plan.fields import LinkSmearing, WilsonLine, path_steps
from core_architecture.plan.gamma import G_MU, ONE
from core_architecture.plan.kinds.feynman_hellmann import FeynmanHellmann
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Bilinear
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import Twist
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.derivatives import Derivatives, legs
from core_architecture.verify.reference.lattice import ahead, backwards, dagger, in_dirac_basis, spin_times, waves

Weights = Mapping[str, np.ndarray]
Form = tuple[int | None, Derivatives, Derivatives]  # a bilinear's `conserved`, `backward` and `forward`


class Hop(NamedTuple):
    """abar(y + left) spin colour(y) b(y + right)"""

    left: Sequence[int]
    spin: np.ndarray
    colour: np.ndarray
    right: Sequence[int]


class Linked(Protocol):
    """A measurement that says which links stand in its bilinears."""

    @property
    def line(self) -> WilsonLine | None: ...

    @property
    def derivative_links(self) -> LinkSmearing | None: ...

    def twist(self, flavour: str) -> Twist: ...


class Insertion:
    """The sum over y of profile(y) J(y), for a profile [t, z, y, x]. J is the sum of the operators with the weights
    of the axis `current`, and of the line's paths with those of `displacement`."""

    def __init__(
        self, m: Linked, field: Background, operators: Sequence[str], weights: Weights, profile: np.ndarray, i: int = 0
    ) -> None:
        self._m, self._field, self._weights = m, field, weights
        self._profile = profile[..., None, None]
        self._spins: dict[tuple[str, str], dict[Form, np.ndarray]] = defaultdict(dict)
        for weight, text in zip(weights["current"], operators, strict=True):
            for term in parse_operator(text, i).terms if weight else ():
                (bilinear,) = term.factors
                assert isinstance(bilinear, Bilinear)
                spins = self._spins[bilinear.antiquark, bilinear.quark]
                form = bilinear.conserved, bilinear.backward, bilinear.forward
                spins[form] = spins.get(form, 0) + weight * term.coefficient * bilinear.spin

    @property
    def flavours(self) -> tuple[tuple[str, str], ...]:
        """Each (a, b)."""
        return tuple(self._spins)

    def apply(self, a: str, b: str, quarks: np.ndarray, transposed: bool) -> np.ndarray:
        """M, or its transpose, on quarks [t, z, y, x, colour, (spin, column)] in the Dirac basis."""
        total = np.zeros_like(quarks)
        for left, spin, colour, right in self._hops(a, b):
            spin, colour = in_dirac_basis(spin), self._profile * colour
            if transposed:
                left, spin, colour, right = right, spin.T, colour.swapaxes(-1, -2), left
            total += ahead(spin_times(spin, colour @ ahead(quarks, right)), backwards(left))
        return total

    def _hops(self, a: str, b: str) -> Iterator[Hop]:
        line, twist = self._m.line, self._m.twist(b)
        for (mu, backward, forward), spin in self._spins[a, b].items():
            if backward or forward:
                yield from self._derivative_hops(backward, spin, forward, twist)
            elif mu is not None:
                links = self._field.action_links(twist)[mu] * (1 if mu == 3 else self._field.ensemble.spatial_hopping)
                yield Hop([mu], spin @ (ONE + G_MU[mu]) / 2, dagger(links), [])
                yield Hop([], spin @ (G_MU[mu] - ONE) / 2, links, [mu])
            elif line:
                for weight, steps in zip(self._weights["displacement"], map(path_steps, line.paths), strict=True):
                    if weight:
                        yield Hop([], weight * spin, self._field.wilson_line(line, steps, twist), steps)
            else:
                yield Hop([], spin, np.eye(3), [])

    def _derivative_hops(
        self, backward: Derivatives, spin: np.ndarray, forward: Derivatives, twist: Twist
    ) -> Iterator[Hop]:
        links = self._field.signed_links(self._m.derivative_links, twist)
        for (left, to_antiquark), (right, to_quark) in itertools.product(legs(links, backward), legs(links, forward)):
            yield Hop(left, spin, dagger(to_antiquark) @ to_quark, right)


class Current(Insertion):
    """Of a correlator, with weights for `q` and `tau` too."""

    def __init__(self, m: ThreePoint | FeynmanHellmann, field: Background, x0: Site, i: int, weights: Weights) -> None:
        in_space = np.tensordot(weights["q"], waves(m.transfers, x0, field.ensemble.dims), 1)
        profile = np.multiply.outer(np.roll(weights["tau"], x0[3]), in_space)
        super().__init__(m, field, m.currents, weights, profile, i)
