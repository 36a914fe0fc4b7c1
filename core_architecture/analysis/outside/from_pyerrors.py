"""pyerrors' JSON, and openQCD's flow files, through pyerrors' own readers."""

from __future__ import annotations

import contextlib
import io
import math
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.outside.layout import Layout
from core_architecture.analysis.outside.samples import Found, stream_name
from core_architecture.analysis.statistics import MIN_FOR_ERRORS, pyerrors
from core_architecture.analysis.streams import Array
from core_architecture.errors import Refusal

_FLOW_HEADER = struct.Struct("<iiid")
"""The steps between measurements, their number, the time slices, and the step of the flow."""


def read_json(path: Path, text: str) -> tuple[list[Found], list[str]]:
    try:
        held = pyerrors().input.json.import_json_string(text, verbose=False, full_output=True)
    except Exception as error:  # pyerrors raises no narrower kind
        raise Refusal(
            f"{path} is not in pyerrors' JSON format ({error!r:.80}).", "Save it with dump_to_json."
        ) from None
    keys = dict(_keys(held["description"].get("OBSDICT", {}), "")) if isinstance(held["description"], dict) else {}
    found = []
    for n, entry in enumerate(held["obsdata"]):
        tag = getattr(entry, "tag", None)
        name = keys.get(f"DICTOBS{n}") or (tag if isinstance(tag, str) else str(n) * (len(held["obsdata"]) > 1))
        for suffix, slices in _correlators(entry):
            found.append(_samples(f"{name}{suffix}", slices, path))
    if not found:
        raise Refusal(f"{path} holds single observables, and no correlator.", "Save a Corr, or a list of Obs in time.")
    return found, []


def _keys(entry: Any, path: str) -> Iterator[tuple[str, str]]:
    """The places of the objects in a dictionary that was saved with `dump_dict_to_json`."""
    if isinstance(entry, str):
        yield entry, path.lstrip("/")
    elif isinstance(entry, dict | list):
        for key, inner in entry.items() if isinstance(entry, dict) else enumerate(entry):
            yield from _keys(inner, f"{path}/{key}")


def _correlators(entry: Any) -> Iterator[tuple[str, dict[int, Any]]]:
    if isinstance(entry, pyerrors().Corr):
        slices = {t: np.atleast_2d(matrix) for t, matrix in enumerate(entry.content) if matrix is not None}
        for i, j in np.ndindex(entry.N, entry.N):
            yield f"[{i},{j}]" * (entry.N > 1), {t: matrix[i, j] for t, matrix in slices.items()}
    elif isinstance(entry, list | np.ndarray) and np.ndim(entry) == 1:
        yield "", dict(enumerate(entry))


def _samples(name: str, slices: dict[int, Any], path: Path) -> Found:
    first = next(iter(slices.values()))
    if len(first.mc_names) != 1 or first.cov_names:
        raise Refusal(
            f"{path}: a correlator depends on {', '.join(first.e_names)}, and not on one ensemble alone.",
            "Save it as it was measured.",
        )
    rows = []
    for n, replica in enumerate(first.names):
        stream = f"{stream_name(replica.partition('|')[2], n)}_" * (len(first.names) > 1)
        rows += [f"{stream}{number}" for number in first.idl[replica]]
    values = np.array([_values(obs) for obs in slices.values()]).T
    return Found(name, values, list(slices), rows, [f"sample {n + 1}" for n in range(len(rows))])


def _values(obs: Any) -> Array:
    """On each configuration, with the value as their mean, also where it is derived from others."""
    values = np.concatenate([obs.deltas[replica] + obs.r_values[replica] for replica in obs.names])
    return values + (obs.value - values.mean())


def flow_header(head: bytes) -> tuple[int, int, int, float] | None:
    """If these are the first bytes of an openQCD ms.dat."""
    if len(head) < _FLOW_HEADER.size:
        return None
    steps, count, slices, step = _FLOW_HEADER.unpack_from(head)
    plausible = 0 < steps < 10**4 and 0 < count < 10**5 and 1 < slices < 2000 and 1e-5 < step <= 1
    return (steps, count, slices, step) if plausible else None


def read_flow(path: Path, header: tuple[int, int, int, float], layout: Layout) -> tuple[dict[str, Data], list[str]]:
    """The clover energy at each flow time, and the charge at the last."""
    steps, count, slices, step = header
    extent, margin = layout.extent, layout.margin
    if extent is None or margin is None or extent < 1 or not 0 <= 2 * margin < slices:
        raise Refusal(
            f"{path} is an openQCD flow file of {slices} time slices. It records neither L nor the boundary in time.",
            "Pass --extent L, and --margin N for the slices to leave out at each open end: 0 if time is periodic.",
        )
    configs = _trajectories(path, 4 + 3 * 8 * slices * (count + 1))
    reader, where = pyerrors().input.openQCD, (str(path.parent), "")
    named = {"files": [path.name], "names": ["flow"]}
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")  # of how it numbers the configurations, which keep their own numbers here
        # extract_t0 and extract_w0 are built on this, and give neither the curve nor its interpolation.
        energy = reader._extract_flowed_energy_density(*where, 1, margin, extent, **named)
        charge = reader.read_qtop(*where, math.sqrt(8 * steps * count * step) / extent, L=extent, **named)
    times = [round(time, 12) for time in energy]
    found = {}
    for name, at, observables in (("E", times, list(energy.values())), ("Q", times[-1:], [charge])):
        values = np.array(list(map(_values, observables))).T[:, None]
        if not np.isfinite(values).all():
            raise Refusal(f"{path}: {name} holds NaN or infinity.", "Copy or write the file again.")
        found[name] = Data(values, {"config": configs, "observable": [name], "flow_time": at}, path.stem)
    return found, [
        f"Read as an openQCD flow file: {len(configs):,} configurations, {len(times):,} flow times, {slices} slices. "
        f"E is the mean over the slices {margin} to {slices - margin - 1} of a lattice with L = {extent}."
    ]


def _trajectories(path: Path, record_bytes: int) -> list[str]:
    records, left = divmod(path.stat().st_size - _FLOW_HEADER.size, record_bytes)
    if left or records < MIN_FOR_ERRORS:
        raise Refusal(
            f"{path} starts as an openQCD flow file, and holds {records} measurements{' and a part' * bool(left)}.",
            f"It needs {MIN_FOR_ERRORS} or more, and no part. Copy it again when the simulation has written it.",
        )
    record = np.dtype({"names": ["trajectory"], "formats": ["<i4"], "itemsize": record_bytes})
    numbers = np.fromfile(path, record, offset=_FLOW_HEADER.size)["trajectory"]
    steps = np.diff(numbers)
    if len(odd := np.flatnonzero((steps != steps[0]) | (steps <= 0))):
        n = odd[0] + 1
        cause = "is a duplicate" if numbers[n] in numbers[:n] else f"follows {numbers[n - 1]}, out of step"
        raise Refusal(f"{path}, measurement {n + 1}: trajectory {numbers[n]} {cause}.", "pyerrors needs even steps.")
    return list(map(str, numbers))
