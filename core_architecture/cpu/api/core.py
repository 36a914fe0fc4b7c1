"""The functions of `pyquda_utils.core`. Multigrid and `mrhs` are ignored: they don't change a solution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core_architecture.cpu.api import comm, source
from core_architecture.cpu.api.dirac import CloverWilsonDirac, FermionDirac
from core_architecture.cpu.api.field import LatticePropagator
from core_architecture.cpu.api.info import LatticeInfo

__all__ = [
    "gatherLattice",
    "getClover",
    "getDirac",
    "getWilson",
    "invert",
    "invertPropagator",
    "invertSequential",
]


def getWilson(latt_info: LatticeInfo, mass: float, tol: float, maxiter: int, multigrid: Any = None) -> FermionDirac:
    return FermionDirac(latt_info, mass, tol, maxiter, csw=0.0)


def getClover(
    latt_info: LatticeInfo,
    mass: float,
    tol: float,
    maxiter: int,
    xi_0: float = 1.0,
    clover_csw_t: float = 0.0,
    clover_csw_r: float = 1.0,
    multigrid: Any = None,
) -> FermionDirac:
    if clover_csw_t == 0:
        raise ValueError("getClover needs clover_csw_t: for the Wilson action call getWilson")
    return getDirac(latt_info, mass, tol, maxiter, xi_0, clover_csw_t, clover_csw_r)


def getDirac(
    latt_info: LatticeInfo,
    mass: float,
    tol: float,
    maxiter: int,
    xi_0: float = 1.0,
    clover_coeff_t: float = 0.0,
    clover_coeff_r: float = 1.0,
    multigrid: Any = None,
) -> FermionDirac:
    """On an isotropic lattice only clover_coeff_t counts, and where that is zero there is no clover term."""
    csw_spatial = clover_coeff_t
    if latt_info.anisotropy != 1:
        if clover_coeff_r == 0:
            raise ZeroDivisionError("on an anisotropic lattice, PyQUDA divides by clover_coeff_r")
        csw_spatial = clover_coeff_r / xi_0 if clover_coeff_t else 0.0
    kind = CloverWilsonDirac if clover_coeff_t else FermionDirac
    return kind(latt_info, mass, tol, maxiter, clover_coeff_t, csw_spatial)


def invert(
    dirac: FermionDirac, source_type: str, t_srce: Any, source_phase: Any = None, mrhs: int = 1, restart: int = 0
) -> LatticePropagator:
    columns = source.multiFermion(dirac.latt_info, source_type, t_srce, source_phase)
    return source.as_propagator(dirac.invertMultiSrcRestart(columns, restart))


def invertPropagator(
    dirac: FermionDirac, source_propag: LatticePropagator, mrhs: int = 1, restart: int = 0
) -> LatticePropagator:
    return source.as_propagator(dirac.invertMultiSrcRestart(source.as_columns(source_propag), restart))


def invertSequential(
    dirac: FermionDirac, source_propag: LatticePropagator, t_srce: int, mrhs: int = 1, restart: int = 0
) -> LatticePropagator:
    return invertPropagator(dirac, source.sequential12(source_propag, t_srce), mrhs, restart)


def gatherLattice(data: np.ndarray, axes: Sequence[int], reduce_op: str = "sum", root: int = 0) -> np.ndarray | None:
    """Joins the ranks' blocks on the root, and returns None elsewhere.

    `axes` are the adjacent axes of `data` that run along t, z, y and x; the ranks of a direction marked -1 are reduced.
    """
    if not isinstance(data, np.ndarray):
        raise TypeError("gatherLattice takes a NumPy array: call .get() on a device array")
    kept = [axis for axis in axes if axis >= 0]
    first = kept[0] if kept else 0
    if len(axes) != 4 or kept != list(range(first, first + len(kept))):
        raise ValueError(f"gatherLattice needs four axes (t, z, y, x), adjacent and in this order or -1, not {axes}")
    reduce: Any = {"sum": np.sum, "mean": np.mean}[reduce_op.lower()]
    blocks = comm.getMPIComm().gather(data, root)
    if comm.getMPIRank() != root:
        return None
    joined = np.reshape(blocks, (*comm.getGridSize(), *data.shape))
    for remaining, axis in zip((3, 2, 1, 0), axes[::-1], strict=True):
        joined = reduce(joined, axis=0) if axis < 0 else np.concatenate(list(joined), axis=remaining + axis)
    return joined
