"""One measurement of job.json: its parameters, and the sums that main.py collects for the present source."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .positions import Site
from .samples import Sample


class Measurement:
    def __init__(self, name: str, entry: dict[str, Any]) -> None:
        self.name, self.entry = name, entry
        self.axes: dict[str, list[Any]] = {axis: labels for axis, labels in entry["axes"].items() if axis != "hit"}
        """Those of one sample."""
        self.momenta, self.transfers, self.t_seq = self.axes.get("p"), self.axes.get("q"), self.axes.get("t_seq")
        self.observables, self.paths = self.axes.get("observable"), entry.get("paths")
        self.source_smearing, self.sink_smearing = entry.get("source_smearing"), entry.get("sink_smearing")
        self.coherent = entry.get("coherent_sinks", False)
        self._is_correlator = bool(self.momenta and entry["masses"] and entry["positions"])
        self.pending: dict[Sample, list[int]] = {}
        """The unfinished samples, with the t_seq that each lacks."""
        self.source_momentum: tuple[int, ...] | None = None
        """While it is set, only the entries with this p - q are measured."""
        self.vacuum = np.zeros(0)
        """Its operators' vacuum values on the present configuration, if it has any."""
        self._sums: np.ndarray | None = None

    def __getattr__(self, key: str) -> Any:
        """Any other number of its entry, or the labels of an axis: `flow.step`, `loop.R`."""
        numbers = self.__dict__.get("entry", {}) | self.__dict__.get("axes", {})
        if key not in numbers:
            raise AttributeError(f"job.json gives `{self.name}` no `{key}`")
        return numbers[key]

    def add(
        self,
        values: Any,
        t_seq: int | None = None,
        p: Sequence[int] | None = None,
        path: int = 0,
        rows: Sequence[int] | None = None,
        flow: int = 0,
        transfer: int = 0,
    ) -> None:
        """Adds to the present source's result.

        A two-point function takes [row, p, t] from `sum_slices`, and a three-point function [row, q, t] for one
        `t_seq` and `p`. Rows run over sink operator, source operator, projector and current; `rows` picks some.
        `path` counts along `paths`, `flow` along the flow times, and with no `t_seq`, `transfer` along `transfers`.
        Time is the lattice's own: `finish` counts it from the source, and removes
        the boundary's sign. Any other measurement takes an array with its own axes.
        """
        if values is None:  # as gatherLattice gives on all ranks but the first
            return
        if self._sums is None:
            self._sums = self.zeros()
        if self.momenta is None or not self._is_correlator:
            if np.size(values) != self._sums.size:
                axes = dict(zip(self.axes, self._sums.shape, strict=True))
                raise ValueError(f"`{self.name}` was given {np.size(values)} numbers, but has the axes {axes}")
            self._sums += np.reshape(values, self._sums.shape)
            return
        inner = len(self.momenta), len(self.transfers or [0]), len(self.paths or [0])
        last = len(self.axes.get("flow_time", [0])), self._sums.shape[-1]
        sums = self._sums.reshape(len(self.t_seq or [0]), -1, *inner, *last)[..., path, flow, :]
        chosen = slice(None) if rows is None else list(rows)
        kept = self.selected()
        if self.t_seq is None:
            sums[0, :, :, transfer][chosen] += values * kept[:, [transfer]]
        elif t_seq in self.t_seq and list(p or ()) in self.momenta:  # a shared solve may be another measurement's
            n = self.momenta.index(list(p or ()))
            sums[self.t_seq.index(t_seq), :, n][chosen] += values * kept[n, :, None]

    @cached_property
    def source_momenta(self) -> np.ndarray:
        """p - q, as [p, q, 3]."""
        return np.array(self.momenta)[:, None] - np.array(self.transfers or [[0, 0, 0]])

    def selected(self) -> np.ndarray:
        """For each [p, q], whether it is being measured."""
        if self.source_momentum is None:
            return np.ones(self.source_momenta.shape[:2], bool)
        return np.asarray((self.source_momenta == self.source_momentum).all(axis=2))

    def zeros(self) -> np.ndarray:
        return np.zeros([len(labels) for labels in self.axes.values()], complex)

    def resume(self, sums: np.ndarray) -> None:
        """From now on it adds to these, in place."""
        self._sums = sums

    def discard(self) -> None:
        self._sums = None

    def finish(self, x0: Site, t_boundary: int) -> np.ndarray:
        """The source's result as it is stored."""
        corr, entry = self._sums, self.entry
        if corr is None or not np.isfinite(corr).all():
            raise RuntimeError(f"`{self.name}` was given {'no numbers' if corr is None else 'NaN or infinity'}")
        if self._is_correlator:
            corr, extent = np.roll(corr, -x0[3], axis=-1), corr.shape[-1]
            if self.coherent:  # each sink's sign went into the sequential source
                t_boundary = 1
            if entry["fermionic"] and self.t_seq:
                corr[x0[3] + np.array(self.t_seq) >= extent] *= t_boundary
            elif entry["fermionic"]:
                corr[..., extent - x0[3] :] *= t_boundary
        if entry.get("times"):
            corr = corr[..., entry["times"]]
        for position, axis in reversed(list(enumerate(self.axes))):
            if axis in entry["reduce"]:
                corr = getattr(np, entry["reduce"][axis])(corr, axis=position)
        return np.asarray(corr)
