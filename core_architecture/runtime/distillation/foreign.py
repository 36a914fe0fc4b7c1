"""Eigenvectors and perambulators that a group already has, as .npy files in EasyDistillation's layouts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .shelf import DistillationError, mapped
from .space import Space


def read_vectors(space: Space) -> tuple[Path, np.ndarray]:
    """The file, and this rank's part of all its vectors."""
    (Lx, Ly, Lz, Lt), folder = space.block.dims, Path(space.entry["eigenvectors_from"])

    def checked() -> Path:
        path = _first(folder, [f"{space.shelf.cfg}.eigenvector.npy"])
        shape = _shape(path)
        if shape[:1] + shape[2:] != (Lt, Lz, Ly, Lx, 3) or shape[1] < space.count:
            raise DistillationError(
                f"{path} has the shape {shape}, not ({Lt}, {space.count} or more, {Lz}, {Ly}, {Lx}, 3)."
            )
        return path

    path = space.shelf.on_root(checked)
    return path, space.block.part(mapped(path), space.block.times)


def read_perambulator(space: Space, quark: str, t0: int) -> tuple[Path, np.ndarray]:
    """The file, and [t - t0, sink spin, source spin, sink vector, source vector] for the vectors that are used."""
    Lt, folder, cfg = space.block.dims[3], Path(space.entry["perambulators_from"]), space.shelf.cfg
    stems = [f"{cfg}.{quark}.t{t0:03d}", f"{cfg}.{quark}", f"{cfg}.t{t0:03d}", cfg]

    def checked() -> Path:
        path = _first(folder, [f"{stem}.perambulator.npy" for stem in stems])
        times = (Lt,) if path.name.endswith(f".t{t0:03d}.perambulator.npy") else (Lt, Lt)
        shapes = [(*times, 4, 4, count, count) for count in (space.count, space.notes["of"])]
        if (shape := _shape(path)) not in shapes:
            raise DistillationError(f"{path} has the shape {shape}, not {shapes[1]} as its eigenvectors have it.")
        return path

    path = space.shelf.on_root(checked)
    stored = mapped(path)
    tau = stored if stored.ndim == 5 else stored[t0]
    if tau.shape[-1] == space.count:
        return path, np.array(tau, complex)
    places = np.roll(space.notes["places"], -t0, axis=0)
    return path, np.array([tau[t][:, :, rows[:, None], places[0]] for t, rows in enumerate(places)], complex)


def _first(folder: Path, names: Sequence[str]) -> Path:
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise DistillationError(f"{folder} has no file {' or '.join(names)}.")


def _shape(path: Path) -> tuple[int, ...]:
    try:
        array = np.lib.format.open_memmap(path, "r")
    except Exception as error:  # NumPy has several kinds for a damaged header
        raise DistillationError(f"{path} is not a whole .npy file ({error}).") from None
    if array.dtype.kind != "c":
        raise DistillationError(f"{path} holds {array.dtype}, not complex numbers.")
    return array.shape
