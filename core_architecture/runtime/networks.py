"""Sums of products of tensor networks, in which each product of two tensors is formed once for a whole matrix.

A network is written as `M0[ab] light[bc] M1'[cd] light[da]`. A letter is a quark field, with a spin and a vector index.
0 and 1 are the open spins of the sink and the source. A vertex is a spin tensor times an elemental, and a prime puts it
at the source. Any other name is one tensor, with its spins first. It needs NumPy or CuPy, and no QUDA.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from opt_einsum.paths import DynamicProgramming

Sparse = Mapping[str, complex]
"""The entries of a spin tensor that are not zero, such as {"02": 1}."""
Singlet = tuple[tuple[int, ...], tuple[int, ...], bool] | str
"""A bilinear's derivatives on the antiquark and on the quark, and whether it has a W. Or else "baryon"."""
Term = tuple[complex, Sequence[str]]

SHARED_BYTES = 2**30  # of products that wait for their next use; any further one is formed again
NUMBERS_AT_ONCE = 2**19  # in the largest tensor, if it takes several time slices
OPEN = "01"
G5_G5 = np.outer([1, 1, -1, -1], [1, 1, -1, -1])[:, :, None, None]  # g5 on both spins of a line


class Vertex(NamedTuple):
    singlets: tuple[Singlet, ...]
    momentum: int | None
    """Its place in `bracket_momenta`, or None for the measurement's p."""
    spin: Sparse


class Spin(NamedTuple):
    entries: tuple[tuple[str, complex], ...]


class Elemental(NamedTuple):
    singlets: tuple[Singlet, ...]
    momentum: int | None
    at_source: bool


class Line(NamedTuple):
    name: str
    at_source: tuple[bool, ...]
    """For each of its fields, whether that field's vertex is."""


class Product(NamedTuple):
    left: int
    right: int
    summed: tuple[tuple[int, int], ...]
    """Pairs of axes. The left tensor's other axes come first."""


Supply = Callable[[Elemental | Line], Any]
"""Gives a tensor with a first axis for the time slices, which may have length one."""
_Operand = tuple[int, str]  # a node, and a symbol for each of its axes


def dense(entries: Sparse) -> np.ndarray:
    tensor = np.zeros((4,) * len(next(iter(entries))), complex)
    for index, value in entries.items():
        tensor[tuple(map(int, index))] = value
    return tensor


def on_host(array: Any) -> np.ndarray:
    return array if isinstance(array, np.ndarray) else array.get()


def factors_of(network: str) -> list[tuple[str, str]]:
    return re.findall(r"(\S+)\[(\w+)\]", network)


class Diagrams:
    """Each row is a list of (n, closing), for sum_ab closing[ab] sums[n][a, b]. With no open spin, ab is 00.

    The order of the products is the best for `vectors`. It is the same on any lattice, so the rehearsal checks it.
    """

    def __init__(
        self,
        vectors: int,
        vertices: Mapping[str, Vertex],
        sums: Sequence[Sequence[Term]],
        rows: Sequence[Sequence[tuple[int, Sparse]]],
    ) -> None:
        self.vectors, self.vertices, self.sums, self.rows = vectors, vertices, sums, rows

    @cached_property
    def networks(self) -> list[str]:
        return list(dict.fromkeys(network for terms in self.sums for _, networks in terms for network in networks))

    @cached_property
    def order(self) -> "Order":
        return Order(self.networks, self.vertices, self.vectors)

    @property
    def lines(self) -> list[Line]:
        return [node for node in self.order.nodes if isinstance(node, Line)]

    def evaluate(self, supply: Supply, slices: int, xp: Any) -> np.ndarray:
        """[row, slice] on the host. `xp` is NumPy or CuPy."""
        values = self.order.evaluate(supply, xp)
        totals = np.zeros((len(self.sums), slices, 4, 4), complex)
        for total, terms in zip(totals, self.sums, strict=True):
            total += sum(coefficient * math.prod(map(values.__getitem__, names)) for coefficient, names in terms)
        rows = np.zeros((len(self.rows), slices), complex)
        for row, parts in zip(rows, self.rows, strict=True):
            for n, closing in parts:
                for spins, weight in closing.items():
                    row += weight * totals[n, :, int(spins[0]), int(spins[1])]
        return rows


