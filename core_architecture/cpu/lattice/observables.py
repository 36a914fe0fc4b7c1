"""Gauge observables, normalised as QUDA's.

E = -sum_{mu > nu} Tr F_mu,nu^2 for each site, with F traceless;  Q = -1/(32 pi^2) sum_x eps Tr F_mu,nu F_rho,sigma
"""

from collections.abc import Sequence

import numpy as np

from core_architecture.cpu.lattice.flow import strength_products
from core_architecture.cpu.lattice.gauge import Gauge
from core_architecture.cpu.lattice.geometry import opposite
from core_architecture.cpu.lattice.su3 import trace

PLANES = [(mu, nu) for mu in range(4) for nu in range(mu)]  # the three spatial ones first


def loop_trace(gauge: Gauge, steps: Sequence[int]) -> complex:
    """Summed over the sites."""
    return complex(gauge.geometry.total(trace(gauge.path(steps)).sum()))


def plaquette(gauge: Gauge) -> list[float]:
    """The mean of Re Tr / 3 over all planes, the spatial ones and the temporal ones."""
    traces = np.real([loop_trace(gauge, [mu, nu, opposite(mu), opposite(nu)]) for mu, nu in PLANES])
    means = traces / (3 * gauge.geometry.global_volume)
    return [float(planes.mean()) for planes in (means, means[:3], means[3:])]


def polyakov_loop(gauge: Gauge) -> complex:
    """The mean trace, not divided by 3."""
    return loop_trace(gauge, [3] * gauge.geometry.global_size[3]) / gauge.geometry.global_volume


def energy(gauge: Gauge) -> list[float]:
    """E, and its spatial and temporal parts."""
    products, of_traces = strength_products(gauge, PLANES)
    planes = (np.diag(products - of_traces / 3) / gauge.geometry.global_volume).tolist()
    return [sum(planes), sum(planes[:3]), sum(planes[3:])]


def topological_charge(gauge: Gauge) -> float:
    products, _ = strength_products(gauge, PLANES)
    return float(sum((-1) ** plane * products[plane, 5 - plane] for plane in range(3)) / (4 * np.pi**2))
