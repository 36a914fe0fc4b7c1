"""Prints how far `smear_source` is from PyQUDA's smearing, on a grid of ranks:  smear.py GX GY GZ GT"""

import json
import sys

import cupy
import numpy as np
from pyquda_utils import core, source

from core_architecture.runtime import smearing
from core_architecture.runtime.quarks import boosted
from tests.cpu.support import random_links

core.init(list(map(int, sys.argv[1:])), backend="cupy")
info = core.LatticeInfo([4, 4, 8, 4], -1)
links = core.LatticeGauge(info, 4, cupy.asarray(random_links(4, info.volume, seed=info.mpi_rank)))
smearing.SITES_AT_ONCE = 27

point = source.propagator(info, "point", [3, 0, 1, 2])
dense = core.LatticePropagator(info)
dense.data[:] = cupy.asarray(np.random.default_rng(info.mpi_rank).normal(size=(*dense.data.shape, 2)) @ [1, 1j])
CASES = {
    "point": (point, links),
    "wall": (source.propagator(info, "wall", 0), links),
    "sequential, boosted": (source.sequential12(dense, 3), boosted(links, (0.3, -0.7, 1.1))),
    "two slices": (point + source.sequential12(dense, 1), links),
}

found = {}
for name, (b, gauge) in CASES.items():
    smeared = smearing.smear_source(b, gauge, 1.1, 3)
    right = source.gaussianSmear(b, gauge, 1.1, 3)  # afterwards, so that a change to its arguments would show
    found[name] = ((smeared - right).norm2() / right.norm2()) ** 0.5
if info.mpi_rank == 0:
    print("distances:", json.dumps(found))
