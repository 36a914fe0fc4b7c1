"""PyQUDA's fields. `data` is [2, Lt, Lz, Ly, Lx / 2, ...] on the host or the device. A multi-field puts L5 first."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from core_architecture.cpu.api import comm, cupy
from core_architecture.cpu.api.device import host_view, lacking, ndarray
from core_architecture.cpu.api.info import LatticeInfo, Nc, Ns, Partial


def _between_fields(operation: Callable[[Any, Any], Any]) -> Callable[["Field", Any], Any]:
    def method(self: "Field", other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        if other.location != self.location:
            raise TypeError("one field is on the host and the other on the device: call toDevice()")
        return self._like(operation(self.data, other.data))

    return method


def _with_factor(operation: Callable[[Any, Any], Any]) -> Callable[["Field", Any], Any]:
    return lambda self, factor: self._like(operation(self.data, factor))


def _in_place(method: Callable[["Field", Any], Any]) -> Callable[["Field", Any], Any]:
    return lambda self, other: NotImplemented if method(self, other) is NotImplemented else self


class Field(Partial):
    field_shape: ClassVar[list[int]] = []
    dtype: ClassVar[np.dtype] = np.dtype(np.complex128)
    L5 = 0

    def __init__(self, latt_info: LatticeInfo, value: Any = None) -> None:
        """`value` is an array, which stays where it is and is shared if contiguous, or a location for zeros."""
        self.latt_info = latt_info
        self.backend = comm.getArrayBackend()
        self.lattice_shape = latt_info._even_odd_shape
        self.shape = (*([self.L5] if self.L5 else []), *self.lattice_shape, *self.field_shape)
        if value is None or isinstance(value, str):
            self._data = comm.placed(self._initial(value), value)
        else:
            memory = np.ascontiguousarray(host_view(value.reshape(self.shape)))
            self._data = ndarray(memory) if isinstance(value, ndarray) else memory

    def _initial(self, location: str | None) -> np.ndarray:
        return np.zeros(self.shape, self.dtype)

    def _like(self, data: Any) -> Any:
        return type(self)(self.latt_info, data)

    @property
    def _sites(self) -> np.ndarray:
        """The memory, with one axis for the sites."""
        return host_view(self._data).reshape(*self.shape[: bool(self.L5)], -1, *self.field_shape)

    @property
    def data(self) -> Any:
        return self._data

    @data.setter
    def data(self, value: Any) -> None:
        """Fills the field where it is, from either side."""
        host_view(self._data)[:] = host_view(value)

    @property
    def location(self) -> str:
        return "numpy" if isinstance(self._data, np.ndarray) else self.backend

    def toDevice(self) -> None:
        if self.backend != "numpy":
            self._data = cupy.asarray(self._data)

    def toHost(self) -> None:
        self._data = cupy.asnumpy(self._data)

    def getHost(self) -> np.ndarray:
        return host_view(self._data).copy()

    def copy(self) -> Any:
        return self._like(self._data.copy())

    def lexico(self, force_numpy: bool = True) -> Any:
        if force_numpy:
            return self.latt_info.lexico(host_view(self._data), self.L5 > 0)
        return self.latt_info.lexico(self._data, self.L5 > 0, self.location)

    def norm2(self, all_reduce: bool = True) -> float:
        local = float(np.vdot(self._sites, self._sites).real)
        return self.latt_info._geometry.total(local) if all_reduce else local

    def shift(self, n: Any, mu: Any) -> Any:
        """f(x + n mu), periodic in time too."""
        if not 0 <= mu < 8:
            raise ValueError(f"a direction is 0 to 7, not {mu}")
        sites = self._sites if n else self._sites.copy()
        for _ in range(abs(n)):
            sites = self.latt_info._geometry.shift(sites, mu if n > 0 else (mu + 4) % 8)
        return self._like(comm.placed(sites, self.location))

    def __getitem__(self, key: Any) -> Any:
        raise NotImplementedError(lacking(f"{type(self).__name__}[x, y, z, t]"))

    def __neg__(self) -> Any:
        return self._like(-self._data)

    __add__, __iadd__ = _between_fields(operator.add), _in_place(_between_fields(operator.iadd))
    __sub__, __isub__ = _between_fields(operator.sub), _in_place(_between_fields(operator.isub))
    __mul__, __imul__ = _with_factor(operator.mul), _in_place(_with_factor(operator.imul))
    __truediv__, __itruediv__ = _with_factor(operator.truediv), _in_place(_with_factor(operator.itruediv))
    __rmul__ = __mul__
    __array_ufunc__ = None  # a NumPy number on the left leaves the product to us


class MultiField(Field):
    """L5 fields of one kind. An element is a view."""

    _element: ClassVar[type[Field]]

    def __init__(self, latt_info: LatticeInfo, L5: int, value: Any = None) -> None:
        if L5 <= 0:
            raise ValueError(f"a {type(self).__name__} holds at least one field, not {L5}")
        self.L5 = L5
        super().__init__(latt_info, value)

    def _like(self, data: Any) -> Any:
        return type(self)(self.latt_info, len(data), data)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, int):
            return self._element(self.latt_info, self._data[key])
        if not isinstance(key, list | tuple | slice):  # PyQUDA returns None, even for a NumPy integer
            raise TypeError(f"a {type(self).__name__} is indexed by int, list, tuple or slice, not {type(key)}")
        return self._like(self._data[key if isinstance(key, slice) else list(key)])

    def __setitem__(self, key: Any, value: Field) -> None:
        self._data[key] = value.data

    def shift(self, n: Sequence[int], mu: Sequence[int]) -> Any:
        """Each element by its own n and mu."""
        shifted = self.copy()
        for index in range(self.L5):
            shifted[index] = self[index].shift(n[index], mu[index])
        return shifted


class LatticeInt(Field):
    dtype = np.dtype(np.int32)


class LatticeReal(Field):
    dtype = np.dtype(np.float64)


class LatticeComplex(Field):
    pass


class MultiLatticeComplex(MultiField, LatticeComplex):
    _element = LatticeComplex


class LatticeLink(Field):
    field_shape: ClassVar[list[int]] = [Nc, Nc]

    def _initial(self, location: str | None) -> np.ndarray:
        """Unit matrices, unless a location is named."""
        return super()._initial(location) + (np.eye(Nc) if location is None else 0)


class LatticeFermion(Field):
    field_shape: ClassVar[list[int]] = [Ns, Nc]


class MultiLatticeFermion(MultiField, LatticeFermion):
    _element = LatticeFermion


class LatticeStaggeredFermion(Field):
    field_shape: ClassVar[list[int]] = [Nc]


class MultiLatticeStaggeredFermion(MultiField, LatticeStaggeredFermion):
    _element = LatticeStaggeredFermion


class LatticePropagator(Field):
    """[..., sink spin, source spin, sink colour, source colour]"""

    field_shape: ClassVar[list[int]] = [Ns, Ns, Nc, Nc]

    def setFermion(self, fermion: LatticeFermion, spin: int, color: int) -> None:
        self._data[..., spin, :, color] = fermion.data

    def getFermion(self, spin: int, color: int) -> LatticeFermion:
        return LatticeFermion(self.latt_info, self._data[..., spin, :, color])
