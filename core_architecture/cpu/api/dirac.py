"""`pyquda.dirac`: Wilson and clover quarks."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, ClassVar

import numpy as np

from core_architecture.cpu.api import comm
from core_architecture.cpu.api.device import lacking
from core_architecture.cpu.api.field import Field, LatticeFermion, MultiLatticeFermion
from core_architecture.cpu.api.info import LatticeInfo
from core_architecture.cpu.api.resident import Dirac, QudaReconstructType, QudaVerbosity
from core_architecture.cpu.lattice.su3 import determinant
from core_architecture.cpu.lattice.wilson import WilsonClover

_PRECISIONS = ("cuda", "sloppy", "refinement_sloppy", "precondition", "eigensolver")


@dataclass(slots=True)
class QudaInvertParam:
    """Has slots, so that setting a parameter which would be ignored raises."""

    _dirac: Callable[[], Any]
    tol: float
    maxiter: int
    verbosity: QudaVerbosity = QudaVerbosity.QUDA_SUMMARIZE
    iter: int = 0
    secs: float = 0.0
    true_res: list[float] = field(default_factory=list)


@dataclass(slots=True)
class Handle:
    """An operator's `gauge_param` or `multigrid`. It can only be passed on, to `pyquda.dirac.general`."""

    _dirac: Callable[[], Any]
    _name: str

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(lacking(f"{self._name}.{name}"))


class FermionDirac(Dirac):
    _clover: ClassVar[tuple[Any, Any]] = None, None  # the operator and the links of the resident clover term

    def __init__(
        self, latt_info: LatticeInfo, mass: float, tol: float, maxiter: int, csw: float, csw_spatial: float = 0.0
    ) -> None:
        super().__init__(latt_info)
        me = weakref.ref(self)
        self.invert_param = QudaInvertParam(me, tol, maxiter)
        self.gauge_param, self.multigrid = Handle(me, "gauge_param"), Handle(me, "multigrid")
        self._mass, self._csw, self._csw_spatial = mass, csw, csw_spatial
        self._whole = dict.fromkeys(_PRECISIONS, False)
        self._loaded_whole = False

    def setReconstruct(self, **precisions: QudaReconstructType | None) -> None:
        """It acts on the links that are loaded from now on."""
        if unknown := precisions.keys() - self._whole.keys():
            raise TypeError(f"setReconstruct() got an unexpected keyword argument {min(unknown)!r}")
        for name, kept in precisions.items():
            if kept is not None:
                self._whole[name] = kept == QudaReconstructType.QUDA_RECONSTRUCT_NO

    def _upload(self, gauge: Field) -> None:
        super()._upload(gauge)
        self._loaded_whole = all(self._whole.values())

    def setVerbosity(self, verbosity: QudaVerbosity) -> None:
        self.invert_param.verbosity = verbosity

    def loadGauge(self, gauge: Field, thin_update_only: bool = False) -> None:
        """A thin update concerns only the multigrid."""
        super().loadGauge(gauge)
        self._make_clover()

    def freeGauge(self) -> None:
        super().freeGauge()
        FermionDirac._clover = None, None

    def _make_clover(self) -> None:
        if self._csw:
            FermionDirac._clover = self, self._links

    def _take_resident_links(self) -> None:
        holder = Dirac.resident
        if not isinstance(holder, FermionDirac) or holder.latt_info.t_boundary != self.latt_info.t_boundary:
            raise RuntimeError("no gauge field with this quark's time boundary is resident: call dirac.loadGauge")
        if holder.latt_info.anisotropy != self.latt_info.anisotropy:
            raise RuntimeError("the resident gauge field has another anisotropy: call dirac.loadGauge")
        self._hold(holder._gauge().links)
        self._loaded_whole = holder._loaded_whole

    def _operator(self) -> WilsonClover:
        gauge, info = self._gauge(), self.latt_info
        owner, links = FermionDirac._clover
        if self._csw and (owner is not self or links is not self._links):
            raise RuntimeError("the resident clover term is of another operator or other links: call dirac.loadGauge")
        if not self._derived:
            outside = np.count_nonzero(~(np.abs(determinant(gauge.links.reshape(-1, 3, 3)) - 1) < 1e-4))
            if gauge.geometry.total(outside) and not self._loaded_whole:
                raise ValueError(
                    "the links of a Dirac operator must be in SU(3): QUDA rebuilds each from two rows. "
                    "Leave the time boundary's sign to LatticeInfo. For twisted or zeroed links, first call "
                    "dirac.setReconstruct with QUDA_RECONSTRUCT_NO in all five precisions"
                )
            self._derived[WilsonClover] = WilsonClover(
                gauge, self._mass, self._csw, info.t_boundary, 1 / info.anisotropy, self._csw_spatial
            )
        return self._derived[WilsonClover]

    def _columns(self, quarks: LatticeFermion, kind: type[LatticeFermion]) -> np.ndarray:
        return self._quarks(quarks, kind).reshape(-1, self.latt_info.volume, 12)

    def _apply(self, x: LatticeFermion, kind: type[LatticeFermion]) -> Any:
        return x._like(comm.placed(self._operator().apply(self._columns(x, kind))))

    def _solve(self, b: LatticeFermion, kind: type[LatticeFermion]) -> Any:
        start, param = perf_counter(), self.invert_param
        operator, columns = self._operator(), self._columns(b, kind)
        norms = self.latt_info._geometry.total(np.array([np.vdot(column, column).real for column in columns]))
        if not norms.all():
            raise RuntimeError(f"Source has zero norm (column {norms.argmin()}), and QUDA aborts on one: skip it")
        if not np.isfinite(norms).all():
            raise RuntimeError("the source holds NaN or infinity")
        solution = operator.solve(columns, param.tol, param.maxiter)
        param.iter, param.true_res, param.secs = (
            solution.iterations,
            solution.residuals.tolist(),
            perf_counter() - start,
        )
        if param.verbosity >= QudaVerbosity.QUDA_SUMMARIZE:
            comm.getLogger().info(
                f"BiCGStab: {len(columns)} column(s), {param.iter} iterations, "
                f"residual {max(param.true_res):.1e}, {param.secs:.3f} s"
            )
        return b._like(comm.placed(solution.columns))

    def mat(self, x: LatticeFermion) -> LatticeFermion:
        return self._apply(x, LatticeFermion)

    def matMultiSrc(self, x: MultiLatticeFermion) -> MultiLatticeFermion:
        return self._apply(x, MultiLatticeFermion)

    def invert(self, b: LatticeFermion) -> LatticeFermion:
        return self._solve(b, LatticeFermion)

    def invertMultiSrc(self, b: MultiLatticeFermion) -> MultiLatticeFermion:
        return self._solve(b, MultiLatticeFermion)

    def invertRestart(self, b: LatticeFermion, restart: int) -> LatticeFermion:
        x = self.invert(b)
        return x + self.invertRestart(b - self.mat(x), restart - 1) if restart > 0 else x

    def invertMultiSrcRestart(self, b: MultiLatticeFermion, restart: int) -> MultiLatticeFermion:
        x = self.invertMultiSrc(b)
        return x + self.invertMultiSrcRestart(b - self.matMultiSrc(x), restart - 1) if restart > 0 else x


class CloverWilsonDirac(FermionDirac):
    """`core.getClover` makes one."""
