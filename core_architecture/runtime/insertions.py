"""The pieces of M S, the source of a solve through the current abar M b."""

from collections.abc import Sequence
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .quarks import wilson_lines


def on_slices(latt_info: Any, wave: Any, t0: int, times: Sequence[int]) -> Any:
    """A number on each site, set to zero but on these time slices after t0."""
    after_source = (latt_info.gt * latt_info.Lt + np.arange(latt_info.Lt) - t0) % latt_info.GLt
    return wave * cupy.asarray(np.isin(after_source, times))[:, None, None, None]


def inserted(propagator: Any, spin: np.ndarray, wave: Any) -> Any:
    """wave(y) spin S(y)"""
    product = cupy.asarray(spin) @ propagator.data.reshape(-1, 4, 36)
    product *= wave.reshape(-1, 1, 1)
    return core.LatticePropagator(propagator.latt_info, product.reshape(propagator.data.shape))


def along(propagator: Any, links: Any, path: Sequence[int], adjoint: bool = False) -> Any:
    """W(x, x + path) S(x + path). The adjoint of that map walks the path backwards."""
    steps = [(mu + 4) % 8 for mu in reversed(path)] if adjoint else path
    ((_, result),) = wilson_lines([propagator], links, [steps])
    return result
