"""A current as a matrix M on the lattice, sum_y J(y) = abar M b, so that a line through it is S M S.

Weighted sums over currents, transfers, displacements and tau are one such matrix, and so cost one solve.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core_architecture.plan.fields import path_steps
from core_architecture.plan.gamma import G_MU, ONE
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Bilinear
from core_architecture.plan.shape import Site
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.lattice import ahead, backwards, dagger, in_dirac_basis, spin_times, waves


class Hop(NamedTuple):
    """abar(y + left) spin colour(y) b(y + right)"""

    left: Sequence[int]
    spin: np.ndarray
    colour: np.ndarray
    right: Sequence[int]


class Current:
    def __init__(self, m: ThreePoint, field: Background, x0: Site, i: int, weights: Mapping[str, np.ndarray]) -> None:
        self._m, self._field, self._weights = m, field, weights
        in_space = np.tensordot(weights["q"], waves(m.transfers, x0, field.ensemble.dims), 1)
        self._profile = np.multiply.outer(np.roll(weights["tau"], x0[3]), in_space)[..., None, None]
        self._spins: dict[tuple[str, str], dict[int | None, np.ndarray]] = defaultdict(dict)
        for weight, text in zip(weights["current"], m.currents, strict=True):
            for term in parse_operator(text, i).terms if weight else ():
                (bilinear,) = term.factors
                assert isinstance(bilinear, Bilinear)
                spins = self._spins[bilinear.antiquark, bilinear.quark]
                spins[bilinear.conserved] = spins.get(bilinear.conserved, 0) + weight * term.coefficient * bilinear.spin

    @property
    def flavours(self) -> tuple[tuple[str, str], ...]:
        """Each (a, b)."""
        return tuple(self._spins)

    def apply(self, a: str, b: str, quarks: np.ndarray, transposed: bool) -> np.ndarray:
        total = np.zeros_like(quarks)
        for left, spin, colour, right in self._hops(a, b):
            spin, colour = in_dirac_basis(spin), self._profile * colour
            if transposed:
                left, spin, colour, right = right, spin.T, colour.swapaxes(-1, -2), left
            total += ahead(spin_times(spin, colour @ ahead(quarks, right)), backwards(left))
        return total

    def _hops(self, a: str, b: str) -> Iterator[Hop]:
        line = self._m.line
        for mu, spin in self._spins[a, b].items():
            if mu is not None:
                links = self._field.action_links[mu].copy()
                links[-1] *= self._field.ensemble.boundary_sign if mu == 3 else 1
                yield Hop([mu], spin @ (ONE + G_MU[mu]) / 2, dagger(links), [])
                yield Hop([], spin @ (G_MU[mu] - ONE) / 2, links, [mu])
            elif line:
                for weight, steps in zip(self._weights["displacement"], map(path_steps, line.paths), strict=True):
                    if weight:
                        yield Hop([], weight * spin, self._field.wilson_line(line, steps), steps)
            else:
                yield Hop([], spin, np.eye(3), [])
