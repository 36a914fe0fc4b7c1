"""NumPy and HDF5 arrays. A matrix is a table like any other; more axes need their names."""

from __future__ import annotations

import itertools
import zipfile
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np

from core_architecture.analysis.outside.layout import role_of
from core_architecture.analysis.outside.samples import Found
from core_architecture.analysis.outside.shapes import are_configurations
from core_architecture.analysis.outside.table import Table
from core_architecture.analysis.outside.tabular import read_table
from core_architecture.analysis.outside.text import MAX_BYTES
from core_architecture.analysis.streams import Array, natural
from core_architecture.errors import Refusal
from core_architecture.text import listing

_AXES = {"cfg", "t", "src", "name", "part"}


def read_numpy(path: Path, roles: list[str]) -> tuple[list[Found], list[str]]:
    try:
        with path.open("rb") as stream:
            held = np.load(stream, allow_pickle=False)
            if isinstance(held, np.ndarray):
                return _correlators(path, {"": held}, roles)
            _limit(path, sum(member.file_size for member in held.zip.infolist()))
            arrays = {name: held[name] for name in held.files}
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise Refusal(f"{path} is not a whole NumPy file of numbers ({error}).", "Save plain arrays in it.") from None
    if not all(isinstance(array, np.ndarray) for array in arrays.values()):
        raise Refusal(f"{path} is a zip archive or a spreadsheet, and no NumPy file.", "Unpack it, or save it as CSV.")
    return _correlators(path, arrays, roles)


def read_hdf5(path: Path, roles: list[str]) -> tuple[list[Found], list[str]]:
    try:
        with h5py.File(path, "r", locking=False) as file:
            if {"format_version", "gauge_checksum"} <= file.attrs.keys():
                raise Refusal(f"{path} holds one configuration of a run.", "Give the folder of the run.")
            names: list[str] = []
            file.visit(names.append)
            datasets = {name: file[name] for name in names if isinstance(file[name], h5py.Dataset) and file[name].shape}
            _limit(path, sum(dataset.nbytes for dataset in datasets.values()))
            arrays = {name: dataset[()] for name, dataset in datasets.items()}
    except (OSError, KeyError, RuntimeError) as error:
        raise Refusal(f"{path} is not a whole HDF5 file ({error}).", "Copy or write it again.") from None
    return _correlators(path, arrays, roles)


def _limit(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"{path} holds more than {MAX_BYTES:,} bytes.", "Save the correlators to fit in a file of their own."
        )


def _numeric(array: Array) -> Array | None:
    """Chroma and Hadrons store a complex number as a record of two."""
    fields = array.dtype.names or ()
    if len(fields) == 2 and fields[0].lower() in ("r", "re", "real"):
        return array[fields[0]].astype(float) + 1j * array[fields[1]].astype(float)
    if array.dtype.kind not in "iufc" or not array.size:
        return None
    return array.astype(complex if array.dtype.kind == "c" else float)


def _correlators(path: Path, arrays: dict[str, Array], roles: list[str]) -> tuple[list[Found], list[str]]:
    lists = {name: array for name, array in arrays.items() if array.ndim == 1 and _labels_what(name)}
    numbers = {name: _numeric(array) for name, array in arrays.items() if name not in lists}
    found = _stacked(path, {name: row for name, row in numbers.items() if row is not None and row.ndim == 1})
    notes, used = ["Each list of numbers is read as one configuration's time slices."] * bool(found), set()
    for name, array in numbers.items():
        if array is not None and array.ndim > 1:
            correlators, note = _read_array(f"{path}, `{name}`" if name else str(path), array, roles)
            for one in correlators:
                found.append(_labelled(replace(one, name=f"{name} {one.name}".strip()), name, lists, str(path)))
            notes.append(note)
            used.add(name)
    if not found:
        raise Refusal(f"{path} holds no array of configurations and times.", "Save one as [configuration, t].")
    if left := [
        f"`{name}`"
        for name, array in numbers.items()
        if array is None or (name not in used and not found[0].places[0].startswith("`"))
    ]:
        notes.append(f"Left out, as no correlators: {listing(left, 6)}.")
    return found, notes


