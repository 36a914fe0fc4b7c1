"""What QUDA keeps between calls (lib/interface_quda.cpp): one gauge field, a smeared one, a clover term, multigrids."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from mpi4py import MPI

from core_architecture.cpu.api.device import host_view, ndarray
from core_architecture.cpu.lattice.gauge import Gauge
from core_architecture.cpu.lattice.geometry import Geometry
from core_architecture.cpu.lattice.wilson import WilsonClover


class QudaAbort(BaseException):
    """Where QUDA would end the process, which no `except Exception` can prevent."""


@dataclass(eq=False)
class Clover:
    """The term is made from the links that are resident at the time, and outlasts them."""

    gauge: Gauge
    coefficient: float


@dataclass(eq=False)
class Multigrid:
    kappa: float
    links: np.ndarray  # that its null vectors suit
    fields: tuple  # that it points to: they dangle after any upload, until it is updated


@dataclass
class State:
    grid: tuple = ()
    gauge: Gauge | None = None
    inner_links_agree: bool = True
    smeared: Gauge | None = None
    clover: Clover | None = None
    multigrids: list = field(default_factory=list)
    operators: dict = field(default_factory=dict)
    counts: Counter = field(default_factory=Counter)


QUDA = State()


def require(condition, message):
    if not condition:
        raise QudaAbort(f"ERROR: {message}")


def memory(array, location=None):
    """QUDA is handed bare pointers, so it would misread anything but this."""
    require(array.dtype == np.complex128 and array.flags.c_contiguous, "not a contiguous complex128 array")
    if location is not None:
        require(isinstance(array, ndarray) == (location == "QUDA_CUDA_FIELD_LOCATION"), f"not at {location}")
    return host_view(array)


@cache
def geometry(size):
    return Geometry(np.multiply(size, QUDA.grid).tolist(), QUDA.grid, MPI.COMM_WORLD)


def stored(pointers, param):
    """The links as QUDA holds them. With fewer than 18 numbers, it rebuilds the third row as if they lay in SU(3)."""
    sites = geometry(tuple(param.X))
    links = memory(pointers).reshape(4, sites.volume, 3, 3).copy()
    if param.reconstruct != "QUDA_RECONSTRUCT_NO":
        links[..., 2, :] = np.cross(links[..., 0, :], links[..., 1, :]).conj()
        links[:3, :, 2] *= param.anisotropy
        links[3, sites.global_coordinates[3] == sites.global_size[3] - 1, 2] *= param.t_boundary
    return Gauge(sites, links)


def survive_packing(pointers, param):
    """Whether the inner solvers, which may keep fewer numbers of a link, see the same links as the outer one."""
    inner = "sloppy", "refinement_sloppy", "precondition", "eigensolver"
    if all(getattr(param, f"reconstruct_{name}") == "QUDA_RECONSTRUCT_NO" for name in inner):
        return True
    links = stored(pointers, param).links
    links[:3] *= param.anisotropy
    return MPI.COMM_WORLD.allreduce(np.allclose(np.linalg.det(links) ** 2, 1), MPI.LAND)


def resident_gauge():
    require(QUDA.gauge, "Precise gauge field doesn't exist")
    return QUDA.gauge


def resident_clover(param):
    if param.dslash_type == "QUDA_WILSON_DSLASH":
        return None
    require(param.dslash_type == "QUDA_CLOVER_WILSON_DSLASH", f"the stand-in has no {param.dslash_type}")
    require(QUDA.clover, "Clover field not allocated")
    return QUDA.clover


def operator(param):
    """D from whatever is resident, right or wrong. The boundary's sign is in the links."""
    require(param.mass_normalization == "QUDA_ASYMMETRIC_MASS_NORMALIZATION", "the stand-in has one normalisation")
    gauge, clover = resident_gauge(), resident_clover(param)
    key = gauge, clover, param.kappa
    if key not in QUDA.operators:
        mass = 1 / (2 * param.kappa) - 4
        dirac = WilsonClover(gauge, mass, 0, 1)
        if clover:
            diagonal = WilsonClover(clover.gauge, mass, clover.coefficient / param.kappa, 1)
            dirac._site_term, dirac._inverse = diagonal._site_term, diagonal._inverse
        QUDA.operators = {key: dirac}
    return QUDA.operators[key]


def check_multigrid(param):
    multigrid = param.preconditioner
    require(multigrid in QUDA.multigrids, "the multigrid was destroyed")
    require(multigrid.fields == (QUDA.gauge, resident_clover(param)), "the multigrid points to freed fields")
    # QUDA would go on, only slowly.
    require(multigrid.kappa == param.kappa, "the multigrid is another mass's")
    require(np.array_equal(multigrid.links, QUDA.gauge.links), "the multigrid was set up on other links")
