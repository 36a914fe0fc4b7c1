"""A saved wall propagator and its gauge field, through PyQUDA's own readers, which verify their checksums."""

import json
import sys

from pyquda_utils import core, io

core.init([1, 1, 1, 1], json.loads(sys.argv[3]), backend="cupy")
wall_sums = io.readChromaQIOPropagator(sys.argv[1]).lexico().sum(axis=(1, 2, 3))
print("pion:", json.dumps((abs(wall_sums) ** 2).sum(axis=(1, 2, 3, 4)).tolist()))
gauge = io.readChromaQIOGauge(sys.argv[2])
assert (io.readILDGGauge(sys.argv[2]).data == gauge.data).all()
print("plaquette:", gauge.plaquette()[0])
