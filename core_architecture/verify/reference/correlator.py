"""What two- and three-point functions share: the overlap of the two ends, given the quark lines between them."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.ends import Placement
from core_architecture.plan.gamma import G_MU, GT, ONE
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.shape import Site
from core_architecture.plan.walls import totals
from core_architecture.runtime.positions import shift
from core_architecture.verify.marks import marked
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.derivatives import Derivatives, source_derivatives
from core_architecture.verify.reference.determinants import Amplitudes, Overlap, overlaps, sectors
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.hadron_pairs import BracketedSink
from core_architecture.verify.reference.lattice import in_dirac_basis, waves
from core_architecture.verify.reference.noise import few_hits
from core_architecture.verify.reference.polynomial import (
    Polynomial,
    Species,
    at_source,
    expand,
    last_apart,
    through_current,
)
from core_architecture.verify.scale import Scale

Flavours = tuple[tuple[str, str], ...] | None  # of the current's bilinears; None without a current
Paths = Callable[[int], tuple[Flavours, Amplitudes]]  # for the i of `gi`

_PROJECTED = ("sink_operator", "source_operator", "projector", "p")


def sources_on(source: Placement, dims: Site, cfg: str) -> list[Site]:
    offset = np.zeros(4, int) if source.shift_seed is None else np.array(shift(source.shift_seed, cfg, dims))
    return [tuple(((site + offset) % source.room(dims)).tolist()) for site in source.sites(dims)]


def shrink(m: Correlator, scale: Scale) -> dict[str, Any]:
    source = scale.source(m.source).model_copy(update={"noise": m.source.noise and few_hits(m.source.noise)})
    ends: dict[str, Any] = {"source": source, "sink": scale.sink(m.sink)}
    for name, end in m.ends.items():
        ends[name] = ends[name].model_copy(update={"quark_momenta": scale.quark_momenta(end.quark_momenta)})
    ends["sink"] = ends["sink"].model_copy(update={"operators": scale.operators(m.sink.operators)})
    if m.sink.local:
        momenta = scale.momenta_of(m.operators, m.momenta)
    else:
        momenta = totals(ends["sink"].quark_momenta, m.sink.operators)[:1]
    ends["sloppy"] = m.sloppy and marked(m.sloppy, len(source.sites(scale.dims)), scale)
    ends["disconnected"] = None  # its loops are measurements of their own, and are scaled as such
    return ends | {"momenta": momenta, "times": scale.times(m.times), "line": scale.line(m.line)}


def in_order(found: np.ndarray, leading: list[str], matrices: Matrices) -> Estimate:
    """`found` has the `leading` axes and then those of `project`, of length one where the measurement lacks them."""
    names = [*leading, *_PROJECTED]
    found = found.squeeze(tuple(n for n, name in enumerate(names) if name not in matrices))
    present = [name for name in names if name in matrices]
    corr, size = found.transpose(-1, *map(present.index, matrices))
    return Estimate(corr, size.real)


def project(m: Correlator, field: Background, x0: Site, slices: list[int], paths: Paths) -> np.ndarray:
    """[slice, sink operator, source operator, projector, p, (corr, size)]"""
    phases = waves(m.momenta, x0, field.ensemble.dims).conj().reshape(len(m.momenta), -1)
    phases = kind_file(__package__, m.sink.shape).sink_phases(phases)
    found = np.zeros((len(slices), len(m.operator_pairs), len(m.spin_projectors) or 1, len(m.momenta), 2), complex)
    apart = bool(m.source.noise and m.fermionic)
    bracketed = cache(lambda amplitudes: BracketedSink(amplitudes, x0, field.ensemble.dims))
    for n, (sink, source) in enumerate(m.operator_pairs):
        for at_sink, j, closing in polarisations(m, sink, source):
            flavours, amplitudes = paths(at_sink)
            if parse_operator(sink).bracketed:
                by_time, size = bracketed(amplitudes).overlap(sink, at_sink, source, j)
                found[:, n, :, 0, 0] += np.einsum("nba,tab->tn", closing, by_time)
                found[:, n, :, 0, 1] += np.outer(size, abs(closing).max(axis=(1, 2)))
                continue
            for overlap in _overlaps(sink, at_sink, source, j, flavours, source_derivatives(m), apart):
                by_site = overlap(amplitudes)
                traces = np.einsum("nba,abs->ns", closing, by_site).reshape(len(closing), len(slices), -1)
                sizes = overlap.size(amplitudes) + abs(by_site).sum(axis=(0, 1))
                sizes = sizes.reshape(len(slices), -1).sum(axis=1)
                found[:, n, :, :, 0] += (traces @ phases.T).swapaxes(0, 1)
                found[:, n, :, :, 1] += np.outer(sizes, abs(closing).max(axis=(1, 2)))[..., None]
    if m.fermionic:
        found[np.less(slices, x0[3]), ..., 0] *= field.ensemble.boundary_sign or 1  # a Dirichlet one has no sign
    return found.reshape(len(slices), len(m.sink.operators), -1, *found.shape[2:])


def polarisations(m: Correlator, sink: str, source: str) -> Iterator[tuple[int, int, np.ndarray]]:
    """The i of `gi` at the sink and at the source, and each projector's M in Tr[M <O_sink O_source^dag>]."""

    def closing(i: int, between: np.ndarray) -> np.ndarray:
        return np.array([in_dirac_basis(GT @ parse_spin(text, i) @ between) for text in m.spin_projectors])

    if m.spin:
        for i, j in itertools.product(range(3), repeat=2):
            half = G_MU[i] @ G_MU[j] / 3
            yield j, i, closing(0, half if m.spin == "1/2" else (i == j) * ONE - half)
        return
    texts = [sink, source, *m.spin_projectors, *m.insertions]
    count = 3 if any(map(has_index, texts)) else 1
    for i in range(count):
        yield i, i, (closing(i, ONE) if m.fermionic else np.ones((1, 1, 1))) / count


@lru_cache(256)
def _overlaps(
    sink: str, i: int, source: str, j: int, flavours: Flavours, derivatives: tuple[Derivatives, ...], apart: bool
) -> list[Overlap]:
    annihilated, created = expand(sink, i), at_source((last_apart if apart else expand)(source, j), derivatives)
    if flavours is None:
        return overlaps(annihilated, created)
    for a, b in flavours:
        if _differ_by(annihilated, created, a, b) or _differ_by(created, annihilated, b, a):
            raise Refusal(
                f"The current {a}bar {b} can join two quarks of one end, between `{source}` and `{sink}`.",
                "The reference has no such lines; use ends with equal numbers of quarks.",
            )
    return overlaps(through_current(annihilated, flavours), created)


def _differ_by(larger: Polynomial, smaller: Polynomial, quark: str, antiquark: str) -> bool:
    pair = [Species(quark, False), Species(antiquark, True)]
    contents = [Counter(one.at_source for one in sector.species) for sector in sectors(larger)]
    return any(Counter(one.at_source for one in [*sector.species, *pair]) in contents for sector in sectors(smaller))
