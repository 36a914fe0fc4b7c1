"""The quark lines from one source to some time slices of the sink.

<q (q_0)^dag> = S(x, x0) gt            <qbar (qbar_0)^dag> = -S(x0, x)^T gt
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from core_architecture.plan.correlator import Correlator
from core_architecture.plan.ends import Sink, Source
from core_architecture.plan.fields import Boost, path_steps
from core_architecture.plan.gamma import GT
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import twist_of, twisted_boost
from core_architecture.plan.walls import Momentum, momentum_of
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.current import Current
from core_architecture.verify.reference.derivatives import (
    Derivatives,
    differentiate,
    differentiate_source,
    source_derivatives,
)
from core_architecture.verify.reference.determinants import Amplitudes
from core_architecture.verify.reference.lattice import ahead, in_dirac_basis, waves
from core_architecture.verify.reference.polynomial import Species
from core_architecture.verify.reference.quark_flow import Flowed
from core_architecture.verify.reference.static import static_propagator

_GT_DIAGONAL = np.tile(in_dirac_basis(GT).diagonal(), 3)


def _momentum(end: Source | Sink, flavour: str, anti: bool) -> Momentum:
    return momentum_of(end.quark_momenta, flavour + "bar" * anti)


class Lines:
    def __init__(self, m: Correlator, field: Background, x0: Site, slices: list[int]) -> None:
        self._m, self._field, self._x0, self._slices = m, field, x0, slices
        self._direct = cache(self._smeared_at_both_ends)
        self._from_derivative = cache(self._solve_from_derivative)

    def to_sink(self, path: str = "0") -> Amplitudes:
        """With the sink's displaced quarks moved along a path. That needs all time slices, in order."""

        def quarks(species: Species, start: Derivatives) -> np.ndarray:
            boosts = (self._boost(end, species.flavour, species.anti) for end in (self._m.source, self._m.sink))
            if self._m.static and species.flavour in self._m.static_flavours:
                direct = static_propagator(self._m.static, self._field, self._x0, species.anti)[self._slices]
            else:
                k = _momentum(self._m.source, species.flavour, species.anti)
                direct = self._direct(
                    self._m.quark(species.flavour), species.anti, k, *boosts, start, species.derivatives
                )
            if not (species.displaced and self._m.line):
                return direct
            steps = path_steps(path)
            return self._field.wilson_line(self._m.line, steps, self._m.twist(species.flavour)) @ ahead(direct, steps)

        return self._amplitudes(quarks)

    def through(self, current: Current | Flowed, feeding: Lines | None = None) -> Amplitudes:
        """With `feeding`, the line into the current starts at that other source."""
        direct = self.to_sink()

        def quarks(species: Species, start: Derivatives) -> np.ndarray:
            before, anti, after = species.flavour, species.anti, species.becomes
            arriving = (feeding or self)._forward(before, anti, start)
            source = current.apply(*((before, after) if anti else (after, before)), arriving, transposed=anti)
            leaving = self._field.solve(self._m.quark(after), anti, source)
            boost = self._boost(self._m.sink, after, anti)
            return self._smeared_at_sink(leaving, self._m.quark(after), anti, boost, species.derivatives)

        inserted = self._amplitudes(quarks)
        return lambda species: (inserted if species.becomes else direct)(species)

    def from_source(self, species: Species) -> np.ndarray:
        """<f(y) f_0^dag> as [t, z, y, x, component at y, component at the source]."""
        quarks = self._forward(species.flavour, species.anti)
        return quarks.reshape(*quarks.shape[:4], 12, 12) * (-_GT_DIAGONAL if species.anti else _GT_DIAGONAL)

    def from_wall_sink(self, species: Species) -> np.ndarray:
        """<q_sink qbar(y)> or <qbar_sink q(y)> as [t, z, y, x, component at y, component at the sink].

        The sink's phase and smearing are transposed into a source, which reverses its momentum and its boost.
        """
        sink, flavour, anti = self._m.sink, species.flavour, species.anti
        (t,) = self._slices
        kx, ky, kz = _momentum(sink, flavour, anti)
        bx, by, bz = self._boost(sink, flavour, anti)
        wall = (*self._x0[:3], t), sink.shape, sink.smearing, (-bx, -by, -bz)
        quarks = self._field.propagator(self._m.quark(flavour), not anti, *wall, k=(-kx, -ky, -kz))
        return quarks.reshape(*quarks.shape[:4], 12, 12) * (-1 if anti else 1)

    def _boost(self, end: Source | Sink, flavour: str, anti: bool) -> Boost:
        return twisted_boost(end.smearing, flavour, anti, self._m.twist(flavour))

    def _amplitudes(self, quarks: Callable[[Species, Derivatives], np.ndarray]) -> Amplitudes:
        def block(species: Species, start: Derivatives) -> np.ndarray:
            matrices = quarks(species, start)
            columns = matrices.shape[-1] // 4
            matrices = matrices.reshape(len(self._slices), -1, 12, columns)
            k = _momentum(self._m.sink, species.becomes or species.flavour, species.anti)
            if any(k):
                matrices = matrices * waves([k], self._x0, self._field.ensemble.dims).conj().reshape(-1, 1, 1)
            matrices = kind_file(__package__, self._m.sink.shape).sink(matrices)
            matrices = matrices.reshape(-1, 12, columns) * np.resize(_GT_DIAGONAL, columns) * (-1) ** species.anti
            return np.ascontiguousarray(matrices.transpose(1, 2, 0))

        starts = source_derivatives(self._m)
        return cache(lambda species: np.concatenate([block(species, start) for start in starts], axis=1))

    def _forward(self, flavour: str, anti: bool, start: Derivatives = ()) -> np.ndarray:
        source, mass = self._m.source, self._m.quark(flavour)
        return self._propagator(mass, anti, self._boost(source, flavour, anti), _momentum(source, flavour, anti), start)

    def _propagator(self, mass: str, anti: bool, boost: Boost, k: Momentum, start: Derivatives) -> np.ndarray:
        if start:
            return self._from_derivative(mass, anti, boost, start)
        source = self._m.source
        return self._field.propagator(mass, anti, self._x0, source.shape, source.smearing, boost, k=k)

    def _solve_from_derivative(self, mass: str, anti: bool, boost: Boost, start: Derivatives) -> np.ndarray:
        profile = kind_file(__package__, self._m.source.shape).eta(self._x0, self._field.ensemble.dims)
        source = np.multiply.outer(profile, np.eye(12, dtype=complex).reshape(3, 48))
        slices, smearing = list(range(len(source))), self._m.source.smearing
        smear = partial(self._field.smear_quarks, slices=slices, smearing=smearing, boost=boost, anti=anti)
        derive = partial(differentiate_source, links=self._derivative_links(mass, anti), derivatives=start)
        return self._field.solve(mass, anti, derive(smear(source)) if self._m.smear_first else smear(derive(source)))

    def _derivative_links(self, mass: str, anti: bool) -> np.ndarray:
        links = self._field.signed_links(self._m.derivative_links, twist_of(mass))
        return links.conj() if anti else links

    def _smeared_at_sink(self, quarks: np.ndarray, mass: str, anti: bool, boost: Boost, end: Derivatives) -> np.ndarray:
        if end:
            quarks = self._field.smear_quarks(quarks, list(range(len(quarks))), self._m.sink.smearing, boost, anti)
            return differentiate(quarks, self._derivative_links(mass, anti), end)[self._slices]
        return self._field.smear_quarks(quarks[self._slices], self._slices, self._m.sink.smearing, boost, anti)

    def _smeared_at_both_ends(
        self,
        mass: str,
        anti: bool,
        k: Momentum,
        source_boost: Boost,
        sink_boost: Boost,
        start: Derivatives,
        end: Derivatives,
    ) -> np.ndarray:
        return self._smeared_at_sink(self._propagator(mass, anti, source_boost, k, start), mass, anti, sink_boost, end)
