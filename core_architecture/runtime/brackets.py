"""Hadrons with their own momenta at the sink, from a point or a wall.

Each bracket is summed over the slice with its lines, whose source indices stay open. These blocks then meet the source.
"""

from functools import partial, reduce
from typing import Any

import cupy
import numpy as np

from .algebra import einsum, eps
from .networks import G5_G5, Diagrams, Elemental, Line, Singlet, Vertex, dense
from .slices import sum_over_ranks

SITES_AT_ONCE = 4096


def sum_brackets(diagrams: Diagrams, phases: Any, **fields: Any) -> np.ndarray:
    """[row, 1, t], with a phase for each of `bracket_momenta` and a LatticePropagator for each field of the sink."""
    blocks = {}
    for name in (line.name for line in diagrams.lines):
        vertex, *own = name.split(".")
        blocks[name] = _block(diagrams.vertices[vertex], phases, [(field, fields[field]) for field in own])
    extent, step = next(iter(fields.values())).latt_info.GLt, diagrams.order.slices
    rows = []
    for start in range(0, extent, step):
        slices = np.arange(start, min(start + step, extent))
        rows.append(diagrams.evaluate(partial(_tensor, blocks, slices), len(slices), np))
    return np.concatenate(rows, axis=1)[:, None]


def _tensor(blocks: dict[str, np.ndarray], slices: np.ndarray, leaf: Elemental | Line) -> np.ndarray:
    return blocks[leaf.name][slices] if isinstance(leaf, Line) else _colours(leaf.singlets)[None]


def _colours(singlets: tuple[Singlet, ...]) -> np.ndarray:
    return reduce(np.multiply.outer, [eps if singlet == "baryon" else np.eye(3, dtype=complex) for singlet in singlets])


def _block(vertex: Vertex, phases: Any, lines: list[tuple[str, Any]]) -> np.ndarray:
    """[t, each line's source spin, any open spin, each line's source colour]. An antiquark's is g5 conj(S) g5."""
    latt_info, spin, colour = lines[0][1].latt_info, dense(vertex.spin), _colours(vertex.singlets)
    spins, colours, opened = "abcd"[: len(lines)], "ijkl"[: len(lines)], "o" * (spin.ndim - len(lines))
    indices = [f"x{a}{a.upper()}{i}{i.upper()}" for a, i in zip(spins, colours, strict=True)]
    subscripts = f"x,{','.join(indices)},{spins}{opened},{colours}->{spins.upper()}{opened}{colours.upper()}"
    signs, sums = cupy.asarray(G5_G5), []
    for t in range(latt_info.Lt):
        wave, total = phases[vertex.momentum, :, t].reshape(-1), 0
        fields = [S.data[:, t].reshape(-1, 4, 4, 3, 3) for _, S in lines]
        fields = [signs * S.conj() if name.endswith("bar") else S for (name, _), S in zip(lines, fields, strict=True)]
        for start in range(0, len(wave), SITES_AT_ONCE):
            sites = slice(start, start + SITES_AT_ONCE)
            total = total + einsum(subscripts, wave[sites], *(S[sites] for S in fields), spin, colour)
        sums.append(total)
    return sum_over_ranks(latt_info, cupy.stack(sums).get(), 0)
