"""The dispersion relation E^2 = m^2 + c^2 p^2, with p = 2 pi n / L. In the continuum c is 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from core_architecture.analysis.findings import Band, Finding, Plot, Quality, Quantity, Series, Unsupported
from core_architecture.analysis.fitting import MIN_P_VALUE, Points
from core_architecture.analysis.statistics import Estimate
from core_architecture.plan.ensemble import Ensemble


def find_dispersion(finding: Finding, channel: str, energies: dict[Any, Quantity | None], ensemble: Ensemble) -> None:
    try:
        finding.quantities += filter(None, [fit_dispersion(finding, channel, energies, ensemble)])
    except Unsupported as reason:
        finding.say(f"No dispersion relation. {reason}", channel)


def p_squared(momentum: Any, ensemble: Ensemble) -> float:
    turns = np.divide(momentum, ensemble.dims[:3])
    return round(float(np.sum((2 * np.pi * (turns - turns.round())) ** 2)), 12)  # n and n - L are one momentum


def fit_dispersion(
    finding: Finding, channel: str, energies: Mapping[Any, Quantity | None], ensemble: Ensemble
) -> Quantity | None:
    """The slope, whose plot it adds to the finding."""
    shells: dict[float, list[Estimate]] = {}
    for momentum, energy in energies.items():
        shells.setdefault(p_squared(momentum, ensemble), []).extend([energy.estimate] if energy else [])
    x = np.array(sorted(p2 for p2 in shells if shells[p2]))
    if len(x) < 2:
        if len(shells) > 1 and len(x):
            finding.say("No dispersion relation: it needs energies at two values of p^2.", channel)
        return None
    squares = np.stack([np.mean([energy.samples**2 for energy in shells[p2]], axis=0) for p2 in x], axis=1)
    spread = np.array([np.mean([2 * energy.value * energy.spread for energy in shells[p2]]) for p2 in x])
    chain = finding.chain
    plot = Plot(channel, "p^2", "E^2", [Series("", x, squares[0], np.hypot(chain.error(squares), spread))])
    finding.plots.append(plot)
    data = Points(x, squares, chain, spread, finding.steering)
    # Lattice artefacts grow with p, so the largest momenta go first.
    for count in range(min(len(x), data.most), min(len(x), 3) - 1, -1):
        fit = data.fit_linear("line", np.arange(count), np.vander(x[:count], 2))
        if fit and not fit.p_value < MIN_P_VALUE:
            break
    else:
        raise Unsupported("E^2 is not linear in p^2 within errors.")
    spreads = fit.response * spread[fit.points]
    line = np.stack([data.parameter(fit, n) for n in range(2)], axis=1)
    quality = Quality(fit.model, fit.window, fit.chi2, fit.dof, fit.p_value, 1.0, 1)
    slope = Estimate.of(line[:, 0], chain, float(np.linalg.norm(spreads[0])))
    name = "c^2 / xi^2" if ensemble.anisotropy else "c^2"  # E is in units of 1 / a_t, and p of 1 / a_s
    design = np.vander(np.linspace(0, fit.window[1], 20), 2)
    error = np.hypot(chain.error(line @ design.T), np.linalg.norm(design @ spreads, axis=1))
    plot.band = Band(design[:, 0], design @ line[0], error)
    return Quantity(name, channel, slope, quality=quality)
