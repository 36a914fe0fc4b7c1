"""Solves that are checked: QUDA returns normally from one that did not converge."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import cupy
import numpy as np
from pyquda.dirac import setGlobalReconstruct
from pyquda.enum_quda import QudaReconstructType
from pyquda_utils import core

from .launch import say
from .resident import CommonError, load_dirac
from .slices import sum_over_ranks

RESTARTS = 3
REFINEMENTS = 3


class SolveError(CommonError):
    """A solve missed its tolerance."""


class Sloppy(NamedTuple):
    """The loose solves of all-mode averaging."""

    tolerance: float
    mark: float
    """A factor on each solution: 1, but in the rehearsal, which can't foresee a solver's own error."""


@dataclass
class Quark:
    """One mass's parameters from job.json, and what its solves from the present source have shown."""

    name: str
    mass: float
    csw: float
    tolerance: float
    multigrid: list[list[int]] | None
    mrhs: int
    residuals: list[float] = field(default_factory=list)
    untrusted: set[int] = field(default_factory=set)
    twist: list[float] | None = None
    anisotropy: dict[str, float] = field(default_factory=dict)
    sloppy: Sloppy | None = None
    """Set while the present sample is a loose one."""

    @property
    def xi_0(self) -> float:
        return self.anisotropy["xi_0"]

    @property
    def csw_spatial(self) -> float:
        return self.anisotropy["csw_spatial"]


def keep_two_rows() -> None:
    """Has the operators that are made from now on store 12 numbers of a link in their inner solvers, not 8.

    In half precision 8 numbers rebuild some links only to 5e-3, and BiCGStab can stall (see CLQCD/PyQUDA#7).
    """
    twelve = QudaReconstructType.QUDA_RECONSTRUCT_12
    setGlobalReconstruct("wilson", sloppy=twelve, refinement_sloppy=twelve, precondition=twelve)


def keep_whole_links(dirac: Any) -> None:
    """QUDA would rebuild each link from a part, as if it lay in SU(3). The residual would not show that."""
    whole = QudaReconstructType.QUDA_RECONSTRUCT_NO
    dirac.setReconstruct(cuda=whole, sloppy=whole, refinement_sloppy=whole, precondition=whole, eigensolver=whole)


def solve(dirac: Any, source: Any, quark: Quark, links: Any = None) -> Any:
    """D^-1 source on `links`, for a LatticePropagator, with `quark` as job.light.

    Inside `with dirac.useGauge(links)`, they may be left out.
    """
    load_dirac(dirac, links)
    norms = {column: math.sqrt(source.getFermion(*column).norm2()) for column in np.ndindex(4, 3)}
    if not all(map(math.isfinite, norms.values())):
        raise SolveError(f"the source of a {quark.name} solve holds NaN or infinity")
    # QUDA aborts on a zero column, and a projector leaves some.
    columns = [column for column, norm in norms.items() if norm > 0]
    solution = core.LatticePropagator(source.latt_info)
    for start in range(0, len(columns), quark.mrhs):
        batch = columns[start : start + quark.mrhs]
        b = core.MultiLatticeFermion(source.latt_info, len(batch))
        for i, column in enumerate(batch):
            b[i] = source.getFermion(*column) / norms[column]
        x = _checked_solve(dirac, b, quark)
        for i, column in enumerate(batch):
            solution.setFermion(x[i] * norms[column], *column)
        del b, x
    return solution


def judge_solution(dirac: Any, source: Any, solution: Any, quark: Quark, links: Any) -> float:
    """The largest true residual of a propagator that was solved for elsewhere. `quark` notes it like a solve's."""
    load_dirac(dirac, links)
    r2, x2 = [], []
    for column in np.ndindex(4, 3):
        b, x = source.getFermion(*column), solution.getFermion(*column)
        norm2 = b.norm2() or 1.0
        r2.append(_slice_norms(b - dirac.mat(x)) / norm2)
        x2.append(_slice_norms(x) / norm2)
    quark.residuals.append(float(np.sqrt(np.sum(r2, axis=1).max())))
    quark.untrusted.update(np.flatnonzero(np.sum(r2, axis=0) >= _threshold(quark) ** 2 * np.sum(x2, axis=0)).tolist())
    return quark.residuals[-1]


