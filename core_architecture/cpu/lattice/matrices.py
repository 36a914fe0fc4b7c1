"""A 3 x 3 complex matrix on each of eight sites in a row, as one value in Numba.

Each of its 18 real numbers is a SIMD vector, so a product needs no shuffle. A field of them is a C-ordered float64
array [place, matrix, 18, time], and any eight consecutive times can be loaded.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from core_architecture.cpu.lattice.lanes import intrinsic

SITES = 8

_VECTOR = ir.VectorType(ir.DoubleType(), SITES)
_VALUE = ir.ArrayType(_VECTOR, 18)
_FIELD = types.Array(types.float64, 4, "C")
_FUSE = ("contract", "nsz")
_ENTRIES = list(np.ndindex(3, 3))


class _Matrices(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Matrices")


_MATRICES = _Matrices()


@register_model(_Matrices)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, matrices: _Matrices) -> None:
        super().__init__(manager, matrices, _VALUE)


class _Real:
    """A vector whose arithmetic writes LLVM's instructions."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def _with(self, operation: str, other: "_Real | float") -> "_Real":
        value = other.value if isinstance(other, _Real) else ir.Constant(_VECTOR, [other] * SITES)
        return _Real(self.builder, getattr(self.builder, operation)(self.value, value, flags=_FUSE))

    def __add__(self, other: "_Real") -> "_Real":
        return self._with("fadd", other)

    def __sub__(self, other: "_Real") -> "_Real":
        return self._with("fsub", other)

    def __mul__(self, other: "_Real | float") -> "_Real":
        return self._with("fmul", other)


def _unpacked(builder: Any, kind: Any, value: Any) -> Any:
    """Matrices as [row, column, real or imaginary], and a number on all sites."""
    if kind == _MATRICES:
        return np.reshape([_Real(builder, builder.extract_value(value, n)) for n in range(18)], (3, 3, 2))
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, ir.Constant(ir.IntType(32), 0))
    return _Real(builder, builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), SITES), None)))


def _packed(builder: Any, vectors: list[Any]) -> Any:
    value = ir.Constant(_VALUE, None)
    for n, vector in enumerate(vectors):
        value = builder.insert_value(value, vector, n)
    return value


def _by_entry(entry: Callable[..., tuple[_Real, _Real]], *kinds: Any) -> Any:
    """An operation, from the real and imaginary parts that `entry(i, j, *arguments)` gives."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = [_unpacked(builder, kind, value) for kind, value in zip(kinds, args, strict=True)]
        return _packed(builder, [part.value for i, j in _ENTRIES for part in entry(i, j, *operands)])

    return _MATRICES(*kinds), generate


def _addresses(context: Any, builder: Any, field: Any, place: Any, matrix: Any, time: Any) -> list[Any]:
    array = context.make_array(_FIELD)(context, builder, field)
    matrices, times = (builder.extract_value(array.shape, axis) for axis in (1, 3))
    row = builder.mul(builder.add(builder.mul(place, matrices), matrix), times.type(18))
    addresses = [builder.gep(array.data, [builder.add(builder.mul(row, times), time)])]
    while len(addresses) < 18:
        addresses.append(builder.gep(addresses[-1], [times]))
    return [builder.bitcast(address, _VECTOR.as_pointer()) for address in addresses]


def zeros(shape: tuple[int, ...], first: int = 0) -> np.ndarray:
    """A field in which the time `first` begins a cache line."""
    memory = np.zeros(math.prod(shape) + SITES)
    start = (-memory.ctypes.data // 8 - first) % SITES
    return memory[start : start - SITES].reshape(shape)


@intrinsic
def load(typing: Any, field: Any, place: Any, matrix: Any, time: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, *args)
        return _packed(builder, [builder.load(address, align=8, typ=_VECTOR) for address in addresses])

    return _MATRICES(_FIELD, types.intp, types.intp, types.intp), generate


@intrinsic
def store(typing: Any, field: Any, place: Any, matrix: Any, time: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for n, address in enumerate(_addresses(context, builder, *args[:4])):
            builder.store(builder.extract_value(args[4], n), address, align=8)

    return types.none(_FIELD, types.intp, types.intp, types.intp, _MATRICES), generate


@intrinsic
def product(typing: Any, left: Any, right: Any) -> Any:
    def entry(i: int, j: int, a: Any, b: Any) -> tuple[_Real, _Real]:
        real = a[i, 0, 0] * b[0, j, 0] - a[i, 0, 1] * b[0, j, 1]
        imaginary = a[i, 0, 0] * b[0, j, 1] + a[i, 0, 1] * b[0, j, 0]
        for k in (1, 2):
            real = real + a[i, k, 0] * b[k, j, 0] - a[i, k, 1] * b[k, j, 1]
            imaginary = imaginary + a[i, k, 0] * b[k, j, 1] + a[i, k, 1] * b[k, j, 0]
        return real, imaginary

    return _by_entry(entry, _MATRICES, _MATRICES)


@intrinsic
def plus(typing: Any, left: Any, weight: Any, right: Any) -> Any:
    """left + weight right"""
    return _by_entry(lambda i, j, a, w, b: tuple(a[i, j] + b[i, j] * w), _MATRICES, types.float64, _MATRICES)


@intrinsic
def scaled(typing: Any, weight: Any, value: Any) -> Any:
    return _by_entry(lambda i, j, w, a: tuple(a[i, j] * w), types.float64, _MATRICES)


@intrinsic
def dagger(typing: Any, value: Any) -> Any:
    return _by_entry(lambda i, j, a: (a[j, i, 0], a[j, i, 1] * -1.0), _MATRICES)


@intrinsic
def traceless(typing: Any, value: Any) -> Any:
    def entry(i: int, j: int, a: Any) -> Any:
        return a[i, j] - (a[0, 0] + a[1, 1] + a[2, 2]) * (1 / 3) if i == j else a[i, j]

    return _by_entry(entry, _MATRICES)


@intrinsic
def largest_norm2(typing: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        norms = (_unpacked(builder, _MATRICES, args[0]).ravel() * _unpacked(builder, _MATRICES, args[0]).ravel()).sum()
        largest = ir.Constant(ir.DoubleType(), 0.0)
        for site in range(SITES):
            norm = builder.extract_element(norms.value, ir.Constant(ir.IntType(32), site))
            largest = builder.select(builder.fcmp_ordered(">", norm, largest), norm, largest)
        return largest

    return types.float64(_MATRICES), generate
