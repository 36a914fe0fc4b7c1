"""C(tau) with two bilinears, as the sum over all pairings of the fields in  O_sink J O_source^dag.

Each operator is a dense tensor in its fields' components, and a pairing's sign is that of its permutation.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import opt_einsum

from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Bilinear
from core_architecture.plan.shape import Site
from core_architecture.plan.walls import AT_REST
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.correlator import polarisations
from core_architecture.verify.reference.determinants import Sector, sectors
from core_architecture.verify.reference.lattice import in_dirac_basis, waves
from core_architecture.verify.reference.lines import Lines
from core_architecture.verify.reference.polynomial import Species, expand

AXES = ["t_seq", "current", "q", "displacement", "tau"]
_SINK, _CURRENT, _SOURCE = range(3)
_SITE, _PROJECTOR, _SINK_SPIN, _SOURCE_SPIN = range(20, 24)  # indices past those of the fields


class Leg(NamedTuple):
    vertex: int
    species: Species
    moved: bool = False  # whether it stands at y + separation

    @property
    def is_barred(self) -> bool:
        return self.species.anti != (self.vertex == _SOURCE)


def with_pair(m: ThreePoint, field: Background, x0: Site) -> np.ndarray:
    """[*AXES, sink operator, source operator, projector, p, (corr, size)]"""
    dims, separations = field.ensemble.dims, m.separations or [AT_REST]
    phases = waves(m.transfers, x0, dims).reshape(len(m.transfers), -1)
    shape = len(m.t_seq), len(m.currents), len(m.transfers), len(separations), dims[3]
    found = np.zeros((*shape, len(m.operator_pairs), len(m.spin_projectors) or 1, 1, 2), complex)
    for n, t_seq in enumerate(m.t_seq):
        t = (x0[3] + t_seq) % dims[3]
        lines = Lines(m, field, x0, [t])
        sign = (field.ensemble.boundary_sign or 1) if m.fermionic and t < x0[3] else 1
        for c, s, o in np.ndindex(len(m.currents), len(separations), len(m.operator_pairs)):
            for by_site in _terms(m, lines, m.currents[c], separations[s], *m.operator_pairs[o]):
                by_slice = by_site.reshape(len(by_site), dims[3], -1)
                found[n, c, :, s, :, o, :, 0, 0] += sign * (by_slice @ phases.T).T
                found[n, c, :, s, :, o, :, 0, 1] += abs(by_slice).sum(axis=2).T
    return np.roll(found, -x0[3], axis=4).reshape(*shape, len(m.sink.operators), -1, *found.shape[6:])


def _terms(
    m: ThreePoint, lines: Lines, current: str, separation: tuple[int, ...], sink: str, source: str
) -> Iterator[np.ndarray]:
    """Each as [projector, site of y]."""
    for i, j, closing in polarisations(m, sink, source):
        terms = parse_operator(current, i).terms
        for annihilated, term, created in itertools.product(
            sectors(expand(sink, i)), terms, sectors(expand(source, j))
        ):
            legs = [Leg(_SINK, species) for species in annihilated.species]
            operands = [closing, [_PROJECTOR, _SOURCE_SPIN, _SINK_SPIN]]
            operands += [_dense(annihilated), [*range(len(legs)), _SINK_SPIN]]
            for bilinear, moved in zip(term.factors, (True, False), strict=True):
                assert isinstance(bilinear, Bilinear)
                operands += [np.kron(np.eye(3), in_dirac_basis(bilinear.spin)), [len(legs), len(legs) + 1]]
                legs.append(Leg(_CURRENT, Species(bilinear.antiquark, True), moved))
                legs.append(Leg(_CURRENT, Species(bilinear.quark, False), moved))
            first = len(legs)
            legs += [Leg(_SOURCE, species) for species in reversed(created.species)]
            operands += [_dense(created).conj(), [*reversed(range(first, len(legs))), _SOURCE_SPIN]]
            for sign, pairs in _pairings(legs, list(range(len(legs)))):
                joined = [part for a, b in pairs for part in _line(lines, legs, a, b, separation)]
                yield sign * term.coefficient * opt_einsum.contract(*operands, *joined, [_PROJECTOR, _SITE])


def _dense(sector: Sector) -> np.ndarray:
    tensor = np.zeros((*[12] * len(sector.species), sector.coefficients.shape[1]), complex)
    tensor[tuple(sector.components.T)] = sector.coefficients
    return tensor


def _pairings(legs: list[Leg], left: list[int]) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Those in which no line starts and ends on one operator, with their signs."""
    if not left:
        yield 1, []
        return
    first, *others = left
    for passed, second in enumerate(others):
        a, b = legs[first], legs[second]
        if a.vertex != b.vertex and a.species.flavour == b.species.flavour and a.is_barred != b.is_barred:
            for sign, pairs in _pairings(legs, others[:passed] + others[passed + 1 :]):
                yield (-1) ** passed * sign, [(first, second), *pairs]


def _line(lines: Lines, legs: list[Leg], a: int, b: int, separation: tuple[int, ...]) -> tuple[np.ndarray, list[int]]:
    """<leg a, leg b>, and its indices."""
    left, right = legs[a], legs[b]
    if (left.vertex, right.vertex) == (_SINK, _SOURCE):
        return lines.to_sink()(left.species)[..., 0], [a, b]
    if left.vertex == _SINK:
        matrices, moved, indices = lines.from_wall_sink(left.species), right.moved, [b, a]
    else:
        matrices, moved, indices = lines.from_source(left.species), left.moved, [a, b]
    if moved:
        matrices = np.roll(matrices, [-n for n in separation], axis=(3, 2, 1))
    return matrices.reshape(-1, 12, 12), [_SITE, *indices]
