"""One measurement, from each result file that has it. A file of an earlier plan may hold only a part."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np

from core_architecture.analysis.statistics import Array
from core_architecture.plan.measurement import Measurement


class Group(NamedTuple):
    """What one file holds of it."""

    corr: Array
    residuals: Array
    untrusted: list[int]
    codes: list[bytes]


class Vacuum(NamedTuple):
    """The vacuum values on one configuration, and the slices of its sources."""

    values: Array
    sources: list[int]


@dataclass
class Gathered:
    measurement: Measurement
    axes: dict[str, list[Any]]
    fingerprint: str = ""
    origin: Path | None = None
    """Of the fingerprint: the plan, or for a custom measurement the first file."""
    values: dict[str, Array] = field(default_factory=dict)
    """NaN where a configuration lacks a source, a hit or a t_seq."""
    partial: list[str] = field(default_factory=list)
    """The configurations that lack one."""
    untrusted: set[int] = field(default_factory=set)
    residual: float = 0.0
    codes: set[bytes] = field(default_factory=set)
    vacuum: dict[str, Vacuum] = field(default_factory=dict)

    def add(self, config: str, group: Group, whole: bool) -> None:
        self.values[config] = group.corr
        self.partial += [] if whole else [config]
        self.untrusted.update(group.untrusted)
        self.residual = max(self.residual, group.residuals.max())
        self.codes.update(group.codes)

    def rectangles(self) -> list[Gathered]:
        """Once sources are averaged: all t_seq where they were measured, and then all configurations."""
        whole = {config: corr for config, corr in self.values.items() if not np.isnan(corr).any()}
        if len(whole) == len(self.values):
            return [self]
        lacking = np.isnan(list(self.values.values())).reshape(len(self.values), len(self.axes["t_seq"]), -1)
        rows = np.flatnonzero(~lacking.any(axis=(0, 2)))
        t_seq = [self.axes["t_seq"][row] for row in rows]
        common = replace(
            self,
            measurement=self.measurement.model_copy(update={"t_seq": t_seq}),
            axes=self.axes | {"t_seq": t_seq},
            values={config: corr[rows] for config, corr in self.values.items()},
        )
        return [replace(self, values=whole), common] if whole else [common]


def spread(corr: Array, axis: int, held: list[Any], wanted: list[Any]) -> Array:
    """From the labels that a file holds along one axis to those that the plan wants."""
    blank = np.full_like(corr.take([0], axis), np.nan)
    rows = [held.index(label) if label in held else len(held) for label in wanted]
    return np.concatenate([corr, blank], axis).take(rows, axis)


# h5py's low-level calls are ten times as fast as its high-level ones, and a run can have 100,000 groups.
_TEXT, _LABEL, _REAL, _FLAG = (
    (dtype, h5py.h5t.py_create(dtype))
    for dtype in (h5py.string_dtype(), np.dtype("S1024"), np.dtype(float), np.dtype(bool))
)
_COMPLEX = h5py.h5t.py_create(np.dtype(complex))


def read_fingerprint(group: Any) -> str:
    return str(_attribute(group, b"fingerprint", _TEXT).item().decode())


def read_sites(group: Any) -> list[tuple[int, ...]]:
    return list(map(tuple, _attribute(group, b"source_positions", _REAL).astype(int).tolist()))


def read_counts(group: Any) -> tuple[int, int]:
    """Of its sources and its hits, for a measurement with noise or loose solves."""
    sources, hits, _ = _attribute(group, b"samples", _REAL).max(axis=0).astype(int) + 1
    return int(sources), int(hits)


def read_vacuum(group: Any) -> Vacuum:
    return Vacuum(h5py.Group(group)["vacuum"][()], [site[3] for site in read_sites(group)])


def read_t_seq(group: Any) -> list[int]:
    return list(np.asarray(h5py.Group(group).get("axes/t_seq", [])).tolist())


def read_group(group: Any) -> Group:
    dataset = h5py.h5d.open(group, b"corr")
    corr = np.empty(dataset.get_space().shape, complex)
    dataset.read(h5py.h5s.ALL, h5py.h5s.ALL, corr, _COMPLEX)
    untrusted = _attribute(group, b"untrusted_slices", _FLAG).nonzero()[-1].tolist()
    return Group(corr, _attribute(group, b"residuals", _REAL), untrusted, _attribute(group, b"code", _LABEL).tolist())


def _attribute(group: Any, name: bytes, kind: tuple[Any, Any]) -> Array:
    try:
        attribute = h5py.h5a.open(group, name)
    except KeyError:  # one that is too large for HDF5 is a dataset
        return h5py.Group(group)[b"attrs/" + name][()]
    values = np.empty(attribute.shape, kind[0])
    attribute.read(values, kind[1])
    return values
