"""python benchmark/flow.py CHECKOUT: the CPU engine's gradient flow, here and in a checkout of another commit.

Each runs the same PyQUDA calls on Q4x16, on one thread. The two take turns, and the least CPU time of each counts.
Exits 1 if a flow alone needs more than a tenth of the other's time, or if the numbers differ beyond rounding.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import process_time

import numpy as np

HERE = Path(__file__).resolve()
GAUGE_FILE = HERE.parent / "gauge" / "Q4x16_100.lime"
STEPS, EPSILON = 20, 0.01
TURNS, REPEATS = 2, 2
TARGET, ROUNDING = 10, 1e-12
CASES = {
    "Wilson": ("wilsonFlow", False),
    "Symanzik": ("symanzikFlow", False),
    "Wilson, with E and Q at each step": ("wilsonFlow", True),
}


def measure(output: str) -> None:
    """Runs on either engine."""
    from pyquda_utils import core, io

    core.init([1, 1, 1, 1], backend="numpy")
    gauge, found = io.readQIOGauge(str(GAUGE_FILE)), {}
    for case, (method, each_step) in CASES.items():
        times = []
        for _ in range(REPEATS):  # the first also loads the kernels
            flowed, history, start = gauge.copy(), [], process_time()
            for steps in [1] * STEPS if each_step else [STEPS]:
                energy = getattr(flowed, method)(steps, EPSILON, False, False)[-1]
                history += [*flowed.energy(), flowed.qcharge()] if each_step else energy
            times.append(process_time() - start)
        found |= {f"{case} seconds": min(times), f"{case} numbers": np.append(flowed.data.ravel(), history)}
    np.savez(output, **found)


def on_engine(checkout: Path) -> dict[str, np.ndarray]:
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
    with tempfile.TemporaryDirectory() as scratch:
        output = f"{scratch}/flow.npz"
        command = [sys.executable, "-B", "-m", "core_architecture.cpu", str(HERE), "--measure", output]
        subprocess.run(command, cwd=checkout, env=os.environ | threads | {"PYTHONPATH": str(checkout)}, check=True)
        with np.load(output) as found:
            return dict(found)


def compare(other: Path) -> int:
    ours, theirs = zip(*((on_engine(HERE.parents[1]), on_engine(other)) for _ in range(TURNS)), strict=True)
    missed = False
    for case, (_, each_step) in CASES.items():
        new, old = (min(float(run[f"{case} seconds"]) for run in runs) for runs in (ours, theirs))
        difference = abs(ours[0][f"{case} numbers"] - theirs[0][f"{case} numbers"]).max()
        print(f"{case:<34} {new:6.3f} s for {old:6.3f} s: {old / new:4.1f} times as fast, equal to {difference:.0e}")
        missed |= not ((each_step or old >= TARGET * new) and difference <= ROUNDING)
    return int(missed)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2])
    elif len(sys.argv) == 2 and Path(sys.argv[1], "core_architecture").is_dir():
        sys.exit(compare(Path(sys.argv[1]).resolve()))
    else:
        sys.exit(__doc__)
