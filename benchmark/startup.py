"""How long the command line takes before any physics: python benchmark/startup.py"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUN = str(Path(__file__).resolve().parents[1] / "run.py")
TO_CODE = [RUN, "--planner", "builtin", "--non-interactive", "--stop-after", "code", "--task"]
COMMANDS = {
    "python alone": ["-c", "pass"],
    "--help": [RUN, "--help"],
    "language to code": [*TO_CODE, "two-point of proton; 4 random sources; Gaussian smearing of width 2 with 20 steps"],
    "g_A to code": [*TO_CODE, "axial charge of proton; t_seq 4, 5, 6"],
    "proton to code": [*TO_CODE, "Calculate the proton two-point correlator"],
    "helium-4 to code": [*TO_CODE, "Calculate the helium-4 two-point correlator"],
}
REPEATS = 5
WARM = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def seconds(arguments: list[str], folder: str) -> tuple[float, float]:
    """On the clock, and on the CPU."""
    wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], cwd=folder, env=WARM, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in COMMANDS.items():
            _, *warm = (seconds(arguments, folder) for _ in range(1 + REPEATS))
            wall, cpu = map(statistics.median, zip(*warm, strict=True))
            print(f"{name:<18} {wall:5.2f} s, of which {cpu:.2f} s on the CPU")


if __name__ == "__main__":
    main()
