"""QUDA holds one gauge field, and a solve on the wrong one has a fine residual. This keeps the right one there.

It opens no `useGauge` scope, since leaving one destroys the multigrid set-up. PyQUDA can't be asked what is loaded, so
its methods that load or free a field are made to report here, whoever calls them.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

import cupy
from pyquda.dirac import CloverWilsonDirac, general
from pyquda.dirac.abstract import Dirac, FermionDirac
from pyquda_utils import core

_ROUNDING = 1e-13


class CommonError(Exception):
    """All ranks raise it together."""


@dataclass
class _State:
    holder: Any = None  # the operator whose links QUDA holds
    links: dict[Any, Any] = field(default_factory=dict)  # of each quark's operator, from its loading to its freeing
    signatures: dict[Any, float] = field(default_factory=dict)  # of the links that each one's multigrid suits
    scopes: int = 0


_state = _State()


def load_dirac(dirac: Any, links: Any = None) -> None:
    """Makes a quark's operator act on `links`, or else on those of its `useGauge`. Its multigrid is set up once."""
    loaded = _state.links.get(dirac)
    if links is None:
        if loaded is None:
            raise RuntimeError("this Dirac operator has no gauge field: call solve(dirac, source, quark, links)")
        if _state.holder is not dirac:
            dirac.loadGauge(loaded, True)
        return
    if loaded is not None and loaded is not links:
        dirac.freeGauge()  # with the multigrid, which suits the other links
    known = _state.signatures.get(dirac)
    if known and _state.holder is not dirac and dirac.latt_info.anisotropy == 1:
        _bring_back(dirac, links)
    if _state.holder is dirac and known and math.isclose(known, _signature(dirac, links), rel_tol=_ROUNDING):
        return
    dirac.loadGauge(links, True)
    signature = _signature(dirac, links)
    if known and not math.isclose(known, signature, rel_tol=_ROUNDING):  # they were changed in place
        dirac.freeGauge()
        dirac.loadGauge(links, True)
    _state.signatures[dirac] = signature


def load_links(links: Any) -> Any:
    """The operator of `links.use()`, with no scope to leave."""
    links.gauge_dirac.loadGauge(links)
    return links.gauge_dirac


def is_loaded(dirac: Any) -> bool:
    return _state.holder is dirac


def free_all() -> None:
    """Frees the gauge field, the clover term and each multigrid set-up."""
    if _state.holder is not None:
        _state.holder.freeGauge()
    for dirac in list(_state.links):
        dirac.freeGauge()


def _bring_back(dirac: Any, links: Any) -> None:
    """The steps of `loadGauge`, less its upload for the clover term, and with none if another quark has these links.

    The caller must check the signature. `saveClover` would not do: `loadGauge` then loads the saved term before any
    links, on which QUDA aborts after a smearing, and it goes on doing so for other links.
    """
    holder, _state.holder = _state.holder, None
    if _state.links.get(holder) is not links or holder.latt_info is not dirac.latt_info:
        general.loadGauge(links, dirac.gauge_param)
    if isinstance(dirac, CloverWilsonDirac):  # each leaf crosses the time boundary twice or never, so its sign cancels
        general.loadCloverQuda(general.nullptr, general.nullptr, dirac.invert_param)
    general.loadMultigrid(dirac.multigrid, dirac.invert_param, True)
    _state.holder = dirac


def _signature(dirac: Any, links: Any) -> float:
    """|D f(links)|^2 changes if the links are changed in place, or if a bare call of QUDA replaces its field."""
    probe = core.LatticeFermion(dirac.latt_info)
    for mu in range(4):
        probe.data[..., mu, :] = 1 + cupy.asarray(links.data[mu]).sum(axis=-2)
    return float(dirac.mat(probe).norm2())


def _loading(method: Callable[..., None]) -> Callable[..., None]:
    def load(self: Any, gauge: Any, *args: Any, **kwargs: Any) -> None:
        _state.holder = None
        method(self, gauge, *args, **kwargs)
        _state.holder = self
        if isinstance(self, FermionDirac):
            _state.links[self] = gauge

    return load


def _freeing(method: Callable[..., None]) -> Callable[..., None]:
    def free(self: Any, *args: Any, **kwargs: Any) -> None:
        _state.holder = None
        _state.links.pop(self, None)
        _state.signatures.pop(self, None)
        method(self, *args, **kwargs)

    return free


def _scoping(method: Callable[..., Any]) -> Callable[..., Any]:
    @contextmanager
    def use(self: Any, gauge: Any) -> Iterator[Any]:
        with method(self, gauge) as dirac:
            _state.scopes += 1
            try:
                yield dirac
            except Exception as error:
                # Leaving an inner scope reloads the outer field, for which this rank would wait for the others.
                if _state.scopes > 1 and self.latt_info.mpi_size > 1 and not isinstance(error, CommonError):
                    sys.excepthook(type(error), error, error.__traceback__)
                raise
            finally:
                _state.scopes -= 1

    return use


def _watch(cls: Any) -> None:
    for name, wrapper in _WRAPPERS.items():
        if method := vars(cls).get(name):
            setattr(cls, name, wraps(method)(wrapper(method)))
    for subclass in cls.__subclasses__():
        _watch(subclass)


_WRAPPERS = {
    "loadGauge": _loading,
    "freeGauge": _freeing,
    "fixingOVR": _freeing,
    "fixingFFT": _freeing,
    "useGauge": _scoping,
}
_watch(Dirac)
