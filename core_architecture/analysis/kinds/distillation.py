"""C(t) - <O(t0 + t)> <O'(t0)^dag>, and then the energies of any two-point function."""

from dataclasses import replace

import numpy as np

from core_architecture.analysis import gauge
from core_architecture.analysis.bases import equivalents, mean_of, numbered
from core_architecture.analysis.data import Data, chain_of
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.gathered import Vacuum
from core_architecture.analysis.levels import Levels, thermal_gap
from core_architecture.analysis.reweighting import reweighted
from core_architecture.analysis.single_hadrons import SingleHadrons, view
from core_architecture.analysis.statistics import Array
from core_architecture.analysis.study import Study
from core_architecture.plan.irreps.channel import channel_of
from core_architecture.plan.kinds.distillation import Distillation
from core_architecture.text import listing

IN_OVERVIEW = True
_WHOLE = ("all", "connected")


def analyze(finding: Finding, data: Data, m: Distillation, study: Study) -> None:
    if m.has_vacuum and m.reduce.keys() - {"source"}:
        finding.say("Its vacuum values are not subtracted, since it is summed over more than its sources.")
        return gauge.find_means(finding, data)
    rows = equivalents(m, data, study)
    if rows[0][0].name != m.name:
        return finding.say(f"It is averaged into {rows[0][0].name}, whose row and frame are equivalent.")
    if len(rows) > 1:
        others = listing([one.name for one, _ in rows[1:]], 6)
        finding.say(f"It is averaged on each configuration with its equivalent rows and frames: {others}.")
    if m.has_vacuum and finding.chain.size < 2:
        finding.say("Its vacuum values are not subtracted, since one configuration gives no mean.")
    elif m.has_vacuum:
        rows = [(one, subtracted(own, one, study.vacuum[one.name])) for one, own in rows]
        finding.say("The product of the two ends' mean vacuum values is subtracted.")
    data = numbered(mean_of([own for _, own in rows]), m)
    whole = [kept for kept in m.diagrams if kept in _WHOLE]
    if not whole or m.open_spin or "t" not in data.axes:
        return gauge.find_means(finding, data)
    if len(whole) < len(m.diagrams):
        finding.say("A single class of diagrams has no energies, so it is plotted and not fitted.")
        gauge.find_means(finding, _classes(data, [kept for kept in m.diagrams if kept not in whole]))
    if "diagram" in data.axes:
        data = _classes(data, sorted(whole))  # so that the headline is that of `all`
    if not {"spectrum", "phase_shift"} & set(m.quantities or ()) or m.pairs != "matrix":
        return Levels(finding, data, view(m), study.ensemble).run()
    gap = thermal_gap(channel_of(m.basis, m.momenta[0]), SingleHadrons(finding, study)) if m.basis else None
    Levels(finding, data, view(m), study.ensemble, gap).only_levels()


def subtracted(data: Data, m: Distillation, vacuum: dict[str, Vacuum]) -> Data:
    """Each configuration gets C - a b - (a_i - a) b - a (b_i - b), whose mean and error are those of C - a b.

    The last term removes the bias of a product of means. A single class of diagrams loses its own product only.
    """
    ends = [_ends(m, vacuum[config], data.axes["t"]) for config in data.axes["config"]]
    weights = chain_of(data).weights
    sinks, sources = (reweighted(np.array(end), weights) for end in zip(*ends, strict=True))
    sink, source = sinks.mean(axis=0), sources.mean(axis=0)
    products = sinks * source + sink * sources - sink * source
    products -= (sinks - sink) * (sources - source) / (len(ends) - 1)
    return replace(data, values=data.values - products.reshape(data.values.shape))


def _ends(m: Distillation, vacuum: Vacuum, times: list[int]) -> tuple[Array, Array]:
    """<O(t0 + t)> and <O'(t0)^dag> on the correlator's own slices, whose noise they then cancel."""
    sinks, sources = np.split(vacuum.values, [len(m.sink.operators)])
    later = np.add.outer(vacuum.sources, times) % sinks.shape[-1]
    sinks, sources = sinks[..., later].mean(axis=-2), sources[..., vacuum.sources].mean(axis=-1, keepdims=True)
    return (sinks[:, None], sources[None]) if m.pairs == "matrix" else (sinks, sources)


def _classes(data: Data, kept: list[str]) -> Data:
    places = [data.axes["diagram"].index(name) for name in kept]
    values = data.values.take(places, list(data.axes).index("diagram"))
    return replace(data, values=values, axes=data.axes | {"diagram": kept})
