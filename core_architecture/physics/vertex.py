"""G(p', p) = (1/V) sum_z exp(i (p' - p).z) g5 X_a,p'(z)^dag g5 G X_b,p(z), for abar G b and X_p = D^-1 exp(i p.y)"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Output
from core_architecture.graph.node import Node, Number
from core_architecture.graph.waves import Leg, OpenLegs, Transfer, Waves
from core_architecture.physics import bilinears, momentum_propagator, wording
from core_architecture.physics import cautions as warn
from core_architecture.physics.lines import Propagation
from core_architecture.physics.momentum_propagator import from_wave, spelt
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.vertex import Vertex
from core_architecture.plan.operators import Bilinear
from core_architecture.plan.shape import Site


def lower(m: Vertex, ensemble: Ensemble) -> list[Output]:
    quarks = Propagation(m, ensemble)
    waves = Waves(quarks.gauge)
    phases = Transfer(waves, Number("transfer", [None]), sign=1)
    leaving: Leg = "outgoing" if m.has_transfer else "incoming"

    def legs(bilinear: Bilinear) -> tuple[Node, Node]:
        left = from_wave(quarks, m.quark(bilinear.antiquark), leaving)
        return left, from_wave(quarks, m.quark(bilinear.quark), "incoming")

    passes = [(OpenLegs(*sides, phases), rows) for sides, rows in bilinears.between(m, ensemble, legs)]
    return bilinears.closed(m, passes, waves, "add_vertices")


def facts(m: Vertex, dims: Site) -> Iterator[wording.Fact]:
    yield from momentum_propagator.facts(m, dims)
    yield "Outgoing p'", f"{spelt(m.outgoing or [])}, paired with p in order" if m.has_transfer else "equal to p"
    yield from bilinears.facts(m)


def cautions(m: Vertex, ensemble: Ensemble) -> Iterator[str]:
    yield from momentum_propagator.cautions(m, ensemble)
    yield from warn.of_geometry(m, ensemble.dims, [AT_REST])
