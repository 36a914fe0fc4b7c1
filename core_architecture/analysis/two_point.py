"""Two-point functions: an energy for each channel, the levels of a matrix, and the dispersion relation."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from core_architecture.analysis.boundary import BOUNDARIES, detect_boundary, with_boundary, with_oscillation
from core_architecture.analysis.data import Data, channel_name, channels, chosen, members, take
from core_architecture.analysis.decay import Decay, folded, forward_slices
from core_architecture.analysis.dispersion import find_dispersion
from core_architecture.analysis.findings import Finding, Quantity, Unsupported
from core_architecture.analysis.gevp import principal_correlators
from core_architecture.analysis.spectrum import find_energy, find_shared_energy
from core_architecture.analysis.statistics import Array, resample
from core_architecture.analysis.symmetry import Members, Part, is_odd_baryon, mirror_image, parts
from core_architecture.analysis.valence import STATIC, slices_to_the_boundary, twist_momentum
from core_architecture.plan.currents import dressing
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.language import parse_operator

VANISHES = "Its mean is zero by symmetry, so nothing is fitted."
_ENDS = ("sink_operator", "source_operator")


def larger_part(finding: Finding, values: Array) -> Array:
    if not np.iscomplexobj(values):
        return values
    mean = values.mean(axis=0)
    imaginary = np.abs(mean.imag).sum() > np.abs(mean.real).sum()
    finding.say(f"The {'imaginary' if imaginary else 'real'} part is the larger, and is fitted.")
    return values.imag if imaginary else values.real


def analyze_outside(finding: Finding, data: Data, boundary: str) -> Decay:
    t, samples, objection = np.array(data.axes["t"]), resample(larger_part(finding, data.values)), ""
    if boundary == "auto":
        try:
            boundary, said = detect_boundary(t, samples, finding.chain)
            finding.say(f"{said} --boundary overrides this.")
        except Unsupported as reason:
            boundary, objection = "open", str(reason)
    else:
        finding.say(f"As asked, the data are taken as {BOUNDARIES[boundary]}.")
    decay = with_oscillation(with_boundary(boundary, t, samples, finding.chain), finding.chain)
    if decay.oscillating:
        finding.say("Some states oscillate as (-1)^t. They are fitted too, and the energy is the lowest of the others.")
    if energy := find_energy(finding, "", decay, objection=objection):
        finding.headline["energy"] = energy
    return decay


class TwoPointAnalysis:
    def __init__(self, finding: Finding, data: Data, measurement: TwoPoint, ensemble: Ensemble) -> None:
        self.finding, self.measurement, self.ensemble = finding, measurement, ensemble
        self.data, self.period = data, ensemble.dims[3]
        self.fitted: list[tuple[Members, Decay, Quantity]] = []
        """The channels that gave an energy, if the line asks for a mass."""

    def run(self, smearings: Sequence[tuple[TwoPoint, Data]] = ()) -> None:
        """`smearings` are other correlators of the same operators, which join the fit of a mass."""
        m, energies = self.measurement, []
        matrix = m.pairs == "matrix" and all(len(self.data.axes.get(axis, [])) > 1 for axis in _ENDS)
        if m.static:
            self.finding.say(STATIC)
        # Momenta run innermost, so that each group of them gives one dispersion relation.
        if matrix:
            for group in self.finding.within_limit(channels(self.data, *_ENDS, "p", "t")):
                energies += self._along_momenta(group, matrix=True)
        for group in self.finding.within_limit(channels(self.data, "p", "t")):
            energies += self._along_momenta(group, matrix=False)
        # The measurement's own energy is never borrowed from a later channel, which may be another state.
        if energy := self._joint(smearings) or energies[0]:
            self.finding.headline["energy"] = energy

    def _joint(self, smearings: Sequence[tuple[TwoPoint, Data]]) -> Quantity | None:
        alike = self._alike()
        for m, data in smearings:
            if data.axes["config"] != self.data.axes["config"]:
                self.finding.say(f"`{m.name}` is left out of the joint fit, since its configurations differ.")
                continue
            other = TwoPointAnalysis(self.finding, data, m, self.ensemble)
            first = members(next(channels(data, "t")))
            for one in self.finding.within_limit(channels(data, "t")):
                if other._same_hadron(first, members(one)):
                    other._energy(one, m.name)
            alike += other._alike()
        return find_shared_energy(self.finding, alike) if len(alike) > 1 else None

    def _alike(self) -> list[tuple[Decay, Quantity]]:
        """The fitted channels that hold the hadron of the first."""
        first = members(next(channels(self.data, "t")))
        alike, pairs = [], set()
        for made_of, decay, energy in self.fitted:
            pair = frozenset(made_of["sink_operator"] + made_of["source_operator"])  # a transpose says nothing new
            if pair not in pairs and self._same_hadron(first, made_of):
                alike.append((decay, energy))
                pairs.add(pair)
        return alike

    def _same_hadron(self, first: Members, other: Members) -> bool:
        if any(first[axis] != other[axis] for axis in first if axis not in _ENDS):
            return False
        usual = parse_operator(first["source_operator"][0])
        for text in other["source_operator"]:
            operator = parse_operator(text)
            if (operator.flavours, operator.terms[0].flavour_numbers) != (
                usual.flavours,
                usual.terms[0].flavour_numbers,
            ):
                return False
            if not parts(
                self.measurement, first | {"sink_operator": [text], "source_operator": first["source_operator"][:1]}
            ):
                return False
        return True

    def _along_momenta(self, group: Data, matrix: bool) -> list[Quantity | None]:
        ones = list(channels(group, *_ENDS, "t"))
        energies = [self._levels(one) if matrix else self._energy(one) for one in ones]
        channel = channel_name(self.data, group)
        added = twist_momentum(self.measurement, members(group)["sink_operator"][0])
        if added.any():
            self.finding.say(f"The twists add {tuple(added.tolist())} to its momentum, in units of 2 pi / L.", channel)
        if len(ones) > 1 and np.isfinite(added).all():
            momenta = [tuple(added + chosen(one)["p"]) for one in ones]
            find_dispersion(self.finding, channel, dict(zip(momenta, energies, strict=True)), self.ensemble)
        return energies

    def _energy(self, one: Data, origin: str = "") -> Quantity | None:
        allowed = parts(self.measurement, members(one))
        energies = []
        for part in allowed or ("re",):
            channel = channel_name(self.data, one, "" if allowed in (("re",), ()) else part)
            channel = ", ".join(filter(None, [origin, channel]))
            decay = self.decay(one, part, channel)
            energies.append(find_energy(self.finding, channel, decay, objection="" if allowed else VANISHES))
            if energies[-1] and "mass" in (self.measurement.quantities or ()):
                self.fitted.append((members(one), decay, energies[-1]))
        return next(filter(None, energies), None)

    def decay(self, one: Data, part: Part, channel: str) -> Decay:
        """Folded as far as the symmetries allow."""
        m, made_of = self.measurement, members(one)
        t, samples = self._samples(one, part)
        if reach := slices_to_the_boundary(m, self.ensemble):
            self.finding.say("The last quarter of the way to the Dirichlet boundary, and all past it, is left out.")
            return Decay(t, samples).where(4 * t < 3 * reach)
        sign, partner = mirror_image(m, made_of, self.ensemble.boundary_sign)
        if sign and partner is None:
            decay = folded(t, samples, self.period, sign)
            return self._without_constant(decay, made_of["source_operator"], channel)
        if partner:
            self.finding.say("Folded with the opposite parity.", channel)
            other = self._samples(self.data.select(**chosen(one) | {"projector": partner}), part)[1]
            both = np.isin(self.period - t, t)
            samples[:, both] = (samples[:, both] + sign * other[:, both][:, ::-1]) / 2
        forward = forward_slices(Decay(t, samples), self.finding.chain, self.period, is_odd_baryon(made_of))
        return forward.where(2 * forward.t < self.period)

    def _samples(self, one: Data, part: Part) -> tuple[Array, Array]:
        order = np.argsort(one.axes["t"])
        return np.array(one.axes["t"])[order], resample(take(one.values, part)[:, order])

    def _without_constant(self, decay: Decay, operators: list[str], channel: str) -> Decay:
        """Of two hadrons, one can run each way round the lattice. That adds a constant, which C(t) - C(t + 1) lacks."""
        if decay.sign < 0 or all(len(term.fields) <= 3 for text in operators for term in parse_operator(text).terms):
            return decay
        self.finding.say(
            "C(t) - C(t + 1) is fitted, which removes hadrons of equal energy that run round the lattice in opposite "
            "directions. Those of unequal energy remain.",
            channel,
        )
        pairs = np.flatnonzero(np.diff(decay.t) == 1)
        return Decay(decay.t[pairs], -np.diff(decay.samples, axis=1)[:, pairs], self.period - 1, -1)

    def _levels(self, matrix: Data, block: str = "") -> Quantity | None:
        channel = ", ".join(filter(None, [channel_name(self.data, matrix), block]))
        try:
            t0, levels = principal_correlators(self._matrix(matrix, channel), self.finding.chain)
        except Unsupported as reason:
            self.finding.say(Unsupported(f"No GEVP. {reason}"), channel)
            return self._energy(next(channels(matrix, "t")))
        names = [", ".join(filter(None, [channel, f"GEVP level {n} (t0 = {t0})"])) for n in range(len(levels))]
        energies = [find_energy(self.finding, name, level) for name, level in zip(names, levels, strict=True)]
        for n, energy in enumerate(energies):
            if energy:
                energy.labels.update(level=n, matrix=channel_name(self.data, matrix), sort=block)
        return energies[0]

    def _matrix(self, matrix: Data, channel: str) -> Decay:
        """With the samples [row, t, sink, source]."""
        m = self.measurement
        ends = [(sorted(end.operators), dressing(end)) for end in (m.source, m.sink)]
        if ends[0] != ends[1] or m.smear_first:
            raise Unsupported("The two ends differ in operators or smearing, so the matrix is not Hermitian.")
        entries = {}
        for (i, sink), (j, source) in itertools.product(enumerate(m.sink.operators), repeat=2):
            one = matrix.select(sink_operator=sink, source_operator=source)
            for part in parts(m, members(one)):
                entries[i, j, 1 if part == "re" else 1j] = self.decay(one, part, channel)
        if len({decay.sign for decay in entries.values()}) != 1:
            raise Unsupported("Its operators differ under time reversal, so a backward state would pass for a level.")
        t, size = reduce(np.intersect1d, (decay.t for decay in entries.values())), len(m.sink.operators)
        samples = np.zeros((self.finding.chain.size + 1, len(t), size, size), complex)
        for (i, j, unit), decay in entries.items():
            samples[..., i, j] += unit * decay.samples[:, np.isin(decay.t, t)]
        return replace(decay, t=t, samples=samples)