class Order:
    """opt_einsum plans each shape of network, with an index over all its sinks and one over all its sources.

    So it moves the work to the products that many networks have. Equal products are then one node.
    """

    def __init__(self, networks: Sequence[str], vertices: Mapping[str, Vertex], vectors: int) -> None:
        self._vertices, self._vectors = vertices, vectors
        self.nodes: list[Spin | Elemental | Line | Product] = []
        self.flops, self.largest = 0, 1
        """On one time slice: the operations of all products, and the numbers in the largest tensor."""
        self._numbers: dict[Any, int] = {}
        self._roots: dict[str, _Operand] = {}
        operands = {network: self._operands(network) for network in networks}
        shapes = {network: self._shape(own) for network, own in operands.items()}
        alike = defaultdict(list)
        for network, shape in shapes.items():
            alike[shape].append(operands[network])
        paths = {shape: self._path(shape, members) for shape, members in alike.items()}
        for network in networks:
            self._roots[network] = self._follow(operands[network], paths[shapes[network]])

    @property
    def slices(self) -> int:
        """How many to evaluate at once."""
        return max(1, NUMBERS_AT_ONCE // self.largest)

    def evaluate(self, supply: Supply, xp: Any) -> dict[str, np.ndarray]:
        """Each network as [slice, sink spin, source spin], with length one where it has no such axis."""
        uses = Counter(n for node in self.nodes if isinstance(node, Product) for n in node[:2])
        uses.update(n for n, _ in self._roots.values())
        shared = _Shared(self.nodes, uses, supply, xp)
        values = {}
        for network, (n, symbols) in self._roots.items():
            value = on_host(shared.take(n))
            value = value.swapaxes(1, 2) if symbols == OPEN[::-1] else value
            values[network] = value.reshape(-1, *(4 if spin in symbols else 1 for spin in OPEN))
        return values

    def _operands(self, network: str) -> list[list[_Operand]]:
        """In a large network a vertex's two tensors stand in one list and are planned as one, to shorten the search."""
        factors = factors_of(network)
        at_source = "".join(letters for name, letters in factors if name.endswith("'"))
        operands, mesons = [], all(len(letters) == 2 for _, letters in factors)
        for name, spins in factors:
            fields = spins.rstrip(OPEN)
            if name not in self._vertices:
                line = Line(name, tuple(field in at_source for field in fields))
                operands.append([self._node(line, spins + fields.upper())])
                continue
            singlets, momentum, spin = self._vertices[name]
            elemental = self._node(Elemental(singlets, momentum, name.endswith("'")), fields.upper())
            tensors = [elemental, self._node(Spin(tuple(spin.items())), spins)]
            as_one = len(fields) <= 3 and len(factors) > (8 if self._vectors > 8 and mesons else 5)
            operands += [tensors] if as_one else [[tensor] for tensor in tensors]
        return operands

    def _shape(self, operands: list[list[_Operand]]) -> tuple[str, ...]:
        """Each operand's symbols, with < for a sink's elemental and > for a source's."""
        shape = []
        for tensors in operands:
            first = self.nodes[tensors[0][0]]
            end = "<>"[first.at_source] if isinstance(first, Elemental) else ""
            shape.append("".join(symbols for _, symbols in tensors) + end)
        return tuple(shape)

    def _path(self, shape: tuple[str, ...], members: list[list[list[_Operand]]]) -> Sequence[Sequence[int]]:
        sizes = {symbol: self._size(symbol) for symbol in "".join(shape)}
        for end in sizes.keys() & set("<>"):
            places = [n for n, symbols in enumerate(shape) if end in symbols]
            sizes[end] = len({tuple(tuple(operands[n]) for n in places) for operands in members})
        kept = frozenset(sizes.keys() & set(OPEN + "<>"))
        return DynamicProgramming()(list(map(frozenset, shape)), kept, sizes)

    def _follow(self, operands: list[list[_Operand]], path: Sequence[Sequence[int]]) -> _Operand:
        for places in path:
            taken = sorted((operands.pop(n) for n in sorted(places, reverse=True)), key=len)
            product, *others = (tensor for tensors in taken for tensor in tensors)
            for other in others:
                product = self._product(product, other)
            operands.append([product])
        return operands[0][0]

    def _product(self, one: _Operand, other: _Operand) -> _Operand:
        (left, first), (right, second) = sorted([one, other])
        summed = tuple((axis, second.index(symbol)) for axis, symbol in enumerate(first) if symbol in second)
        product = Product(left, right, summed)
        if (Product, product) not in self._numbers:
            self.flops += 8 * self._size(set(first + second))
        return self._node(product, "".join(s for s in first + second if (s in first) != (s in second)))

    def _node(self, node: Spin | Elemental | Line | Product, symbols: str) -> _Operand:
        number = self._numbers.setdefault((type(node), node), len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
            self.largest = max(self.largest, self._size(symbols))
        return number, symbols

    def _size(self, symbols: str | set[str]) -> int:
        return math.prod(self._vectors if symbol.isupper() else 4 for symbol in symbols)


class _Shared:
    """Keeps each node's value from its first use to its last, as far as SHARED_BYTES allow."""

    def __init__(self, nodes: Sequence[Any], uses: Counter[int], supply: Supply, xp: Any) -> None:
        self._nodes, self._uses, self._supply, self._xp = nodes, uses, supply, xp
        self._kept: dict[int, Any] = {}
        self._bytes = 0

    def take(self, n: int) -> Any:
        self._uses[n] -= 1
        if n in self._kept:
            value = self._kept.pop(n)
            self._bytes -= value.nbytes
        else:
            value = self._formed(self._nodes[n])
        if self._uses[n] > 0 and self._bytes + value.nbytes <= SHARED_BYTES:
            self._kept[n] = value
            self._bytes += value.nbytes
        return value

    def _formed(self, node: Spin | Elemental | Line | Product) -> Any:
        if isinstance(node, Spin):
            return self._xp.asarray(dense(dict(node.entries))[None])
        if not isinstance(node, Product):
            return self._supply(node)
        left, rows = _as_matrices(self.take(node.left), [axis + 1 for axis, _ in node.summed])
        right, columns = _as_matrices(self.take(node.right), [axis + 1 for _, axis in node.summed])
        return (left @ right.swapaxes(1, 2)).reshape(-1, *rows, *columns)


def _as_matrices(tensor: Any, summed: list[int]) -> tuple[Any, list[int]]:
    """[slice, free axes, summed axes], and the lengths of the free ones."""
    free = [axis for axis in range(1, tensor.ndim) if axis not in summed]
    lengths = [tensor.shape[axis] for axis in free]
    return tensor.transpose(0, *free, *summed).reshape(len(tensor), math.prod(lengths), -1), lengths
