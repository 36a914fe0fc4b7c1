"""Links that hold the quarks' boundary conditions. They leave SU(3), so their operator needs `keep_whole_links`."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def twist_phase(twist: Sequence[float], offset: Sequence[int], latt_info: Any) -> complex:
    """exp(i pi theta.r / L)"""
    return complex(np.exp(1j * np.pi * np.dot(twist, np.divide(offset[:3], latt_info.global_size[:3]))))


def twisted(links: Any, twist: Sequence[float]) -> Any:
    """Links times exp(i pi theta_mu / L_mu), on which a quark gains the momentum pi theta / L."""
    result = links.copy()
    for mu, step in enumerate(np.eye(3, dtype=int).tolist()):
        result.data[mu] *= twist_phase(twist, step, links.latt_info)
    return result


def cut_in_time(links: Any) -> Any:
    """A Dirichlet boundary: no link leads from the last time slice to the first."""
    result = links.copy()
    if links.latt_info.gt == links.latt_info.Gt - 1:
        result.data[3, :, -1] = 0
    return result
