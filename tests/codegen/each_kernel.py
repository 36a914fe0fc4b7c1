"""Prints, for each pass of a bundle, how far its kernels are from einsum:  each_kernel.py JOB_FOLDER"""

import json
import sys
from pathlib import Path

import cupy
import numpy as np

folder = Path(sys.argv[1])
sys.path.insert(0, str(folder))

import contractions  # noqa: E402
from runtime import bilinears  # noqa: E402
from runtime.contractor import compare_kernels, einsum_sums  # noqa: E402
from runtime.kernels import Kernels  # noqa: E402

generator = np.random.RandomState(5)
kernels, differences = Kernels(folder), {}


def random(*shape):
    return cupy.asarray(generator.standard_normal((*shape, 2)) @ [1, 1j])


for key, parts in json.loads((folder / "kernels.json").read_text()).items():
    functions = [(vars(bilinears) | vars(contractions))[name] for name in key.split()]
    names = sorted({name for part in parts for name in part["fields"]})
    _, differences[key] = compare_kernels(kernels, functions, names)
    if "source" not in key and kernels.count_rows(key.split()) >= 16:
        # Several blocks for each half slice, and more sums than a block holds in registers.
        lattice = (2, 1, 3, 9, 5)
        fields, phases = {name: random(*lattice, 4, 4, 3, 3) for name in names}, random(33, *lattice)
        expected = np.concatenate([einsum_sums(function, phases, fields) for function in functions])
        found = kernels.sum_slices(key.split(), phases, fields)
        cupy.RawModule.backwards = True
        assert np.array_equal(found, kernels.sum_slices(key.split(), phases, fields))
        differences[f"{key}, 33 momenta"] = abs(found - expected).max() / abs(expected).max()
    cupy.RawModule.backwards = not cupy.RawModule.backwards
print(json.dumps(differences))
