"""Prints, as JSON, what the Python that runs it has installed. `doctor` gives it to the job's Python.

It reads the packages' sources and imports none, since a login node has no GPU and may not allow MPI to start.
"""

import json
import re
import shutil
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("numpy", "h5py", "opt_einsum", "mpi4py", "cupy", "pyquda", "pyquda_utils", "numba", "core_architecture")
# Sites often run PyQUDA's development branch, so its version says less than these names do.
CALLS = {
    "pyquda": (
        *("loadGauge", "freeGauge", "useGauge", "gauge_dirac", "invertMultiSrc", "mat", "setGlobalReconstruct"),
        *("loadMultigrid", "covDev", "stoutSmear", "plaquette"),
    ),
    "pyquda_utils": ("getClover", "getWilson", "gaussianSmear", "MomentumPhase"),
}


def version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "(version unknown)"


def main() -> None:
    specs = {package: spec for package in PACKAGES if (spec := find_spec(package))}
    lacking = []
    for package in CALLS.keys() & specs.keys():
        files = (
            path for folder in specs[package].submodule_search_locations or () for path in Path(folder).rglob("*.py")
        )
        defined = {name for path in files for name in re.findall(r"(?:def|class) (\w+)", path.read_text("latin-1"))}
        lacking += [f"{package}'s {name}" for name in CALLS[package] if name not in defined]
    found = {"python": sys.version_info[:2], "packages": {name: version(name) for name in specs}, "lacking": lacking}
    print("\nlqcd:", json.dumps({**found, "mpirun": shutil.which("mpirun")}))


if __name__ == "__main__":
    main()
