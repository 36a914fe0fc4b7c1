"""QUDA holds one gauge field, loaded for one operator. `useGauge` keeps a stack of them, as PyQUDA does."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar

import numpy as np

from core_architecture.cpu.api import comm
from core_architecture.cpu.api.field import Field
from core_architecture.cpu.api.info import LatticeInfo, Partial
from core_architecture.cpu.lattice.gauge import Gauge


class QudaVerbosity(IntEnum):
    QUDA_SILENT = 0
    QUDA_SUMMARIZE = 1
    QUDA_VERBOSE = 2
    QUDA_DEBUG_VERBOSE = 3


class QudaReconstructType(IntEnum):
    QUDA_RECONSTRUCT_NO = 18
    QUDA_RECONSTRUCT_12 = 12
    QUDA_RECONSTRUCT_8 = 8


def setGlobalReconstruct(
    key: str,
    *,
    sloppy: QudaReconstructType | None = None,
    refinement_sloppy: QudaReconstructType | None = None,
    precondition: QudaReconstructType | None = None,
) -> None:
    """The engine has no inner, less precise solver for it to act on."""


@dataclass
class _Scope:
    dirac: "Dirac"
    gauge: Field
    loaded: bool


def memory_for_quda(field: Field, kind: type[Field], latt_info: LatticeInfo) -> np.ndarray:
    """QUDA is handed a bare pointer, and would misread a field of another kind, size or precision."""
    if type(field) is not kind:
        raise TypeError(f"a {kind.__name__} is needed, not a {type(field).__name__}")
    if field.latt_info.global_size != latt_info.global_size:
        raise ValueError(f"the field's lattice {field.latt_info.global_size} is not {latt_info.global_size}")
    if field.data.dtype != np.complex128:
        raise TypeError(f"the {kind.__name__} must hold complex128, not {field.data.dtype}")
    return field._sites


class Dirac(Partial):
    """An operator sees the links as they were when last loaded."""

    resident: ClassVar["Dirac | None"] = None
    _scopes: ClassVar[list[_Scope]] = []

    def __init__(self, latt_info: LatticeInfo) -> None:
        self.latt_info = latt_info
        self._links: np.ndarray | None = None
        self._derived: dict[Any, Any] = {}  # what was built from these links; kept, so that reloading them is cheap

    def loadGauge(self, gauge: Field) -> None:
        self._upload(gauge)

    def _upload(self, gauge: Field) -> None:
        from core_architecture.cpu.api.gauge import LatticeGauge

        self._hold(memory_for_quda(gauge, LatticeGauge, self.latt_info))

    def _hold(self, links: np.ndarray) -> None:
        changed = self._links is None or not np.array_equal(links, self._links)
        if self.latt_info._geometry.total(int(changed)):
            self._links, self._derived = links.copy(), {}
        Dirac.resident = self

    def freeGauge(self) -> None:
        Dirac.resident = None

    @contextmanager
    def useGauge(self, gauge: Field) -> Iterator[Any]:
        scopes = Dirac._scopes
        repeated = bool(scopes) and scopes[-1].dirac is self and scopes[-1].gauge is gauge
        if not repeated:
            self.loadGauge(gauge)
        scopes.append(_Scope(self, gauge, loaded=not repeated))
        try:
            yield self
        finally:
            if scopes.pop().loaded:
                self.freeGauge()
                # PyQUDA restores only a scope that did its own loading: inside a repeated one the field stays freed.
                if scopes and scopes[-1].loaded:
                    scopes[-1].dirac.loadGauge(scopes[-1].gauge)

    def _gauge(self) -> Gauge:
        if Dirac.resident is not self or self._links is None:
            state = "no gauge field is" if Dirac.resident is None else "another operator's gauge field is"
            raise RuntimeError(f"{state} resident: make this call inside `with dirac.useGauge(gauge):`")
        return Gauge(self.latt_info._geometry, self._links)

    def _quarks(self, field: Field, kind: type[Field]) -> np.ndarray:
        memory = memory_for_quda(field, kind, self.latt_info)
        if field.location != comm.getArrayBackend():
            raise TypeError(f"the {kind.__name__} is on the host, and QUDA reads it on the device: call toDevice()")
        return memory
