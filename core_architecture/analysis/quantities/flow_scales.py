"""t0 and w0, and the topological susceptibility <Q^2> / V at the last flow time."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding, Quantity, Unsupported
from core_architecture.analysis.reweighting import as_measured, product
from core_architecture.analysis.statistics import Estimate, resample
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.flow import Flow

INDEPENDENT = 20
"""Values of Q, and changes of its sector, that a susceptibility needs."""
SMOOTH = 0.5
"""The flow time at which the flow's radius is two spacings."""


def analyze(finding: Finding, data: Data, m: Flow, study: Study) -> None:
    if m.per_time_slice:
        raise Unsupported("They need the mean over the whole lattice, and not each time slice.")
    for name in ("t0", "w0"):
        if name in finding.headline:
            finding.answer(name, finding.headline[name], finding.plot_of("t^2 E"))
        else:
            said = [text for text in finding.notes if text.startswith((f"No {name}: ", "No t0 or w0: "))]
            cause = said[0].partition(": ")[2] if said else "it needs the observable E."
            finding.lacks(name, cause[0].upper() + cause[1:])
    try:
        finding.answer(
            "topological_susceptibility", _susceptibility(finding, data, study), finding.plot_of("Q", _last(data))
        )
    except Unsupported as reason:
        finding.lacks("topological susceptibility", reason)


def _last(data: Data) -> str:
    return f"flow time {max(data.axes['flow_time']):g}"


def _susceptibility(finding: Finding, data: Data, study: Study) -> Quantity:
    chain, time = finding.chain, max(data.axes["flow_time"])
    if "Q" not in data.axes["observable"]:
        raise Unsupported("It needs Q: add the clause `observables E, Q`.")
    if time < SMOOTH:
        raise Unsupported(f"Before the flow time {SMOOTH}, Q is mostly short-distance noise.")
    if chain.size < INDEPENDENT:
        raise Unsupported(f"It needs {INDEPENDENT} independent configurations, and there are {chain.size} in all.")
    charge = data.select(observable="Q", flow_time=time).values.real
    mean, square = (Estimate.of(resample(values), chain) for values in (charge, product(charge, charge, chain.weights)))
    changes = np.count_nonzero(np.diff(as_measured(charge, chain.weights)[chain.order].round()))
    history = f"Q changes its sector {changes} times in {chain.size} configurations, with tau_int = {mean.tau_int:.1f}"
    independent = chain.size / (2 * max(mean.tau_int, square.tau_int))
    if not (changes >= INDEPENDENT and independent >= INDEPENDENT):
        raise Unsupported(f"The history is frozen or too short: {history}.")
    if abs(mean.value) > 4 * mean.error:
        raise Unsupported(
            f"The mean of Q is not zero within errors, so the history has not met all sectors: {history}."
        )
    finding.say(f"{history}.")
    volume = study.ensemble.volume
    estimate = replace(square, samples=square.samples / volume, statistical=square.statistical / volume)
    return Quantity("topological susceptibility", _last(data), estimate, "energy^4")
