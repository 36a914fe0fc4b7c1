"""C(t) = sum_x exp(-i p.(x - x0)) <O_sink(x, t) O_source^dag(x0)>: the Wick terms on each site, summed over slices."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core_architecture.graph.contractions import Contraction, Output, Zero, combined
from core_architecture.graph.derivatives import derivatives_among
from core_architecture.physics import cautions as warn
from core_architecture.physics import hadron_pairs, wording
from core_architecture.physics.lines import Quarks, channels_of, sink_phases
from core_architecture.physics.symmetry import SYMMETRIES, orbit
from core_architecture.physics.zeros import zero_refusal
from core_architecture.plan.brackets import total_momenta
from core_architecture.plan.currents import SMEARED_CURRENT, is_local, names_a_matrix_element
from core_architecture.plan.disconnected import closes
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.shape import Site
from core_architecture.wick.expansion import Channel, Expression, two_point
from core_architecture.wick.probes import evaluate, vanishes


def lower(m: TwoPoint, ensemble: Ensemble) -> list[Output]:
    quarks = Quarks(m, m.source, ensemble)
    passes: dict[object, dict[int, Expression]] = defaultdict(lambda: defaultdict(tuple))
    for row, channel in enumerate(_channels(m, quarks)):
        if hadron_pairs.has_brackets(channel):
            continue
        terms = two_point(channel)
        if vanishes(terms):
            if m.disconnected and closes(channel.sink) and closes(channel.source):
                continue
            raise zero_refusal(channel)
        for term in terms:  # with a line, one with no W must stay in the loop over paths too
            passes[None if m.line else derivatives_among(term.propagators)][row] += (term,)
    phases = sink_phases(m, quarks)
    factor = kind_file(__package__, m.sink.shape).SINK_FACTOR
    outputs = hadron_pairs.outputs(m, _channels(m, quarks), quarks.samples)
    for rows in passes.values():
        outputs += combined([Contraction(m.name, tuple(rows.items()), factor=factor)], phases)
    return outputs or [Zero(m.name, quarks.samples)]


def facts(m: TwoPoint, dims: Site) -> Iterator[wording.Fact]:
    yield from wording.of_correlator(m, dims, kinematics=[])
    if total_momenta(m.operators):
        yield "Brackets", "each is summed over the slice with its own momentum; every line comes from the source"


def cautions(m: TwoPoint, ensemble: Ensemble) -> Iterator[str]:
    channels = _channels(m, Quarks(m, m.source, ensemble))
    on_one_site = not (m.has_derivative or any(map(hadron_pairs.has_brackets, channels)))
    values = [evaluate(two_point(one), orbit) + np.zeros(SYMMETRIES) for one in channels if on_one_site]
    yield from warn.of_means(m, ensemble, values, transfers=[])
    if names_a_matrix_element(m.name) and not (is_local(m.sink) or m.auxiliary):
        yield SMEARED_CURRENT
    yield from warn.of_operators(m, channels)
    yield from warn.of_geometry(m, ensemble.dims, m.momenta)


def _channels(m: TwoPoint, quarks: Quarks) -> list[Channel]:
    return channels_of(m, quarks.lines(m))