def _threshold(quark: Quark) -> float:
    """A heavy quark's late slices can lie below any global residual, so each slice is judged by its own solution."""
    return min(max(1e4 * quark.tolerance, 1e-8), 1e-2)


def _checked_solve(dirac: Any, b: Any, quark: Quark) -> Any:
    cupy.get_default_memory_pool().free_all_blocks()  # QUDA aborts for want of memory that CuPy only keeps in reserve
    if quark.sloppy:
        return _loose_solve(dirac, b, quark, quark.sloppy)
    x = dirac.invertMultiSrc(b)
    threshold = _threshold(quark)
    for refinement in range(REFINEMENTS + 1):
        r2 = np.array([_converge(dirac, b[i], x[i], quark) for i in range(b.L5)])
        # On slices that the iterations have not reached, both sides are zero.
        poor = r2.sum(axis=0) >= threshold**2 * sum(_slice_norms(x[i]) for i in range(b.L5))
        if not poor.any() or refinement == REFINEMENTS:
            break
        for i in range(b.L5):
            x[i] += _correction(dirac, b[i] - dirac.mat(x[i]), poor)
    quark.residuals.append(math.sqrt(r2.sum(axis=1).max()))
    quark.untrusted.update(np.flatnonzero(poor).tolist())
    return x


def _loose_solve(dirac: Any, b: Any, quark: Quark, sloppy: Sloppy) -> Any:
    """On the same operator and multigrid. No slice is refined or distrusted: the exact sources correct them all."""
    tolerance, dirac.invert_param.tol = dirac.invert_param.tol, sloppy.tolerance
    try:
        x, loose = dirac.invertMultiSrc(b), replace(quark, tolerance=sloppy.tolerance)
        quark.residuals += [math.sqrt(_converge(dirac, b[i], x[i], loose).sum()) for i in range(b.L5)]
    finally:
        dirac.invert_param.tol = tolerance
    x.data[:] *= sloppy.mark
    return x


def _converge(dirac: Any, b: Any, x: Any, quark: Quark) -> np.ndarray:
    """|b - D x|^2 on each slice, for |b| = 1. A solver can stall or return early, so x is first mended in place."""
    previous = math.inf
    for restart in range(RESTARTS + 1):
        r = b - dirac.mat(x)
        r2 = _slice_norms(r)
        residual = math.sqrt(r2.sum())
        if residual <= max(10 * quark.tolerance, 1e-14):
            return r2
        if restart == RESTARTS or not residual < previous:
            break
        say(f"a {quark.name} solve stopped at a true residual of {residual:.1e}, and is restarted on it")
        previous, tolerance = residual, dirac.invert_param.tol
        dirac.invert_param.tol = min(quark.tolerance / min(residual, 1), 0.1)
        x += dirac.invert(r / residual) * residual
        dirac.invert_param.tol = tolerance
    raise SolveError(
        f"a {quark.name} solve did not converge: its true residual is {residual:.1e}, not "
        f"{quark.tolerance:.0e}. Raise the ensemble's max_iterations, or check its mass."
    )


def _correction(dirac: Any, r: Any, poor: np.ndarray) -> Any:
    """D^-1 r on the poor slices alone: the rounding of the others would drown them."""
    latt_info = r.latt_info
    for t in range(latt_info.Lt):
        if not poor[latt_info.gt * latt_info.Lt + t]:
            r.data[:, t] = 0
    norm = math.sqrt(r.norm2())
    return dirac.invert(r / norm) * norm if norm > 0 else r


def _slice_norms(x: Any) -> np.ndarray:
    """|x|^2 on each time slice of the whole lattice."""
    return sum_over_ranks(x.latt_info, (abs(x.data) ** 2).sum(axis=(0, 2, 3, 4, 5, 6)).get(), 0)
