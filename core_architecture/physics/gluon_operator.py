"""O(t) = sum_x exp(-i p.x) Tr [ F(x) W F(x + path) W^dag ], with the second F brought to x link by link"""

from collections.abc import Iterator

from core_architecture.graph.contractions import Output
from core_architecture.physics import cautions as warn
from core_architecture.physics import gluons, wording
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import path_steps
from core_architecture.plan.kinds.gluon_operator import GluonOperator, indices
from core_architecture.plan.shape import Site
from core_architecture.plan.walls import AT_REST


def lower(m: GluonOperator, ensemble: Ensemble) -> list[Output]:
    pairs = list(map(indices, m.observables))
    near, far = ({frozenset(pair[n : n + 2]) for pair in pairs} for n in (0, 2))
    links = sum(len(path_steps(path)) for path in m.paths)
    products = gluons.CLOVER * len(near | far) + 2 * len(far) * links + len(pairs) * len(m.paths)
    expression = f"{{helper}}({{links}}, {{m}}.indices, {{m}}.paths, {{m}}.momenta, traceless={m.traceless})"
    matrices = len(near | far) + len(far) + 4
    return [gluons.on_slices(m, gluons.links_of(m, m.flow), "strength_pairs", expression, products, matrices)]


def facts(m: GluonOperator, dims: Site) -> Iterator[wording.Fact]:
    yield "Operators", wording.some(m.observables)
    yield "Wilson line W", wording.some(m.paths)
    yield from gluons.facts(m, m.flow)


def cautions(m: GluonOperator, ensemble: Ensemble) -> Iterator[str]:
    yield from warn.of_geometry(m, ensemble.dims, m.momenta or [AT_REST])
