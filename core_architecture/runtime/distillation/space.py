"""The kept arrays of one set of vectors on one configuration, in EasyDistillation's layouts.

    eigenvectors   [t, vector, z, y, x, colour]
    perambulator   [t - t0, sink spin, source spin, sink vector, source vector], a file for each t0
    elemental      [t, a vector for each field]:  sum_x exp(-i p.x) of (D V)^dag W D V, or of eps_ijk V_i V_j V_k

Perambulators and elementals bear the vectors' phases, so their records hold the checksum of the eigenvectors' file.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..networks import Singlet, on_host
from ..provenance import text_digest
from ..records import quark_record
from .block import Block
from .elementals import elemental, rank_of
from .shelf import Notes, Shelf, Slabs, mapped


class Space:
    def __init__(self, shelf: Shelf, block: Block, entry: dict[str, Any]) -> None:
        """`entry` is that of a measurement in job.json."""
        self.shelf, self.block, self.entry, self.count = shelf, block, entry, entry["vectors"]
        self._record = {key: entry[key] for key in ("vectors", "laplacian_links", "eigenvectors_from")}
        self.folder = shelf.folder / f"{self.count}_vectors.{_digest(self._record)}"
        self.vectors_file, self._links_file = self._path("eigenvector"), self._path("links")
        self.notes = shelf.find(self.vectors_file, self._record) or {}
        """Of the eigenvectors' file. Empty if there is none yet."""
        self.has_links = bool(shelf.find(self._links_file, self._record))

    def keep_vectors(self, vectors: np.ndarray, **notes: Any) -> None:
        """This rank's [t, vector, z, y, x, colour]."""
        self.notes = self._keep_field(self.vectors_file, vectors, **notes)

    def keep_links(self, links: np.ndarray) -> None:
        """This rank's [t, mu, z, y, x, 3, 3]. With them, a new elemental needs no QUDA."""
        self.has_links = bool(self._keep_field(self._links_file, links))

    def perambulator_file(self, quark: str, t0: int) -> Path:
        return self._path(f"{quark}.t{t0:03d}.perambulator")

    def find_perambulator(self, quark: str, t0: int) -> Notes | None:
        return self.shelf.find(self.perambulator_file(quark, t0), self._perambulator_record(quark, t0))

    def keep_perambulator(self, quark: str, t0: int, tau: np.ndarray, **notes: Any) -> Notes:
        record = self._perambulator_record(quark, t0)
        return self.shelf.put(self.perambulator_file(quark, t0), record, tau.shape, [((), tau)], **notes)

    def elemental_file(self, singlets: Sequence[Singlet], p: Sequence[int], path: Sequence[int]) -> Path:
        """It is made if it is not there."""
        displaced = any(singlet != "baryon" and singlet[2] for singlet in singlets)
        record = {"singlets": singlets, "p": p, "path": path if displaced else []}
        file = self._path(f"{_digest(record, 16)}.elemental")
        record |= {"eigenvectors": self.notes["crc32"]}
        if not self.shelf.find(file, record):
            shape = self.block.dims[3], *[self.count] * rank_of(singlets)
            self.shelf.put(file, record, shape, self._elemental_slabs(singlets, p, path))
        return file

    def _path(self, name: str) -> Path:
        return self.folder / f"{self.shelf.cfg}.{name}.npy"

    def _perambulator_record(self, quark: str, t0: int) -> Notes:
        job = self.shelf.job
        action = {key: job[key] for key in ("t_boundary", "action_links")}
        return action | {"quark": quark_record(job, quark), "t0": t0, "eigenvectors": self.notes["crc32"]}

    def _elemental_slabs(self, singlets: Sequence[Singlet], p: Sequence[int], path: Sequence[int]) -> Slabs:
        block, xp = self.block, self.block.xp
        phases, (*_, extent) = block.phases(p), block.size
        for n in range(extent):
            t = block.times.start + n
            vectors = xp.asarray(np.moveaxis(block.part(mapped(self.vectors_file), t), 0, -1))
            links = xp.asarray(block.part(mapped(self._links_file), t))
            own = on_host(elemental(block, vectors, links, singlets, phases, path))
            for row in range(block.grid[3]):
                yield (row * extent + n,), block.summed(own * (row == block.coord[3]))

    def _keep_field(self, path: Path, local: np.ndarray, **notes: Any) -> Notes:
        Lx, Ly, Lz, Lt = self.block.dims
        shape = Lt, local.shape[1], Lz, Ly, Lx, *local.shape[5:]
        return self.shelf.put(path, self._record, shape, self._field_slabs(local, shape[2:]), **notes)

    def _field_slabs(self, local: np.ndarray, shape: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
        """The first rank holds one vector at a time, on one slice of each row of ranks."""
        block = self.block
        for t, n in np.ndindex(local.shape[:2]):
            slabs: dict[int, np.ndarray] = {}
            for coord, part in zip(block.coords, block.comm.gather(local[t, n]) or [], strict=False):
                times, *sites = block.ranges(coord)
                slabs.setdefault(times.start + t, np.empty(shape, complex))[tuple(sites)] = part
            yield from (((time, n), slab) for time, slab in slabs.items())


def _digest(record: Notes, length: int = 8) -> str:
    return text_digest(json.dumps(record, sort_keys=True))[:length]
