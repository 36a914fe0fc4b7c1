"""S(p) = (1/V) sum_x exp(-i p.x) X_p(x), with one solve X_p = D^-1 exp(i p.y) for each momentum"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Output
from core_architecture.graph.links import twisted
from core_architecture.graph.quarks import Dirac
from core_architecture.graph.waves import Leg, Project, Waves, WaveSolve
from core_architecture.physics import wording
from core_architecture.physics.lines import Propagation
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.momentum_propagator import MomentumPropagator
from core_architecture.plan.plane_waves import FourMomentum, PlaneWaves
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import twist_of

MANY_MOMENTA = 32


def lower(m: MomentumPropagator, ensemble: Ensemble) -> list[Output]:
    return [Project(m.name, from_wave(Propagation(m, ensemble), m.quark(m.flavour), "incoming"))]


def from_wave(quarks: Propagation, quark: str, leg: Leg) -> WaveSolve:
    return WaveSolve(Waves(quarks.gauge), Dirac(quark), twisted(quarks.action_links, twist_of(quark)), leg)


def facts(m: PlaneWaves, dims: Site) -> Iterator[wording.Fact]:
    yield "Source", "exp(i p.y) on every site"
    yield "Four-momentum p", f"{spelt(m.momenta)} in units of 2 pi / L"


def cautions(m: PlaneWaves, ensemble: Ensemble) -> Iterator[str]:
    if misfits := m.misfits(ensemble):
        fitting = "half-whole" if ensemble.boundary_sign < 0 else "whole"
        yield (
            f"The boundary in time is {ensemble.t_boundary}, so only a {fitting} nt is a quark's momentum. "
            f"Used as written, though not of that sort: {spelt(misfits)}."
        )
    if len(m.solved_momenta) > MANY_MOMENTA:
        yield (
            f"Its {len(m.solved_momenta):,} momenta are saved only once all are done, and the test job runs them all. "
            "Give both jobs the time for that."
        )
    if any(2 * abs(n) > side for p in m.solved_momenta for n, side in zip(p, ensemble.dims, strict=True)):
        yield "A momentum lies past L/2, where it is the same as one smaller by L."


def spelt(momenta: list[FourMomentum]) -> str:
    return wording.some([f"({', '.join(f'{n:g}' for n in p)})" for p in momenta])
