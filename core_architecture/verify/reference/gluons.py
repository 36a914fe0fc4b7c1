"""F_mu,nu = (Q_mu,nu - Q_mu,nu^dag) / 8i, from the four closed paths at each site, and densities summed over slices."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core_architecture.cpu.lattice import smearing
from core_architecture.plan.gluons import Flowed, Gluonic
from core_architecture.plan.shape import ORIGIN
from core_architecture.plan.walls import AT_REST
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.lattice import dagger, line, waves
from core_architecture.verify.scale import Scale


def strength(links: np.ndarray, mu: int, nu: int, traceless: bool) -> np.ndarray:
    turns = [mu, nu, mu + 4, nu + 4]
    leaves = np.sum([line(links, turns[n:] + turns[:n]) for n in range(4)], axis=0)
    field = (leaves - dagger(leaves)) / 8j
    return field - traceless * np.einsum("...ii,jk->...jk", field, np.eye(3)) / 3


def trace_of(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...ij,...ji->...", a, b)


def along_flow(field: Background, links: np.ndarray, action: str, step: float, steps: int) -> Iterator[np.ndarray]:
    """The links after 0, 1, ... steps of the CPU engine's flow."""
    staples = smearing.staples if action == "wilson" else smearing.symanzik_staples
    gauge = field.engine_gauge(links)
    yield links
    for _ in range(steps):
        gauge = smearing.flow(gauge, step, staples)
        yield field.plain_links(gauge)


def prepared_links(m: Gluonic, flow: Flowed | None, field: Background) -> np.ndarray:
    links = field.smeared(m.links)
    for flowed in along_flow(field, links, flow.action, flow.step, flow.steps) if flow else ():
        links = flowed
    return links


def summed(m: Gluonic, density: np.ndarray) -> np.ndarray:
    """From [t, z, y, x] to those of the axes p and t that the measurement has."""
    if not m.per_time_slice:
        return np.asarray(density.sum())
    phases = waves(m.momenta or [AT_REST], ORIGIN, density.shape[::-1]).conj()
    sums = np.einsum("pzyx,tzyx->pt", phases, density)
    return sums if m.momenta else sums[0]


def averaged(m: Gluonic, density: np.ndarray) -> np.ndarray:
    return summed(m, density) / (density[0].size if m.per_time_slice else density.size)


def shrink_momenta(m: Gluonic, scale: Scale) -> dict[str, Any]:
    return {"momenta": m.momenta and scale.momenta(m.momenta)}
