"""Applies the functions of contractions.py to lattice fields: by their kernels on a GPU, or else slice by slice."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .kernels import Kernels
from .slices import sum_over_ranks

Contraction = Callable[..., Any]
_SAMPLE = (2, 2, 1, 3, 3)  # a made-up lattice, whose half slices end in a part of a tile


class _Mismatch(Exception):
    """The kernels and contractions.py give different numbers."""


class Contractor:
    def __init__(self, latt_info: Any, method: str = "auto") -> None:
        """With `method` "einsum", or on an engine that can't compile CUDA, the kernels are not used."""
        self.latt_info = latt_info
        self._use_kernels = method == "auto" and hasattr(cupy, "RawModule")
        self._rows: dict[tuple[Contraction, ...], list[int]] = {}  # of each contraction; empty for a pass by einsum

    def sum_slices(self, contractions: Sequence[Contraction], phases: Any, **fields: Any) -> list[np.ndarray]:
        """For each contraction f, sum_x phases[p](x) f(x)[row] on the whole lattice, as [row, p, t] on the host.

        `fields` are LatticePropagators, named as the contractions' parameters. t is the lattice's own time.
        """
        arrays = {name: field.data for name, field in fields.items()}
        local: list[np.ndarray] = []

        def launch(rows: list[int]) -> None:
            sums = self._kernels.sum_slices([f.__name__ for f in contractions], phases, arrays)
            local.extend(np.split(sums, np.cumsum(rows)[:-1]))

        if not self._by_kernels(tuple(contractions), arrays, launch):
            local = [einsum_sums(contraction, phases, arrays) for contraction in contractions]
        return [sum_over_ranks(self.latt_info, sums, 2) for sums in local]

    def sequential_source(self, contraction: Contraction, phase: Any, t: int, **fields: Any) -> Any:
        """The LatticePropagator that is phase(x) f(x) on the time slice t (modulo Lt), and zero elsewhere."""
        arrays = {name: field.data for name, field in fields.items()}
        source = core.LatticePropagator(self.latt_info)
        rank_t, local_t = divmod(t % self.latt_info.GLt, self.latt_info.Lt)
        here = rank_t == self.latt_info.gt

        def launch(rows: list[int]) -> None:
            if here:
                self._kernels.add_source(contraction.__name__, phase, local_t, arrays, source.data)

        if not self._by_kernels((contraction,), arrays, launch) and here:
            source.data[:, local_t] = einsum_source(contraction, phase, local_t, arrays)
        return source

    @cached_property
    def _kernels(self) -> Kernels:
        return Kernels(Path(__file__).resolve().parents[1])

    def _by_kernels(
        self, contractions: tuple[Contraction, ...], fields: Mapping[str, Any], launch: Callable[[list[int]], None]
    ) -> bool:
        """Whether kernels did this pass on every rank. Once they fail on one, all ranks leave the pass to einsum."""
        if not self._use_kernels or self._rows.get(contractions) == []:
            return False
        names, trouble = ", ".join(f.__name__ for f in contractions), ""
        try:
            if contractions not in self._rows:
                self._rows[contractions] = self._checked_rows(contractions, fields)
            if self._rows[contractions]:
                launch(self._rows[contractions])
        except _Mismatch:
            trouble = f"kernels.cu differs from contractions.py for {names}"
        except Exception as error:  # CuPy's errors of compiling, loading and launching share no other base
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:400]
            trouble = f"the kernels for {names} failed on rank {self.latt_info.mpi_rank} ({cause})"
        troubled = [rank for rank, failed in enumerate(self.latt_info.mpi_comm.allgather(bool(trouble))) if failed]
        if troubled:
            self._rows[contractions] = []
            if troubled[0] == self.latt_info.mpi_rank:  # not the root: if the GPU is lost, this rank aborts next
                print(f"lqcd: warning: {trouble}, so einsum is used", flush=True)
        return bool(self._rows[contractions])

    def _checked_rows(self, contractions: Sequence[Contraction], fields: Mapping[str, Any]) -> list[int]:
        """Each one's number of rows, if they have kernels. contractions.py may have been edited since."""
        if not self._kernels.has([f.__name__ for f in contractions], fields):
            return []
        rows, difference = compare_kernels(self._kernels, contractions, list(fields))
        if not difference < 1e-11:
            raise _Mismatch
        return rows


def einsum_sums(contraction: Contraction, phases: Any, fields: Mapping[str, Any]) -> np.ndarray:
    sums = []
    for t in range(phases.shape[2]):
        own = phases[:, :, t].reshape(len(phases), -1)
        if _sums_itself(contraction):
            sums.append(cupy.stack(_on_slice(contraction, fields, t, phases=own), axis=1))
        else:
            sums.append(cupy.stack(_on_slice(contraction, fields, t)) @ own.T)
    return cupy.stack(sums, axis=2).get()


def einsum_source(contraction: Contraction, phase: Any, t: int, fields: Mapping[str, Any]) -> Any:
    (matrices,) = _on_slice(contraction, fields, t)
    return phase[:, t, ..., None, None, None, None] * matrices.reshape(*phase[:, t].shape, 4, 4, 3, 3)


def compare_kernels(kernels: Kernels, contractions: Sequence[Contraction], names: list[str]) -> tuple[list[int], float]:
    """On random fields: each contraction's number of rows, and the largest relative difference of the two ways."""
    generator = np.random.RandomState(0)

    def random(*shape: int) -> Any:
        return cupy.asarray(generator.standard_normal((*shape, 2)) @ [1, 1j])

    fields, phases = {name: random(*_SAMPLE, 4, 4, 3, 3) for name in names}, random(2, *_SAMPLE)
    functions = [f.__name__ for f in contractions]
    if not _sums_itself(contractions[0]) and _on_slice(contractions[0], fields, 0)[0].ndim > 1:
        found, expected = (cupy.zeros((*_SAMPLE, 4, 4, 3, 3), complex) for _ in range(2))
        kernels.add_source(functions[0], phases[0], 1, fields, found)
        expected[:, 1] = einsum_source(contractions[0], phases[0], 1, fields)
        return [1], float(abs(found - expected).max() / abs(expected).max())
    sums = [einsum_sums(contraction, phases, fields) for contraction in contractions]
    rows = list(map(len, sums))
    if sum(rows) != kernels.count_rows(functions):
        return rows, np.inf
    expected = np.concatenate(sums)
    difference = abs(kernels.sum_slices(functions, phases, fields) - expected)
    return rows, float((difference.max(axis=(1, 2)) / abs(expected).max(axis=(1, 2))).max())


def _sums_itself(contraction: Contraction) -> bool:
    """Such a one takes the slice's phases, and returns its rows for each of them."""
    return "phases" in inspect.getfullargspec(contraction).kwonlyargs


def _on_slice(contraction: Contraction, fields: Mapping[str, Any], t: int, **others: Any) -> list[Any]:
    names = [name for name in inspect.signature(contraction).parameters if name not in others]
    return contraction(*(fields[name][:, t].reshape(-1, 4, 4, 3, 3) for name in names), **others)
