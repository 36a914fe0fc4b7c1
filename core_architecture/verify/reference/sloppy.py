"""corr = sloppy + the mean over sources of correction, where correction = (N / n) (exact - sloppy) on n of N sources.

A loose solve's error belongs to its solver. So here, as in the rehearsal's job, a loose solution is the exact one times
`mark`: each solve that is made the wrong way then changes a correlator by that factor.
"""

from typing import Any, Literal

import numpy as np

from core_architecture.plan.correlator import Correlator
from core_architecture.runtime.positions import exact_sources
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.one_end import Estimator

Part = Literal["corr", "sloppy", "correction"]


class _Loose(Background):
    def __init__(self, field: Background, mark: float) -> None:
        vars(self).update(vars(field))
        self._exact, self._mark = field, mark

    def propagator(self, *arguments: Any, **keys: Any) -> np.ndarray:
        return self._mark * self._exact.propagator(*arguments, **keys)

    def solve(self, *arguments: Any, **keys: Any) -> np.ndarray:
        return self._mark * self._exact.solve(*arguments, **keys)


def all_modes(
    estimator: Estimator, part: Part, m: Correlator, field: Background, cfg: str, matrices: Matrices
) -> Estimate:
    assert m.sloppy
    sites = m.source.sites(field.ensemble.dims)
    chosen = exact_sources(m.sloppy.exact, m.sloppy.draw_seed, cfg, len(sites))
    few = m.model_copy(update={"source": m.source.model_copy(update={"positions": [sites[n] for n in chosen]})})
    loose = estimator(m, _Loose(field, m.sloppy.mark), cfg, {**matrices, "source": np.eye(len(sites))})
    exact = estimator(few, field, cfg, {**matrices, "source": np.eye(len(chosen))})

    correction = np.zeros_like(loose.corr)
    correction[chosen] = len(sites) / len(chosen) * (exact.corr - loose.corr[chosen])
    parts = {"corr": loose.corr + correction.mean(axis=0), "sloppy": loose.corr, "correction": correction}
    return Estimate(parts[part], loose.size + exact.size.mean(axis=0)).folded([matrices["source"]])
