"""`pyquda_utils.eigensolve`. Its operator is minus the spatial Laplacian, over 6."""

import numpy as np

from core_architecture.cpu.api import comm
from core_architecture.cpu.api.field import MultiLatticeStaggeredFermion
from core_architecture.cpu.api.gauge import LatticeGauge

__all__ = ["laplace3d"]


def laplace3d(
    gauge: LatticeGauge, n_ev: int, n_kr: int, tol: float, max_restarts: int, poly_deg: int = 1, poly_cut: float = 0.0
) -> tuple[np.ndarray, MultiLatticeStaggeredFermion]:
    """The polynomial would only speed QUDA up."""
    from core_architecture.cpu.lattice import laplacian  # most jobs can do without loading SciPy

    if n_kr < n_ev + 6:
        raise ValueError(f"QUDA aborts unless n_kr is at least n_ev + 6, which is {n_ev + 6}")
    with gauge.use() as dirac:
        values, vectors = laplacian.lowest(dirac._gauge(), n_ev, tol)
    return values / 6, MultiLatticeStaggeredFermion(gauge.latt_info, n_ev, comm.placed(vectors))
