"""Times the contraction kernels on random propagators, beside einsum and beside reading their inputs once.

    python benchmark/contractions.py [--dims 24 24 24 72] [--repeats 9] [--no-einsum]

It needs a GPU and CuPy, and neither PyQUDA nor QUDA.
"""

import argparse
import inspect
import itertools
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cupy
import numpy as np

from core_architecture import codegen, physics
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import GAMMA_NAMES
from core_architecture.plan.model import Plan
from core_architecture.runtime.kernels import Kernels

PROTON = "(u C g5 d) u"
SIXTEEN = [f"sbar {gamma} u" for gamma in GAMMA_NAMES]
READ = """
struct alignas(16) Complex { double re, im; };
extern "C" __global__ void read_once(const Complex* field, Complex* sums, long long size) {
    Complex sum = {0, 0};
    const long long first = blockIdx.x * 256LL + threadIdx.x;
    #pragma unroll 8
    for (long long n = first; n < size; n += gridDim.x * 256LL) {
        const Complex x = field[n];
        sum.re += x.re, sum.im += x.im;
    }
    sums[first] = sum;
}
"""


class Case(NamedTuple):
    title: str
    operators: list[str]
    momenta: int = 1
    current: str = ""


CASES = [
    Case("pion, one propagator", ["dbar g5 u"]),
    Case("meson, two propagators", ["sbar g5 u"]),
    Case("16 diagonal mesons", SIXTEEN),
    Case("16 diagonal mesons, 27 momenta", SIXTEEN, momenta=27),
    Case("proton two-point", [PROTON]),
    Case("proton sequential source for u", [PROTON], current="ubar gt u"),
]


def prepare(case: Case, dims: list[int]) -> tuple[Kernels, Callable[..., Any]]:
    """The kernels and the einsum function that a job would get."""
    ends = {"name": "m", "source": {"operators": case.operators}, "sink": {"operators": case.operators}}
    kind = {"kind": "three_point", "currents": [case.current], "t_seq": [1]} if case.current else {"kind": "two_point"}
    ensemble = {"name": "random", "dims": dims, "csw": 0, "masses": {"light": 0, "strange": 0}, "gauge_file": "none"}
    program = physics.compile_plan(
        Plan.model_validate({"measurements": [ends | kind]}), Ensemble.model_validate(ensemble)
    )
    with tempfile.TemporaryDirectory() as name:
        codegen.write_bundle(program, Path(name))
        functions: dict[str, Any] = {}
        exec(
            Path(name, "contractions.py").read_text().replace("from runtime", "from core_architecture.runtime"),
            functions,
        )
        return Kernels(Path(name)), functions["m_source" if case.current else "m"]


def random_field(*shape: int) -> Any:
    """A prime number of random entries, over and over: the host would take minutes to draw them all."""
    seeds = cupy.asarray(np.random.default_rng().standard_normal((10_007, 2)) @ [1, 1j])
    return cupy.tile(seeds, math.ceil(math.prod(shape) / len(seeds)))[: math.prod(shape)].reshape(shape)


def timed(task: Callable[[], Any], repeats: int) -> tuple[float, int]:
    """The median in ms, after a first run that compiles, and the bytes that it took from the device."""
    pool, times = cupy.get_default_memory_pool(), []
    pool.free_all_blocks()
    before = pool.total_bytes()
    for _ in range(repeats + 1):
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        task()
        cupy.cuda.runtime.deviceSynchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:]), pool.total_bytes() - before


def ways(case: Case, dims: list[int]) -> tuple[dict[str, Callable[[], Any]], Callable[[], float]]:
    """Each way to do a case, and the relative difference of the kernel from einsum."""
    kernels, function = prepare(case, dims)
    lattice = (2, *dims[:0:-1], dims[0] // 2)
    fields = {name: random_field(*lattice, 4, 4, 3, 3) for name in inspect.signature(function).parameters}
    phases = random_field(case.momenta, *lattice)
    if case.current:
        source = cupy.zeros((*lattice, 4, 4, 3, 3), complex)

        def kernel() -> Any:
            source[:, 1] = 0
            kernels.add_source("m_source", phases[0], 1, fields, source)
            return source[:, 1]

        def einsum() -> Any:
            (matrices,) = function(*(field[:, 1].reshape(-1, 4, 4, 3, 3) for field in fields.values()))
            return (phases[0, :, 1].reshape(-1, 1, 1, 1, 1) * matrices).reshape(source[:, 1].shape)

        tasks = {"kernel": kernel, "einsum": einsum}
    else:
        read = cupy.RawModule(code=READ, options=("-std=c++14",)).get_function("read_once")
        blocks = math.ceil(math.prod(dims) * 144 / (256 * 64))
        sums = cupy.empty(256 * blocks, complex)

        def einsum() -> Any:
            rows = cupy.stack(function(*(field.reshape(-1, 4, 4, 3, 3) for field in fields.values())))
            rows, waves = (array.reshape(len(array), 2, dims[3], -1) for array in (rows, phases))
            return cupy.einsum("retx,petx->rpt", rows, waves).get()

        tasks = {
            "kernel": lambda: kernels.sum_slices(["m"], phases, fields),
            "floor": lambda: [read((blocks, 1), (256,), (f, sums, np.int64(f.size))) for f in fields.values()],
            "einsum": einsum,
        }
    return tasks, lambda: float(abs(tasks["kernel"]() - einsum()).max() / abs(einsum()).max())


def table(dims: list[int], repeats: int, with_einsum: bool) -> Iterator[list[str]]:
    propagator = math.prod(dims) * 144 * 16
    for case in CASES:
        tasks, difference = ways(case, dims)
        found = {way: timed(task, repeats) for way, task in tasks.items() if with_einsum or way != "einsum"}
        ms, size = found["kernel"]
        row = [case.title, f"{ms:.3f}", f"{size / propagator:.3f}"]
        row += [f"{found['floor'][0]:.3f}", f"{ms / found['floor'][0]:.2f}"] if "floor" in found else ["", ""]
        if with_einsum:
            slow, large = found["einsum"]
            row += [f"{slow:.1f}", f"{large / propagator:.1f}", f"{slow / ms:.1f}", f"{difference():.0e}"]
        yield row
        del tasks, difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--dims", type=int, nargs=4, default=[24, 24, 24, 72], metavar=("X", "Y", "Z", "T"))
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--no-einsum", action="store_true", help="on lattices where its temporaries don't fit")
    options = parser.parse_args()
    head = ["contraction", "kernel (ms)", "its memory (propagators)", "floor (ms)", "kernel / floor"]
    head += [] if options.no_einsum else ["einsum (ms)", "its memory", "einsum / kernel", "difference"]
    for row in itertools.chain(
        [head, ["---"] * len(head)], table(options.dims, options.repeats, not options.no_einsum)
    ):
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
