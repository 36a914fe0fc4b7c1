"""Prints what each rank makes of kernels that fail on the second rank only:  kernels.py JOB_FOLDER"""

import json
import sys

import cupy
import numpy as np
from lattice import core, info

sys.path.insert(0, sys.argv[1])

import contractions
from runtime import contractor, kernels

STEPS = "constructor", "compiler", "first launch", "real launch", "numbers"
name = next(name for name in vars(contractions) if name.startswith("m0") and "source" in name)
sequential, two_point = getattr(contractions, name), contractions.m1
launched = []


def fail_at(step):
    if step == failing and info.mpi_rank == 1:
        raise RuntimeError(f"CUDA's {step}\nfailed")


class Kernels(kernels.Kernels):
    """Computes by einsum, since g++ would take longer than all the rest. tests/codegen runs the real source."""

    def _reach(self, array):
        self._module.get_function("any")
        fail_at("real launch" if array.shape[-4:] == phase.shape[-4:] else "first launch")
        launched.append(array.shape[-4:] == phase.shape[-4:])
        return 2 if failing == "numbers" and info.mpi_rank == 1 else 1

    def sum_slices(self, functions, phases, fields):
        return self._reach(phases) * contractor.einsum_sums(two_point, phases, fields)

    def add_source(self, function, phase, t, fields, source):
        source[:, t] += contractor.einsum_source(sequential, phase, t, fields)
        source[:, t] *= self._reach(phase)


class RawModule:
    def __init__(self, code, options):
        fail_at("constructor")

    def get_function(self, name):
        fail_at("compiler")


def random(*shape):
    return cupy.asarray(np.random.RandomState(info.mpi_rank).standard_normal((*shape, 2)) @ [1, 1j])


def numbers(engine):
    (sums,) = engine.sum_slices([two_point], phase[None], S_l=S)
    return np.append(sums, engine.sequential_source(sequential, phase, 3, S_l=S).getHost())


cupy.RawModule, contractor.Kernels = RawModule, Kernels
S, phase = core.LatticePropagator(info, random(info.volume, 144)), random(2, info.Lt, info.Lz, info.Ly, info.Lx // 2)
right, report = numbers(contractor.Contractor(info, "einsum")), {}
for failing in ("nothing", *STEPS):
    engine = contractor.Contractor(info)
    agrees = np.allclose(numbers(engine), right, rtol=1e-12)
    launched.clear()
    agrees &= np.allclose(numbers(engine), right, rtol=1e-12)
    report[failing] = info.mpi_comm.gather({"right": agrees, "goes on with kernels": any(launched)})
if info.mpi_rank == 0:
    print("ranks:", json.dumps(report))
