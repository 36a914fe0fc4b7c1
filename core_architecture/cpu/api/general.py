"""`pyquda.dirac.general`: the steps of a quark's `loadGauge`, one by one."""

import numpy as np

from core_architecture.cpu.api.device import lacking
from core_architecture.cpu.api.dirac import Handle, QudaInvertParam
from core_architecture.cpu.api.field import Field

__all__ = ["loadCloverQuda", "loadGauge", "loadMultigrid", "nullptr"]

nullptr = np.empty(0, complex)


def loadGauge(gauge: Field, gauge_param: Handle) -> None:
    """Leaves the clover term as it was."""
    gauge_param._dirac()._upload(gauge)


def loadCloverQuda(h_clover: np.ndarray, h_clovinv: np.ndarray, inv_param: QudaInvertParam) -> None:
    if h_clover.size or h_clovinv.size:
        raise NotImplementedError(lacking("a clover term that is not computed from the resident links"))
    dirac = inv_param._dirac()
    dirac._take_resident_links()
    dirac._make_clover()


def loadMultigrid(multigrid: Handle, invert_param: QudaInvertParam, thin_update_only: bool) -> None:
    multigrid._dirac()._take_resident_links()
