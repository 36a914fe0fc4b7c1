"""A correlator with disconnected diagrams is analysed three times: as the sum, and as each of its two parts."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, cast

import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.disconnected import Terms, inserted_terms, singlet_terms, without_vacuum
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.results import Results
from core_architecture.analysis.reweighting import relative_weights
from core_architecture.plan.companions import companions_of
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.measurement import Measurement

Share = Literal["", "connected", "disconnected"]
"""Empty for a whole measurement."""
NO_SUM = "There is no sum. It needs a configuration with all its sources, t_seq and loops in one run."
_SAID = {
    "connected": "This is the connected part alone, and lacks the disconnected diagrams.",
    "disconnected": "This is the disconnected part alone, with the vacuum's share subtracted.",
}


def shares_of(name: str, data: Data, results: Results) -> list[tuple[str, Share, Data]]:
    """Each with the name of its finding. Where the diagrams were asked for, only the sum has the measurement's own."""
    m = cast(Correlator, results.gathered[name].measurement)
    if not m.is_connected_part:
        return [(name, "", data)]
    if not m.disconnected:
        return [(name, "connected", data)]
    connected: tuple[str, Share, Data] = f"{name}.connected", "connected", data
    found: dict[str, Terms] = {}
    for run, own in results.origins(name):
        if getattr(own, "disconnected", None):
            companions = companions_of(own, run.plan.measurements)
            whole = set(data.axes["config"]).intersection(*(_whole_on(run, one) for one in (own, *companions)))
            found |= {config: _terms(cast(Correlator, own), companions, run, config) for config in whole - found.keys()}
    configs = [config for config in data.axes["config"] if config in found]
    if not (configs and data.values.size):
        return [connected]
    terms = [found[config] for config in configs]
    rows = without_vacuum(terms, relative_weights(data._factors, configs))
    loops = replace(data, values=_as_stored(m, rows, data, results), axes=data.axes | {"config": configs})
    total = replace(loops, values=loops.values + data.values[list(map(data.axes["config"].index, configs))])
    return [(name, "", total), connected, (f"{name}.disconnected", "disconnected", loops)]


def name_share(finding: Finding, share: Share, m: Measurement) -> None:
    """A part never bears the name of the whole. The conserved charge is a count of quarks, to which no loop adds."""
    asked = getattr(m, "disconnected", None)
    if not share:
        if asked:
            finding.say("This is the sum of the connected and the disconnected part, with errors that hold both.")
        return
    finding.say(_SAID[share])
    named = {id(one): replace(one, name=f"{share} {one.name}") for one in finding.quantities}
    named = {key: one for key, one in named.items() if "conserved" not in one.name}
    finding.headline = {} if asked else {key: named.get(id(one), one) for key, one in finding.headline.items()}
    finding.quantities = [named.get(id(one), one) for one in finding.quantities]
    finding.answers = [named.get(id(one), one) for one in finding.answers]
    finding.lists = {key: [named.get(id(one), one) for one in listed] for key, listed in finding.lists.items()}


def _whole_on(results: Results, m: Measurement) -> set[str]:
    """The configurations on which it has all its sources and hits."""
    gathered = results.gathered[m.name]
    return gathered.values.keys() - set(gathered.partial)


def _terms(m: Correlator, companions: list[Measurement], results: Results, config: str) -> Terms:
    loops, *others = (results.stored(one.name, config) for one in companions)
    if not others:
        return singlet_terms(m, results.ensemble.dims, loops.corr)
    (hadron,) = others
    # Each correction of all-mode averaging must meet the loop at its own source.
    values = hadron.parts["sloppy"] + hadron.parts["correction"] if m.sloppy else hadron.corr
    return inserted_terms(cast(ThreePoint, m), results.ensemble.dims, loops.corr, values, hadron.axes["source"])


def _as_stored(m: Correlator, rows: np.ndarray, data: Data, results: Results) -> np.ndarray:
    """With the measurement's windows, sums and means, and on the labels that `data` has."""
    axes = {axis: labels for axis, labels in m.axes(results.ensemble.dims).items() if axis not in ("source", "hit")}
    values, reduce = rows.reshape(len(rows), *map(len, axes.values())), dict[str, str](m.reduce.items())
    for position, (axis, labels) in reversed(list(enumerate(axes.items(), 1))):
        kept = data.axes.get(axis) or m.windows.get(axis, labels)
        values = values.take([labels.index(label) for label in kept], position)
        if axis in reduce:
            values = getattr(np, reduce[axis])(values, axis=position)
    return values
