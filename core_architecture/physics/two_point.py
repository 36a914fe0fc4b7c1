"""C(t) = sum_x exp(-i p.(x - x0)) <O_sink(x, t) O_source^dag(x0)>: the Wick terms on each site, summed over slices."""

from collections.abc import Iterator

from core_architecture.graph.contractions import Contraction, Output, Phases, combined
from core_architecture.graph.node import Number
from core_architecture.physics import cautions as warn
from core_architecture.physics import wording
from core_architecture.physics.lines import Lines, Quarks, channels_of
from core_architecture.physics.symmetry import orbit
from core_architecture.physics.zeros import zero_refusal
from core_architecture.plan.currents import SMEARED_CURRENT, is_local, names_a_matrix_element
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.language import parse_operator
from core_architecture.plan.shape import Site
from core_architecture.wick.expansion import Channel, two_point
from core_architecture.wick.probes import evaluate, vanishes
from core_architecture.wick.vertex import FIELDS


def lower(m: TwoPoint, ensemble: Ensemble) -> list[Output]:
    quarks = Quarks(m, m.source, ensemble)
    rows = []
    for row, channel in enumerate(_channels(m, quarks)):
        terms = two_point(channel)
        if vanishes(terms):
            raise zero_refusal(channel)
        rows.append((row, terms))
    contraction = Contraction(m.name, tuple(rows), factor=kind_file(__package__, m.sink.shape).SINK_FACTOR)
    # A wall's fields carry their momenta themselves.
    momenta = Number("", [[0, 0, 0]]) if "sink" in m.wall_momenta else Number.of(m, "momenta")
    return combined([contraction], Phases(quarks.samples, momenta, sign=-1))


def facts(m: TwoPoint, dims: Site) -> Iterator[wording.Fact]:
    yield from wording.of_correlator(m, dims, kinematics=[])


def cautions(m: TwoPoint, ensemble: Ensemble) -> Iterator[str]:
    channels = _channels(m, Quarks(m, m.source, ensemble))
    values = [evaluate(two_point(channel), orbit) for channel in channels]
    yield from warn.of_means(m, ensemble, values, transfers=[])
    if names_a_matrix_element(m.name) and not (is_local(m.sink) or m.auxiliary):
        yield SMEARED_CURRENT
    yield from warn.of_operators(m, channels)
    yield from warn.of_geometry(m, ensemble.dims, m.momenta)


def _channels(m: TwoPoint, quarks: Quarks) -> list[Channel]:
    direct = {field: quarks.at_sink(m, field) for field in FIELDS}
    displaced = {}
    if m.line:
        carried = []
        for text in m.sink.operators:
            carried += [bilinear.quark for bilinear in parse_operator(text).bilinears if bilinear.displaced]
        displaced = dict(zip(carried, quarks.displaced(m, [direct[field] for field in carried]), strict=True))
    return channels_of(m, Lines(tuple(direct.values()), tuple(map(displaced.get, FIELDS))))
