"""Observables of the gauge field alone, and gauge fixing."""

from collections.abc import Sequence
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .gluons import along_flow, flow_slices


class GaugeFixingError(Exception):
    """The gauge condition was not reached. All ranks raise it together."""


def wilson_loops(gauge: Any, planes: Sequence[str], lengths_R: Sequence[int], lengths_T: Sequence[int]) -> np.ndarray:
    """Re Tr / 3 of each R x T rectangle, as [R, T], averaged over sites and planes.

    It multiplies shifted links, since QUDA's own loops reach only two sites into another rank's block.
    """
    loops = np.zeros((len(lengths_R), len(lengths_T)))
    for mu, nu in (map("xyzt".index, plane) for plane in planes):
        bottom, far_link = gauge[mu], gauge[nu].shift(1, mu)
        for R in range(1, max(lengths_R) + 1):
            if R > 1:
                bottom, far_link = _extended(gauge[mu], bottom, mu), far_link.shift(1, mu)
            if R not in lengths_R:
                continue
            left, right, top = gauge[nu], far_link, bottom.shift(1, nu)
            for T in range(1, max(lengths_T) + 1):
                if T > 1:
                    left, right, top = _extended(gauge[nu], left, nu), _extended(far_link, right, nu), top.shift(1, nu)
                if T in lengths_T:
                    trace = cupy.vdot(left.data @ top.data, bottom.data @ right.data)
                    loops[lengths_R.index(R), lengths_T.index(T)] += float(trace.real)
    has_area = np.outer(lengths_R, lengths_T) > 0
    return np.where(has_area, _mean(gauge.latt_info, loops) / (3 * len(planes)), 1.0)


def flow_history(
    gauge: Any, action: str, epsilon: float, steps: Sequence[int], wanted: Sequence[str], traceless: bool = False
) -> np.ndarray:
    """E, its parts and Q, as [observable, flow time], after each number of `steps` of the wilson or symanzik flow."""
    if traceless:  # QUDA's charge keeps the trace of F
        slices = flow_slices(gauge, action, epsilon, steps, wanted, None, traceless)[:, 0]
        return np.array([row.sum(1) if name == "Q" else row.mean(1) for name, row in zip(wanted, slices, strict=True)])
    history = {}
    for n, flowed in along_flow(gauge, action, epsilon, steps):
        history[n] = dict(zip(("E", "E_spatial", "E_temporal"), flowed.energy(), strict=True), Q=flowed.qcharge())
    return np.array([[history[n][observable] for n in steps] for observable in wanted])


def gauge_condition(gauge: Any, name: str) -> tuple[float, float]:
    """The mean of Re Tr U / 3 over the links that the coulomb or landau gauge fixes, and QUDA's theta."""
    directions = range(3 if name == "coulomb" else 4)
    divergence: Any = sum(gauge[mu].data - gauge[mu].shift(1, mu + 4).data for mu in directions)
    delta = divergence - divergence.swapaxes(-1, -2).conj()
    delta = delta - delta.trace(axis1=-2, axis2=-1)[..., None, None] * cupy.eye(3) / 3
    theta = (abs(delta) ** 2).sum()
    functional = sum(gauge[mu].data.trace(axis1=-2, axis2=-1).real.sum() for mu in directions) / len(directions)
    means = _mean(gauge.latt_info, np.array([float(functional), float(theta)])) / 3
    return float(means[0]), float(means[1])


def fixed_gauge(gauge: Any, name: str, tolerance: float, max_steps: int) -> tuple[Any, float]:
    """A copy in the coulomb or landau gauge, and its theta: QUDA does not say whether it converged."""
    fixed = gauge.copy()
    fixed.fixingOVR(3 if name == "coulomb" else 4, max_steps, 1000, 1.7, tolerance, 10, 1)
    _, theta = gauge_condition(fixed, name)
    if not theta <= 2 * tolerance:
        raise GaugeFixingError(
            f"{name} gauge fixing did not converge: theta is {theta:.1e}, not {tolerance:.0e}, after {max_steps} "
            "steps. Raise the plan's gauge_fixing.max_steps."
        )
    return fixed, theta


def _extended(link: Any, line: Any, mu: int) -> Any:
    return core.LatticeLink(link.latt_info, link.data @ line.shift(1, mu).data)


def _mean(latt_info: Any, local_sum: np.ndarray) -> np.ndarray:
    return latt_info.mpi_comm.allreduce(local_sum) / latt_info.global_volume
