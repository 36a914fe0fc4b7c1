"""Runs a script, in which the second rank's GPU fails at one call of QUDA:  fail.py CALL SCRIPT [ARG ...]"""

import runpy
import sys
from pathlib import Path

from mpi4py import MPI

_, call, *sys.argv = sys.argv


def fail(*arguments):
    raise MemoryError("this GPU is full")


if MPI.COMM_WORLD.Get_rank() == 1:
    setattr(sys.modules["pyquda.quda"], call, fail)
sys.path.insert(0, str(Path(sys.argv[0]).parent))
runpy.run_path(sys.argv[0], run_name="__main__")
