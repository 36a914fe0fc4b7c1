"""C(t), with no diagrams: each end is normal-ordered as a whole, and the two then overlap by determinants.

    O = :exp(Delta) O:            <:f_1 ... f_n: (:g_1 ... g_n:)^dag> = det <f_i g_j^dag>

A bracket that must not contract with itself is :B: = exp(-Delta) B. The vacuum value is what has no field left.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from core_architecture.plan.brackets import terms_of
from core_architecture.plan.fields import path_steps
from core_architecture.plan.gamma import G_MU, GT, ONE
from core_architecture.plan.kinds.distillation import Distillation
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.operators import MASS_OF, Momentum, Operator
from core_architecture.verify.reference import laplacian
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.correlator import sources_on
from core_architecture.verify.reference.distilled_operator import Slice
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.grassmann import Part, Polynomial, minors, numbers, rms
from core_architecture.verify.reference.lattice import in_dirac_basis
from core_architecture.verify.scale import Scale

_CLASSES = {
    "direct": {"direct": 1},
    "connected": {"connected": 1},
    "all": {"all": 1},
    "annihilation": {"connected": 1, "direct": -1},
    "loops": {"all": 1, "connected": -1},
}
Spinor = Callable[[str, int], list[Polynomial]]
"""From an operator and the i of `gi` to its spin components, of which a closed one has one."""


def estimate(m: Distillation, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    space, dims = laplacian.space_of(field, m.vectors), field.ensemble.dims
    starts = [site[3] for site in sources_on(m.placement, dims, cfg)]
    correlators = partial(_correlators, m, space, starts)
    return _by_class(m, correlators, list(map(len, m.axes(dims).values()))).folded(list(matrices.values()))


def vacuum(m: Distillation, field: Background) -> Estimate:
    """With the axes `m.vacuum_axes`. An operator with `gi` has the mean over i."""
    space, dims = laplacian.space_of(field, m.vectors), field.ensemble.dims

    def on_slice(t: int, kept: str, p: Momentum, path: str) -> Iterator[np.ndarray]:
        for end, at_source in ((m.sink, False), (m.source, True)):
            spinor = _normal_ordered(m, space, t, kept, p, path, at_source)
            for text in end.operators:
                parts = [spinor(text, i)[0].get((), Part(np.zeros(1), 0)) for i in range(3 if has_index(text) else 1)]
                value, size = np.mean([(part.coefficients[0], part.size) for part in parts], axis=0)
                yield np.array([np.conj(value) if at_source else value, size + abs(value)])

    def values(kept: str, p: Momentum, path: str) -> np.ndarray:
        return np.array([list(on_slice(t, kept, p, path)) for t in range(dims[3])]).swapaxes(0, 1)

    return _by_class(m, values, list(map(len, m.vacuum_axes(dims).values())))


def shrink(m: Distillation, scale: Scale) -> dict[str, Any]:
    update = laplacian.shrink(m, scale)
    return update | {
        "source": update["source"].model_copy(update={"operators": scale.operators(m.source.operators)}),
        "sink": m.sink.model_copy(update={"operators": scale.operators(m.sink.operators)}),
        "momenta": scale.momenta_of(m.operators, m.momenta),
        "times": scale.times(m.times),
        "line": scale.line(m.line),
        "basis": None,
    }


def _by_class(m: Distillation, compute: Callable[[str, Momentum, str], np.ndarray], shape: list[int]) -> Estimate:
    """`compute` gives [..., t, (value, size)], and the axes diagram, p and displacement are put before t."""
    compute, found = cache(compute), []
    for name, p, path in itertools.product(m.diagrams, m.momenta, m.line.paths if m.line else ["0"]):
        found.append(np.sum([compute(kept, p, path) * [sign, 1] for kept, sign in _CLASSES[name].items()], axis=0))
    corr, size = np.moveaxis(np.stack(found, axis=-3), -1, 0).reshape(2, *shape)
    return Estimate(corr, size.real)


class _Loops(Mapping[str, np.ndarray]):
    """<q qbar> on one slice, which is solved for only if it is used. At the source it is that of the conjugates."""

    def __init__(self, space: laplacian.Space, t: int, flavours: list[str], at_source: bool) -> None:
        self.space, self.t, self.flavours, self.at_source = space, t, flavours, at_source

    def __getitem__(self, flavour: str) -> np.ndarray:
        line, gt = self.space.perambulator(MASS_OF[flavour], False, self.t)[self.t], _gt(self.space)
        return gt[:, None] * line.conj().T * gt if self.at_source else line

    def __iter__(self) -> Iterator[str]:
        return iter(self.flavours)

    def __len__(self) -> int:
        return len(self.flavours)


def _gt(space: laplacian.Space) -> np.ndarray:
    return np.tile(in_dirac_basis(GT).diagonal(), space.count)


def _annihilating(m: Distillation, text: str, kept: str) -> list[str]:
    """The flavours that can have a line within this operator."""
    flavours = set()
    for term in terms_of([text]) if kept != "direct" else []:
        brackets = [bracket.fields for bracket in term.brackets]
        ends = itertools.permutations(brackets, 2) if kept == "connected" else [(term.fields, term.fields)]
        flavours |= {quark for one, other in ends for quark in one if f"{quark}bar" in other}
    return sorted(flavours - set(m.unannihilated))


def _normal_ordered(
    m: Distillation, space: laplacian.Space, t: int, kept: str, p: Momentum, path: str, at_source: bool
) -> Spinor:
    on_slice = Slice(space, t, path_steps(path))
    algebra = on_slice.algebra

    def ordered(operator: Operator, loops: _Loops) -> Polynomial:
        products = []
        for weight, brackets in on_slice.products(operator, p):
            if kept == "connected":
                brackets = [algebra.with_contractions(bracket, loops, -1) for bracket in brackets]
            products.append([numbers(np.array([weight])), *brackets])
        return algebra.with_contractions(algebra.sum_of_products(products), loops)

    @cache
    def spinor(text: str, i: int) -> list[Polynomial]:
        operator, loops = parse_operator(text, i), _Loops(space, t, _annihilating(m, text, kept), at_source)
        components = [operator.component(a) for a in range(4)] if operator.fermionic else [operator]
        return [ordered(component, loops) for component in components]

    return lambda text, i: spinor(text, i if has_index(text) else 0)


def _correlators(
    m: Distillation, space: laplacian.Space, starts: list[int], kept: str, p: Momentum, path: str
) -> np.ndarray:
    """[source slice, pair of operators, projector or spins, t - t0, (corr, size)]"""
    ensemble, found = space.field.ensemble, defaultdict(list)
    sources = {t0: _normal_ordered(m, space, t0, kept, p, path, at_source=True) for t0 in starts}
    for t in range(ensemble.dims[3]):
        sinks = _normal_ordered(m, space, t, kept, p, path, at_source=False)
        for t0 in starts:
            arrivals = _carried(space, t0, t, sources[t0])
            rows = [_correlated(m, sink, source, sinks, arrivals) for sink, source in m.operator_pairs]
            found[t0].append(np.array(rows) * [ensemble.boundary_sign if m.odd and t < t0 else 1, 1])
    return np.array([np.roll(np.stack(found[t0], axis=2), -t0, axis=2) for t0 in starts])


def _carried(space: laplacian.Space, t0: int, t: int, sources: Spinor) -> Spinor:
    """The overlap of a source with each monomial f_I of the sink. <q q0^dag> = S gt, and <qbar qbar0^dag> = -S^T gt."""

    @cache
    def determinants(species: str, n: int) -> np.ndarray:
        anti = species.endswith("bar")
        return minors((-1) ** anti * space.perambulator(MASS_OF[species[0]], anti, t0)[t] * _gt(space), n)

    def carried(polynomial: Polynomial) -> Polynomial:
        found = {}
        for content, part in polynomial.items():
            tensor = part.coefficients[0].conj()
            for species, n in content:
                tensor = np.tensordot(tensor, determinants(species, n), (0, 1))
            size = math.prod(rms(determinants(species, 1)) ** n for species, n in content)
            found[content] = Part(tensor, part.size * size)
        return found

    return cache(lambda text, i: list(map(carried, sources(text, i))))


def _correlated(m: Distillation, sink: str, source: str, sinks: Spinor, arrivals: Spinor) -> np.ndarray:
    """[projector or spins, (corr, size)]"""
    found = []
    for at_sink, at_source, closing in _closings(m, sink, source):
        overlaps = np.array([[_overlap(a, b) for b in arrivals(source, at_source)] for a in sinks(sink, at_sink)])
        corr = np.einsum("nba,ab->n", closing, overlaps[..., 0])
        found.append(np.transpose([corr, abs(closing).max(axis=(1, 2)) * abs(overlaps).sum()]))
    return np.sum(found, axis=0)


def _overlap(sink: Polynomial, source: Polynomial) -> tuple[complex, float]:
    pairs = [(part, source[content]) for content, part in sink.items() if content in source]
    value = sum(np.dot(a.coefficients.ravel(), b.coefficients.ravel()) for a, b in pairs)
    return value, sum(a.size * b.size for a, b in pairs)


def _closings(m: Distillation, sink: str, source: str) -> Iterator[tuple[int, int, np.ndarray]]:
    """The i of `gi` at the sink and at the source, and each M in Tr[M <O_sink O_source^dag>]."""

    def closing(i: int, between: np.ndarray) -> np.ndarray:
        entries = np.eye(16).reshape(16, 4, 4).swapaxes(1, 2)
        projectors = entries if m.open_spin else np.array([parse_spin(text, i) for text in m.spin_projectors])
        return GT @ projectors @ between

    if m.spin:
        for i, j in itertools.product(range(3), repeat=2):
            half = G_MU[i] @ G_MU[j] / 3
            yield j, i, closing(0, half if m.spin == "1/2" else (i == j) * ONE - half)
        return
    count = 3 if any(map(has_index, [sink, source, *m.spin_projectors])) else 1
    for i in range(count):
        yield i, i, (closing(i, ONE) if m.fermionic else np.ones((1, 1, 1))) / count
