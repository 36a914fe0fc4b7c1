"""One configuration's results on disk. Each finished source is saved by itself, and the last one completes the file."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from .positions import Site, positions_on
from .provenance import has_passed, is_trusted
from .results import FORMAT_VERSION, BrokenResultFile, ResultFileError, Results, Stored, read_results, write_results
from .stamp import result_path, write_stamp

Key = tuple[str, Site]  # a measurement's name, and a source


class Piece(NamedTuple):
    """One source's part of a measurement."""

    corr: np.ndarray
    residual: float
    """The largest true residual of its solves."""
    untrusted: np.ndarray
    """For each time from the source, whether a solve's residual there is large beside its solution."""
    theta: float
    """The precision of the gauge fixing, if any."""
    code: str
    """The label of the code that measured it."""


@contextmanager
def _replacing(path: Path, folder: Path) -> Iterator[Path]:
    scratch = folder / f"{uuid.uuid4().hex}.tmp"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


class Archive:
    """`code` is the label of the running code, which keeps its own work and that of trusted code."""

    def __init__(
        self, job: dict[str, Any], cfg: str, results: Path, gauge_checksum: str, code: str, verdicts: Mapping[str, bool]
    ) -> None:
        self.job, self.cfg, self.gauge_checksum, self.code, self.verdicts = job, cfg, gauge_checksum, code, verdicts
        self.path = result_path(job, cfg, results)
        self.partial = results / "partial" / self.path.stem
        self.positions = {name: positions_on(entry, cfg, job["dims"]) for name, entry in job["measurements"].items()}
        self.kept = self._in_result_file()

    def missing(self) -> dict[str, list[Site]]:
        return {name: [x0 for x0 in sites if not self._load((name, x0))] for name, sites in self.positions.items()}

    def save(self, key: Key, piece: Piece) -> None:
        with _replacing(self._file(key), self.partial) as scratch, scratch.open("wb") as file:
            np.savez(file, **piece._asdict())
            file.flush()
            os.fsync(file.fileno())

    def complete(self, attrs: dict[str, Any], gauge_state: list[int] | None, compared: set[str]) -> None:
        attrs = attrs | {"ensemble": self.job["ensemble"], "config": self.cfg, "gauge_checksum": self.gauge_checksum}
        results = Results(attrs, {name: self._assemble(name, name in compared) for name in self.positions})
        with _replacing(self.path, self.partial) as scratch:
            write_results(scratch, results)
            write_stamp(scratch, self.job, gauge_state, self.code)
        shutil.rmtree(self.partial, ignore_errors=True)

    def _file(self, key: Key) -> Path:
        identity = [FORMAT_VERSION, self.job["measurements"][key[0]]["fingerprint"], self.gauge_checksum, key[1]]
        return self.partial / f"{key[0]}.{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]}.npz"

    def _load(self, key: Key) -> Piece | None:
        pieces = [self.kept[key]] if key in self.kept else []
        with suppress(OSError, ValueError, EOFError, BadZipFile), self._file(key).open("rb") as file:
            saved = Piece(**np.load(file))
            pieces.insert(0, saved._replace(code=str(saved.code)))
        return next((p for p in pieces if p.code == self.code or is_trusted(p.code, self.verdicts)), None)

    def _in_result_file(self) -> dict[Key, Piece]:
        try:
            old = read_results(self.path)
        except BrokenResultFile:
            return {}
        if old.attrs["gauge_checksum"] != self.gauge_checksum:
            raise ResultFileError(f"{self.path} was measured on other links. Move it away to measure the new file.")
        kept: dict[Key, Piece] = {}
        for name, stored in old.measurements.items():
            attrs = stored.attrs
            sites = [tuple(site) for site in attrs["source_positions"].tolist()] or [()]
            same = attrs["fingerprint"] == self.job["measurements"].get(name, {}).get("fingerprint")
            if not (same and set(sites) <= set(self.positions[name])):
                raise ResultFileError(f"{self.path} holds `{name}` of another plan. Use another results folder.")
            corr = stored.corr if stored.by_source is None else stored.by_source
            columns = corr if sites[0] else [corr], attrs["residuals"], attrs["untrusted_slices"], attrs["gauge_theta"]
            rows = zip(sites, *columns, attrs["code"].astype(str).tolist(), strict=True)
            kept |= {(name, site): Piece._make(values) for site, *values in rows}
        return kept

    def _assemble(self, name: str, compared: bool) -> Stored:
        entry, sites = self.job["measurements"][name], self.positions[name]
        pieces = [self._load((name, site)) for site in sites]
        if not all(pieces):
            raise ResultFileError(f"a finished source of `{name}` has gone from {self.partial}. Run again.")
        by_source, residuals, untrusted, theta, codes = map(np.array, zip(*pieces, strict=True))
        axes = {"source": sites, **entry["axes"]} if sites[0] else dict(entry["axes"])
        if entry.get("times"):
            axes[list(axes)[-1]] = entry["times"]
        attrs = {
            "kind": entry["kind"],
            "fingerprint": entry["fingerprint"],
            "verified": compared and all(has_passed(code, self.verdicts) for code in codes.tolist()),
            "code": codes.astype(bytes),
            "source_positions": np.array(sites if sites[0] else [], int).reshape(-1, 4),
            "residuals": residuals,
            "untrusted_slices": untrusted,
            "gauge_theta": theta,
        }
        axes = {axis: labels for axis, labels in axes.items() if axis not in entry["reduce"]}
        if how := entry["reduce"].get("source"):
            return Stored(getattr(np, how)(by_source, axis=0), axes, attrs, by_source)
        return Stored(by_source if sites[0] else by_source[0], axes, attrs)
