"""The one-end trick: the source (1 / V3) (abar eta) G (eta^dag exp(-i p.x) b), for one hit and one momentum at a time.

Each is an ordinary correlator, on a field whose propagators start from that noise.
"""

import itertools
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from core_architecture.plan.correlator import AT_REST, Correlator, Momentum
from core_architecture.plan.fields import Boost, Smearing
from core_architecture.plan.shape import ORIGIN, Site
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lattice import waves
from core_architecture.verify.reference.noise import entries

Estimator = Callable[[Any, Background, str, Matrices], Estimate]
Start = Callable[[str, bool, int, str | None, Boost, Momentum], np.ndarray]


class _Noisy(Background):
    """A baryon's propagator has 24 columns: those at rest, and then those of its last quark."""

    def __init__(self, field: Background, start: Start, p: Momentum, baryon: bool) -> None:
        vars(self).update(vars(field))
        self._start, self._p, self._baryon = start, p, baryon

    def propagator(
        self,
        mass: str,
        anti: bool,
        x0: Site,
        shape: str,
        smearing: Smearing | None,
        boost: Boost,
        k: Momentum = AT_REST,
    ) -> np.ndarray:
        assert k == AT_REST  # a noise wall has no quark momenta
        momenta = [AT_REST, self._p] if self._baryon else [AT_REST if anti else self._p]
        spec = smearing.model_dump_json() if smearing else None
        solved = [self._start(mass, anti, x0[3], spec, boost, p) for p in momenta]
        sites = solved[0].shape[:-1]
        return np.concatenate([quarks.reshape(*sites, 4, 12) for quarks in solved], axis=-1).reshape(*sites, -1)


def from_noise(estimator: Estimator, m: Correlator, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    dims = field.ensemble.dims
    axes = m.axes(dims)
    split = [axis for axis in matrices if axis in ("hit", "p", "q")]
    inner = {axis: np.eye(1) if axis in split else matrix for axis, matrix in matrices.items()}
    shape = [len(axes[axis]) if axis in split else len(matrix) for axis, matrix in matrices.items()]
    corr, size = np.zeros(shape, complex), np.zeros(shape)
    for hit in axes["hit"]:
        start = _start(m, field, cfg, hit)
        for (i, p), (j, q) in itertools.product(enumerate(axes["p"]), enumerate(axes.get("q", [AT_REST]))):
            single = m.model_copy(update={"momenta": [p]} | ({"transfers": [q]} if "q" in axes else {}))
            noisy = _Noisy(field, start, (p[0] - q[0], p[1] - q[1], p[2] - q[2]), m.fermionic)
            found = estimator(single, noisy, cfg, {axis: inner[axis] for axis in inner if axis != "hit"})
            at = {"hit": hit, "p": slice(i, i + 1), "q": slice(j, j + 1)}
            place = tuple(at.get(axis, slice(None)) for axis in matrices)
            corr[place], size[place] = found
    volume = math.prod(dims[:3])
    left = [matrix if axis in split else None for axis, matrix in matrices.items()]
    return Estimate(corr / volume, size / volume).folded(left)


def _start(m: Correlator, field: Background, cfg: str, hit: int) -> Start:
    noise, dims = m.source.noise, field.ensemble.dims
    assert noise
    eta = entries(noise, cfg, hit, dims)[..., 0, :]
    # From the source's colour to the quark's. Diluted in spin, the source has one colour only.
    colour = np.multiply.outer(eta, [1, 0, 0]) if noise.dilution else np.multiply.outer(eta[..., 0], np.eye(3))

    @cache
    def start(mass: str, anti: bool, t: int, smearing: str | None, boost: Boost, p: Momentum) -> np.ndarray:
        wall = waves([p], ORIGIN, dims)[..., None, None] * (colour[t].conj() if anti else colour[t])
        columns = np.einsum("...ab,rs->...arbs", wall, np.eye(4)).reshape(*wall.shape[:-1], 48)
        spec = Smearing.model_validate_json(smearing) if smearing else None
        source = np.zeros((dims[3], *columns.shape[1:]), complex)
        source[[t]] = field.smear_quarks(columns, [t], spec, boost, anti)
        return field.solve(mass, anti, source)

    return start
