"""Result files: a group for each measurement, whose dataset `corr` has named and labelled axes."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from .stamp import STAMP_BYTES

FORMAT_VERSION = 2
ATTRIBUTE_BYTES = 60_000  # what HDF5 allows; anything larger becomes a dataset
_PARTS = ("sloppy", "correction", "by_sample", "vacuum")


class ResultFileError(Exception):
    """A result file can't be used. The message names the file and the cause."""


class BrokenResultFile(ResultFileError):
    """It is missing or damaged."""


@dataclass(frozen=True, eq=False)
class Stored:
    corr: np.ndarray
    axes: dict[str, list[Any]]
    attrs: dict[str, Any]
    by_source: np.ndarray | None = field(default=None, repr=False)
    """If `corr` is reduced over the sources, their own numbers: they are kept so that sources can be added."""
    parts: dict[str, np.ndarray] = field(default_factory=dict, repr=False)
    """`sloppy` and `correction` of all-mode averaging, and `by_sample`, the numbers of each of `attrs["samples"]`."""


@dataclass(frozen=True, eq=False)
class Results:
    attrs: dict[str, Any]
    measurements: dict[str, Stored]


def write_results(path: Path, results: Results) -> None:
    with h5py.File(path, "w", userblock_size=STAMP_BYTES, track_order=True, locking=False) as file:
        file.attrs.update(results.attrs, format_version=FORMAT_VERSION)
        for name, stored in results.measurements.items():
            group = file.create_group(name)
            corr = group.create_dataset("corr", data=stored.corr, dtype=np.complex128)
            corr.attrs["axes"] = np.array(list(stored.axes), h5py.string_dtype())
            corr.attrs["crc32"] = _crc(stored.corr)
            for dimension, (axis, labels) in zip(corr.dims, stored.axes.items(), strict=True):
                scale = group.create_dataset(f"axes/{axis}", data=labels)
                scale.make_scale(axis)
                dimension.label = axis
                dimension.attach_scale(scale)
            for key, value in stored.attrs.items():
                holder = group.attrs if np.asarray(value).nbytes < ATTRIBUTE_BYTES else group.require_group("attrs")
                holder[key] = value
            for key, values in {"by_source": stored.by_source, **stored.parts}.items():
                if values is not None:
                    group.create_dataset(key, data=values, dtype=np.complex128).attrs["crc32"] = _crc(values)


def read_results(path: str | Path, only: str | None = None) -> Results:
    """With all its measurements, or only the one named."""
    try:
        with h5py.File(path, "r", locking=False) as file:
            attrs = {key: np.asarray(value).item() for key, value in file.attrs.items()}
            if attrs["format_version"] > FORMAT_VERSION:
                raise ResultFileError(f"{path} was written by a newer release. Read it with that one.")
            attrs["versions"] = json.loads(attrs["versions"])
            names = [only] if only else list(file)
            return Results(attrs, {name: _stored(file[name], attrs["format_version"]) for name in names})
    except (OSError, KeyError, ValueError, RuntimeError, TypeError, AttributeError) as error:
        raise BrokenResultFile(f"{path} is not a whole result file ({error}). Resume the run to mend it.") from None


def _crc(values: np.ndarray) -> int:
    return zlib.crc32(np.asarray(values, "<c16").tobytes())


def _numbers(dataset: h5py.Dataset, version: int) -> np.ndarray:
    values = np.asarray(dataset[()])
    if version > 1 and dataset.attrs["crc32"] != _crc(values):
        raise ValueError(f"{dataset.name} fails its checksum")
    return values


def _stored(group: h5py.Group, version: int) -> Stored:
    corr = _numbers(group["corr"], version)
    by_source = _numbers(group["by_source"], version) if "by_source" in group else None
    axes = {axis: _labels(group["axes"][axis]) for axis in group["corr"].attrs["axes"]}
    attrs = {key: value.item() if isinstance(value, np.generic) else value for key, value in group.attrs.items()}
    attrs |= {key: value[()] for key, value in group.get("attrs", {}).items()}
    parts = {key: _numbers(group[key], version) for key in _PARTS if key in group}
    return Stored(corr, axes, attrs, by_source, parts)


def _labels(scale: h5py.Dataset) -> list[Any]:
    labels = (scale.asstr() if scale.dtype.kind == "O" else scale)[()].tolist()
    return [tuple(label) if isinstance(label, list) else label for label in labels]
