"""L(t) = - sum_d eta_d^dag [ slice t: exp(i q.x) G ] S eta_d

Volume noise supplies the line from a bilinear to itself, as S eta_d eta_d^dag. One solve serves every current,
transfer, path and flow time.
"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Output
from core_architecture.graph.loops import Batches, ColumnProducts, NoiseColumns, PhasesFromOrigin
from core_architecture.graph.node import Node, Number
from core_architecture.graph.scopes import Gauge
from core_architecture.physics import bilinears, wording
from core_architecture.physics import cautions as warn
from core_architecture.physics.lines import Propagation
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.quark_loop import QuarkLoop
from core_architecture.plan.operators import Bilinear
from core_architecture.plan.shape import Site
from core_architecture.text import counted


def lower(m: QuarkLoop, ensemble: Ensemble) -> list[Output]:
    quarks, batches = Propagation(m, ensemble), _batches(m)
    eta = NoiseColumns(batches)
    phases = PhasesFromOrigin(quarks.gauge, Number.of(m, "transfers"), sign=1)

    def ends(bilinear: Bilinear) -> tuple[Node, Node]:
        return eta, quarks.solve(m.quark(bilinear.quark), eta)

    passes = [(ColumnProducts(*sides, phases), rows) for sides, rows in bilinears.between(m, ensemble, ends, m.flow)]
    return bilinears.closed(m, passes, batches, "add")


def facts(m: QuarkLoop, dims: Site) -> Iterator[wording.Fact]:
    noise, batches = m.noise, _batches(m)
    where = f"the time slices {wording.some(m.slices)}" if m.slices else "every site"
    yield "Noise", f"{noise.group} on {where}, {counted(noise.hits, 'hit')}, seed {noise.seed}"
    parts = [*noise.dilution, *[f"time interlace {noise.interlace}"] * bool(noise.interlace)]
    yield "Dilution", ", ".join(parts) or "none"
    if noise.probes:
        yield "Hierarchical probing", f"{noise.probes} vectors, which are not independent within a hit"
    each, total = counted(batches.columns(1, dims), "column"), batches.columns(noise.hits, dims)
    yield "Solves", f"{each} a hit for each quark, so {total:,} in all, taken up to twelve at a time"
    yield "Transfer q", wording.momenta(m.transfers)
    yield from bilinears.facts(m)
    if m.flow:
        yield wording.quark_flow(m.flow)


def cautions(m: QuarkLoop, ensemble: Ensemble) -> Iterator[str]:
    yield from warn.of_geometry(m, ensemble.dims, m.transfers)
    if "hit" in m.reduce and m.noise.hits > 1:
        yield "A product of two loops that are each reduced over the same hits is biased. Keep the hits to form one."


def _batches(m: QuarkLoop) -> Batches:
    any_hits = m.noise.model_copy(update={"hits": 1})
    shape = f"noise on {counted(len(m.slices), 'time slice')}" if m.slices else "volume noise"
    return Batches(Gauge(m.gauge_fixing), shape, any_hits, tuple(m.slices or ()))
