"""What the scripts beside it start from. They run as jobs do, under PyQUDA's names."""

import cupy
from mpi4py import MPI
from pyquda_utils import core, source

from core_architecture.runtime.solver import Quark
from tests.cpu.support import random_links

core.init([1, 1, 1, MPI.COMM_WORLD.Get_size()], backend="cupy")
info = core.LatticeInfo([4, 2, 2, 4], -1)
point = source.propagator(info, "point", [1, 0, 1, 3])


def gauge(seed):
    return core.LatticeGauge(info, 4, cupy.asarray(random_links(4, info.volume, seed=seed)))


def operator(mass, iterations=1000):
    dirac = core.getClover(info, mass, 1e-12, iterations, 1.0, 1.2, multigrid=[[2, 2, 2, 2]])
    return dirac, Quark("light", mass, 1.2, 1e-12, None, 12)


def distance(found, right):
    return ((found - right).norm2() / right.norm2()) ** 0.5
