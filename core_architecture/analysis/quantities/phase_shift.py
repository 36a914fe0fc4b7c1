"""delta of the lowest wave at each elastic level, and the scattering length a in k cot delta = 1 / a + r k^2 / 2."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding, Plot, Quantity, Series, Unsupported
from core_architecture.analysis.luescher import Level, propagated
from core_architecture.analysis.quantities.spectrum import is_averaged_away, levels
from core_architecture.analysis.single_hadrons import SingleHadrons
from core_architecture.analysis.statistics import Estimate
from core_architecture.analysis.study import Study
from core_architecture.errors import Refusal
from core_architecture.plan.irreps.channel import Channel, channel_of
from core_architecture.plan.irreps.hadrons import hadrons_in
from core_architecture.plan.irreps.waves import Wave, are_pseudoscalars, is_pion_pair, lowest_wave, pairs_in
from core_architecture.plan.kinds.distillation import Distillation

MAX_ERROR = 30
"""Degrees. Beyond it, an angle's error is far from linear in the energy's."""
NEAR = 0.25
"""The k^2 / m_pi^2 up to which a level gives the scattering length."""
Solved = tuple[Level, list[Estimate]]


def analyze(finding: Finding, data: Data, m: Distillation, study: Study) -> None:
    if not m.basis or m.diagrams != ["all"] or study.ensemble.anisotropy:
        raise Unsupported("It needs a basis from quantum numbers, with all its diagrams, on an isotropic lattice.")
    if is_averaged_away(data, m, study):
        return
    channel = channel_of(m.basis, m.momenta[0])
    try:
        wave = lowest_wave(channel)
    except Refusal as refusal:
        raise Unsupported(refusal.cause) from None
    energies, singles = levels(finding, m), SingleHadrons(finding, study)
    threshold = _inelastic(finding, channel, wave, singles)
    finding.say(f"Only the {wave.name} wave is kept. Effects that fall as exp(-m_pi L) are neglected.")

    solved, shifts, reasons = {}, [], []
    for energy in energies:
        n = energy.labels["level"]
        try:
            solved[n] = _elastic(energy.estimate, channel, wave, singles, threshold)
            shifts.append(_phase_shift(finding, n, wave, *solved[n]))
        except Unsupported as reason:
            reasons.append(f"Level {n}: {reason}")
    if shifts:
        points = np.array([(one.labels["e_cm"], one.estimate.value, one.estimate.error) for one in shifts])
        finding.answer("phase_shifts", shifts, Plot("", "E_cm", "delta in degrees", [Series("", *points.T)]))
        for text in reasons:
            finding.say(f"No phase shift. {text}")
    else:
        finding.lacks("phase shift", " ".join(reasons))
    try:
        finding.answer("scattering_length", _scattering_length(finding, wave, solved, singles))
    except Unsupported as reason:
        finding.lacks("scattering length", reason)


def _inelastic(finding: Finding, channel: Channel, wave: Wave, singles: SingleHadrons) -> float:
    """G-parity keeps two pions from becoming three, and parity two pseudoscalars in an S wave."""
    first = [one.name for one in hadrons_in(channel.hadrons[0])]
    even = is_pion_pair(channel) or (are_pseudoscalars(channel) and wave.name == "S")
    systems = [first + ["pi"] * (1 + even)]
    systems += [list(shell.names) for shell in pairs_in(channel) if list(shell.names) != first]
    if is_pion_pair(channel) and channel.isospin < 4 and singles.has("K"):
        systems.append(["K", "K"])
    masses = {" ".join(names): sum(singles.energy(name).value for name in names) for names in systems}
    lowest = min(masses, key=masses.__getitem__)
    finding.say(
        f"The inelastic threshold is taken as that of {lowest}, at E_cm = {masses[lowest]:.4g}. "
        "Name any pair of hadrons that may be lighter after `with`."
    )
    return masses[lowest]


def _elastic(energy: Estimate, channel: Channel, wave: Wave, singles: SingleHadrons, threshold: float) -> Solved:
    names = tuple(one.name for one in hadrons_in(channel.hadrons[0]))
    masses, length = [singles.energy(name) for name in names], singles.study.ensemble.dims[0]
    shells = [shell for shell in pairs_in(channel) if shell.names == names]
    if not shells:
        raise Unsupported(f"the basis has no operator of {' '.join(names)}.")
    squares = np.array([shell.squares for shell in shells]) * (2 * np.pi / length) ** 2
    free = np.sqrt(np.array([mass.value for mass in masses]) ** 2 + squares).sum(axis=1)
    shell = shells[np.abs(free - energy.value).argmin()]
    level, inputs = Level(length, channel.frame, shell.squares, wave.axis), [energy, *singles.of(shell), *masses]
    e_cm = level.e_cm(np.array([one.value for one in inputs]))
    if not e_cm > abs(masses[0].value - masses[1].value):
        raise Unsupported("it lies too far below the threshold to be a state of these two hadrons.")
    if e_cm >= threshold:
        raise Unsupported(f"at E_cm = {e_cm:.4g} it lies above the inelastic threshold, {threshold:.4g}.")
    return level, inputs


def _phase_shift(finding: Finding, n: int, wave: Wave, level: Level, inputs: list[Estimate]) -> Quantity:
    chain, channel = finding.chain, f"level {n}"
    e_cm, k2 = (propagated(function, inputs, chain) for function in (level.e_cm, level.k_squared))
    finding.quantities.append(Quantity("E_cm", channel, e_cm, "energy"))
    finding.quantities.append(Quantity("k^2", channel, k2, "energy^2"))
    if k2.value < -2 * k2.error:
        cotangent = propagated(level.k_cot_delta, inputs, chain)
        finding.quantities.append(Quantity("k cot delta", channel, cotangent, "energy"))
        raise Unsupported("it lies below the threshold, where only k cot delta is real.")
    if not k2.value > max(2 * k2.error, 1e-6):
        raise Unsupported("it lies at the threshold within two errors.")
    delta = propagated(level.delta, inputs, chain, period=180)
    if not delta.error < MAX_ERROR:
        raise Unsupported(f"its energy leaves the angle open by more than {MAX_ERROR} degrees.")
    if wave.name == "P" and delta.value < -2 * delta.error:  # so that a resonance rises through 90 degrees
        delta = replace(delta, samples=delta.samples + 180)
    labels = {"level": n, "wave": wave.name, "e_cm": e_cm.value, "k_squared": k2.value, "unit": "degrees"}
    return Quantity("phase shift in degrees", f"{channel}, E_cm = {e_cm.value:.4g}", delta, labels=labels)


def _scattering_length(finding: Finding, wave: Wave, solved: dict[int, Solved], singles: SingleHadrons) -> Quantity:
    if wave.name != "S":
        raise Unsupported("It is an S wave's, and the lowest wave here is P.")
    pion = singles.energy("pi").value
    distances = {n: abs(propagated(one.k_squared, x, finding.chain).value) / pion**2 for n, (one, x) in solved.items()}
    n = min(distances, key=distances.__getitem__, default=0)
    if not distances or distances[n] > NEAR:
        raise Unsupported(f"It needs a level near the threshold, with |k^2| < {NEAR} m_pi^2, and none was fitted.")
    level, inputs = solved[n]
    a = propagated(lambda x: 1 / level.k_cot_delta(x), inputs, finding.chain)
    if a.error > 0.2 * level.length:  # a is then far from linear in the energy
        raise Unsupported("The level's energy is too uncertain for it.")
    # Chiral perturbation theory has m_pi^2 a r = 3 for two pions. A large a goes with r near 2 / m_pi.
    neglected = distances[n] * abs(a.value) * max(1.5, pion * abs(a.value))
    finding.say("The scattering length is 1 / (k cot delta), negative for repulsion. Its error holds the term in k^2.")
    return Quantity("scattering length", f"level {n}", replace(a, external={"effective range": neglected}), "length")
