"""A run's result files, gathered into one array for each measurement."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.statistics import Array
from core_architecture.cluster.status import unfinished
from core_architecture.errors import Refusal
from core_architecture.plan.fingerprint import fingerprint
from core_architecture.plan.measurement import Measurement
from core_architecture.runtime.provenance import has_passed, read_verdicts
from core_architecture.runtime.results import FORMAT_VERSION
from core_architecture.store import RunFolder
from core_architecture.text import listing


@dataclass
class Gathered:
    """One measurement, from each file that has it."""

    measurement: Measurement
    axes: dict[str, list[Any]]
    fingerprint: str
    origin: Path
    """Of the fingerprint: the plan, or for a custom measurement the first file."""
    values: dict[str, Array] = field(default_factory=dict)
    sources: set[int] = field(default_factory=set)
    """How many a configuration has."""
    untrusted: set[int] = field(default_factory=set)
    residual: float = 0.0
    codes: set[bytes] = field(default_factory=set)


class Results:
    """With `averaged`, each configuration holds the mean over its sources, also where the plan sums them."""

    def __init__(self, run: RunFolder, averaged: bool) -> None:
        self.ensemble, self.plan, self.averaged = run.ensemble(), run.plan(), averaged
        ensemble = self.ensemble.with_quarks(self.plan.quarks)
        self.gathered = {
            m.name: Gathered(
                m,
                m.stored_axes(ensemble.dims),
                "" if m.own_code else fingerprint(m, ensemble),
                run.plan_file,
            )
            for m in self.plan.measurements
        }
        self.attrs: dict[str, dict[str, Any]] = {}
        """Of each file that is done."""
        paths = sorted(run.results.glob(f"{ensemble.name}.*.h5"), key=_natural)
        files = {path.stem.removeprefix(f"{ensemble.name}."): path for path in paths}
        self.not_done = unfinished(run, files)[1] if files else {}
        """The reason, for each configuration that `status` would not call done."""
        self.verdicts = read_verdicts(run.path) if files else {}
        for config, path in files.items():
            try:
                self._read(path, config)
            except (OSError, KeyError, ValueError, RuntimeError, TypeError) as error:
                raise Refusal(f"{path} is not a whole result file ({error}).", "Resume the run to mend it.") from None
        if not any(one.values for one in self.gathered.values()):
            cause = " ".join([f"{run.results} holds no results yet.", *self.left_out()])
            raise Refusal(cause, f"See `lqcd-master status {run.path}`.")

    def _read(self, path: Path, config: str) -> None:
        with h5py.File(path, "r", locking=False, rdcc_nslots=1) as file:  # no dataset has chunks to cache
            if done := config not in self.not_done:
                self.attrs[config] = dict(file.attrs)
            if file.attrs["format_version"] > FORMAT_VERSION:
                raise Refusal(f"{path} was written by a newer release.", "Read it with that one.")
            for name, one in self.gathered.items():
                if file.id.links.exists(name.encode()) and (done or not one.measurement.own_code):
                    # A file that is left out is still checked, since damage deserves more than a note.
                    into = one if done else replace(one, values={}, sources=set(), untrusted=set(), codes=set())
                    self._add(into, h5py.h5g.open(file.id, name.encode()), path, config)

    def _add(self, one: Gathered, group: Any, path: Path, config: str) -> None:
        name, found = one.measurement.name, _attribute(group, b"fingerprint", _TEXT).item().decode()
        if not one.fingerprint:
            one.fingerprint, one.origin = found, path
        if found != one.fingerprint:
            raise Refusal(
                f"{path} holds `{name}` with another fingerprint than {one.origin}: its operators or action differ.",
                "Undo the change of the plan; or move that file out of the folder, and resume to measure it again.",
            )
        dataset = h5py.h5d.open(group, b"corr")
        corr = np.empty(dataset.get_space().shape, complex)
        dataset.read(h5py.h5s.ALL, h5py.h5s.ALL, corr, _COMPLEX)
        residuals = _attribute(group, b"residuals", _REAL)
        shape = tuple(len(residuals if axis == "source" else labels) for axis, labels in one.axes.items())
        if corr.shape != shape:
            raise ValueError(f"`{name}` has the shape {corr.shape}, not {shape}")
        if not np.isfinite(corr).all():
            raise Refusal(f"{path}: `{name}` holds NaN or infinity.", "Move that file away, and resume the run.")
        if self.averaged and "source" in one.axes:
            corr = corr.sum(axis=0) / len(residuals)
        elif self.averaged and one.measurement.reduce.get("source") == "sum":
            corr /= len(residuals)
        one.values[config] = corr
        one.codes.update(_attribute(group, b"code", _LABEL).tolist())
        one.sources.add(len(residuals))
        one.residual = max(one.residual, residuals.max())
        one.untrusted.update(_attribute(group, b"untrusted_slices", _FLAG).nonzero()[-1].tolist())

    def data(self) -> dict[str, Data]:
        return {name: self._data(one) for name, one in self.gathered.items() if one.values}

    def _data(self, one: Gathered) -> Data:
        axes, values = {"config": list(one.values), **one.axes}, list(one.values.values())
        if "source" in axes and not self.averaged and one.sources != {len(axes["source"])}:
            raise Refusal(
                f"`{one.measurement.name}` does not have the plan's {len(axes['source'])} sources in every file.",
                "Resume the run to finish them.",
            )
        if self.averaged:
            axes.pop("source", None)
        return Data(np.array(values), axes, self.ensemble.name, one.measurement)

    def left_out(self) -> list[str]:
        files = defaultdict(list)
        for config, reason in self.not_done.items():
            files[reason].append(f"{self.ensemble.name}.{config}.h5")
        return [f"Left out as not done ({reason}): {listing(names, 8)}." for reason, names in files.items()]

    def unverified(self) -> list[str]:
        """By today's verdicts: a file's own `verified` may be older than the rehearsal."""
        names = []
        for name, one in self.gathered.items():
            if not all(has_passed(code.decode(), self.verdicts) for code in one.codes):
                names.append(f"`{name}`")
        if not names:
            return []
        return [f"UNVERIFIED: {listing(names, 8)}. Their code has not passed the rehearsal: run `verify`."]

    def notes(self) -> list[str]:
        listed, notes = self.ensemble.configs, self.left_out() + self.unverified()
        if missing := [config for config in listed if config not in self.attrs]:
            notes.append(f"{len(missing)} of {len(listed)} configurations are missing: {listing(missing, 8)}.")
        if extra := sorted(self.attrs.keys() - set(listed)):
            notes.append(f"Included, though the run no longer lists them: configurations {listing(extra, 8)}.")
        counts = Counter(attrs["gauge_checksum"] for attrs in self.attrs.values())
        if twins := [config for config, attrs in self.attrs.items() if counts[attrs["gauge_checksum"]] > 1]:
            notes.append(f"Configurations {listing(twins, 8)} repeat the same links, so the errors are too small.")
        for name, one in self.gathered.items():
            if lacking := len(self.attrs) - len(one.values):
                notes.append(f"`{name}` is missing on {lacking} of the {len(self.attrs)} configurations here.")
        return notes

    def provenance(self) -> dict[str, str]:
        ensemble, files = self.ensemble.with_quarks(self.plan.quarks), self.attrs.values()
        versions = {f"{name} {number}" for attrs in files for name, number in json.loads(attrs["versions"]).items()}
        smearing = ensemble.link_smearing
        masses = {flavour: quark.bare_mass for flavour, quark in ensemble.masses.items() if quark.bare_mass is not None}
        entries = {
            "ensemble": f"{ensemble.name}, {' x '.join(map(str, ensemble.dims))}, {ensemble.t_boundary} in time",
            "spacing": ensemble.spacing_fm and f"{ensemble.spacing_fm} fm",
            "bare masses": _pairs(masses),
            "csw": _pairs({"default": ensemble.csw} | {f: q.csw for f, q in ensemble.masses.items() if q.csw}),
            "link smearing": smearing and _pairs(smearing.model_dump()),
            "gauge files": ensemble.gauge_file,
            "configurations": f"{len(files)}: {listing(list(self.attrs), 30)}",
            "mean plaquette": f"{np.mean([attrs['plaquette'] for attrs in files]):.8f}",
            "largest true residual": f"{max(one.residual for one in self.gathered.values()):.1e}",
            "fingerprints": _pairs({name: one.fingerprint[:12] for name, one in self.gathered.items()}),
            "measured with": ", ".join(sorted(versions)),
        }
        return {key: str(text) for key, text in entries.items() if text}


def _pairs(entries: dict[Any, Any]) -> str:
    return ", ".join(f"{key} {value}" for key, value in entries.items() if value is not None)


def _natural(path: Path) -> list[Any]:
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"(\d+)", path.name))]


# h5py's low-level calls are ten times as fast as its high-level ones, and a run can have 100,000 groups.
_TEXT, _LABEL, _REAL, _FLAG = (
    (dtype, h5py.h5t.py_create(dtype))
    for dtype in (h5py.string_dtype(), np.dtype("S64"), np.dtype(float), np.dtype(bool))
)
_COMPLEX = h5py.h5t.py_create(np.dtype(complex))


def _attribute(group: Any, name: bytes, kind: tuple[Any, Any]) -> Array:
    try:
        attribute = h5py.h5a.open(group, name)
    except KeyError:  # one that is too large for HDF5 is a dataset
        return h5py.Group(group)[b"attrs/" + name][()]
    values = np.empty(attribute.shape, kind[0])
    attribute.read(values, kind[1])
    return values