def _labels_what(name: str) -> str:
    word = name.rpartition("/")[2]
    role = "t" if word.lower() in ("times", "ts", "timeslices") else role_of(word)
    return role if role in ("t", "cfg", "weight") else ""


def _labelled(found: Found, name: str, lists: dict[str, Array], origin: str) -> Found:
    """By the lists `t`, `cfg` and `weight` beside it, or in a group above."""
    for key in sorted(lists, key=len):
        role, labels = _labels_what(key), lists[key]
        if not name.startswith(key[: key.rfind("/") + 1]):
            continue
        if len(labels) != found.values.shape[role == "t"]:
            raise Refusal(
                f"{origin}: `{key}` has {len(labels)} entries, but `{name}` is read as {len(found.values)} "
                f"configurations of {len(found.times)} slices.",
                "Pass --columns t,cfg if time is its first axis.",
            )
        if role == "cfg":
            texts = [f"{label:.15g}" for label in labels] if labels.dtype.kind in "iuf" else labels.astype(str).tolist()
            found = replace(found, rows=texts)
        elif labels.dtype.kind not in "iuf" or not np.isfinite(labels).all() or (role == "t" and (labels % 1).any()):
            raise Refusal(f"{origin}: `{key}` holds no {'whole ' * (role == 't')}numbers.", "Use lattice units.")
        elif role == "t":
            found = replace(found, times=labels.astype(int).tolist())
        else:
            found = replace(found, factors=labels.tolist())
    return found


def _stacked(path: Path, rows: dict[str, Array]) -> list[Found]:
    """Lists such as `pion/100` or `cfg100/pion`, one for each configuration."""
    paths = [name.split("/") for name in sorted(rows, key=natural)]
    for level in range(min(map(len, paths), default=0)):
        if are_configurations(sorted({parts[level] for parts in paths})):
            break
    else:
        return []
    groups: dict[str, dict[str, str]] = {}
    for parts in paths:
        groups.setdefault("/".join(parts[:level] + parts[level + 1 :]), {})[parts[level]] = "/".join(parts)
    found = []
    for name, members in groups.items():
        first, *others = members.values()
        if odd := next((other for other in others if len(rows[other]) != len(rows[first])), None):
            raise Refusal(f"{path}: `{odd}` and `{first}` differ in length.", "Mend or remove that sample.")
        values, places = np.array([rows[key] for key in members.values()]), [f"`{key}`" for key in members.values()]
        found.append(Found(name, values, list(range(values.shape[1])), list(members), places))
    return found


def _read_array(origin: str, array: Array, roles: list[str]) -> tuple[list[Found], str]:
    if array.ndim == 2 and not (roles and set(roles) <= _AXES):
        if not (finite := np.isfinite(array).all(axis=1)).all():
            raise Refusal(f"{origin}, row {finite.argmin()}: a number is not finite.", "Mend or remove that sample.")
        return read_table(Table(origin, list(range(len(array))), array, unit="row"), None, roles)
    axes = roles
    if not roles and sum(length > 1 for length in array.shape) == 2:
        return _read_array(origin, array.squeeze(), roles)
    if len(axes) != array.ndim or not {"cfg", "t"} <= set(axes) <= _AXES:
        raise Refusal(
            f"{origin} has the shape {array.shape}, and its axes have no names.",
            "Pass --columns with a word for each: cfg, t, src (averaged), name (kept apart) or part (Re, Im).",
        )
    if "part" in axes:
        if array.shape[axes.index("part")] != 2:
            raise Refusal(f"{origin} has the shape {array.shape}, but `part` needs the length 2.", "Check --columns.")
        real, imaginary = np.moveaxis(array, axes.index("part"), 0)
        array, axes = real + 1j * imaginary, [axis for axis in axes if axis != "part"]
    array = array.mean(axis=tuple(n for n, axis in enumerate(axes) if axis == "src"))
    axes = [axis for axis in axes if axis != "src"]
    array = np.moveaxis(array, [axes.index("cfg"), axes.index("t")], [-2, -1])
    times, places = list(range(array.shape[-1])), [f"row {n}" for n in range(array.shape[-2])]
    indices = itertools.product(*map(range, array.shape[:-2]))
    found = [Found(",".join(map(str, index)), array[index], times, None, places) for index in indices]
    return found, f"The axes are read as: {', '.join(roles)}."
