"""A pi pi matrix by the runtime's shared products, against opt_einsum called for each diagram.

    OMP_NUM_THREADS=1 python benchmark/distillation.py [VECTORS]

Both contract the same random perambulators and elementals on one pair of time slices, and must agree.
"""

import math
import sys
import time
from functools import cache
from typing import Any

import numpy as np
from opt_einsum import contract_expression

from core_architecture.physics.distillation import expansion
from core_architecture.plan.request import read_request
from core_architecture.runtime.networks import Diagrams, Elemental, Line, dense, factors_of

MOMENTA = [(0, 0, 1), (0, 1, 1), (1, 1, 1), (0, 0, 2), (0, 1, 2), (1, 1, 2)]
ISOSPINS = {2: "[pi+]{p} [pi+]{q}", 1: "[pi+]{p} [pi-]{q} - [pi+]{q} [pi-]{p}"}
WANTED = 3
REPEATS = 3


def diagrams_of(form: str, vectors: int) -> Diagrams:
    operators = [form.format(p=p, q=tuple(-k for k in p)) for p in MOMENTA]
    plan = read_request(f"two-point of {', '.join(operators)}; matrix; distillation with {vectors} vectors")
    return expansion(plan.measurements[0])[0]


@cache
def tensor(leaf: Elemental | Line, vectors: int) -> np.ndarray:
    shape = (1, *(4, 4) * isinstance(leaf, Line), vectors, vectors, 2)
    return np.random.default_rng(tensor.cache_info().currsize).normal(size=shape) @ [1, 1j]


def shared(diagrams: Diagrams) -> np.ndarray:
    return diagrams.evaluate(lambda leaf: tensor(leaf, diagrams.vectors), 1, np)[:, 0]


def one_by_one(diagrams: Diagrams) -> np.ndarray:
    """It is spared the planning, and the diagrams that are equal or cancel."""
    sums = [
        sum(c * math.prod(network(diagrams, text) for text in texts) for c, texts in terms) for terms in diagrams.sums
    ]
    return np.array([sum(closing["00"] * sums[n] for n, closing in row) for row in diagrams.rows])


def network(diagrams: Diagrams, text: str) -> complex:
    at_source = "".join(letters for name, letters in factors_of(text) if name.endswith("'"))
    subscripts, operands = [], []
    for name, letters in factors_of(text):
        if vertex := diagrams.vertices.get(name):
            elemental = tensor(Elemental(vertex.singlets, vertex.momentum, name.endswith("'")), diagrams.vectors)
            subscripts += [letters, letters.upper()]
            operands += [dense(vertex.spin), elemental[0]]
        else:
            subscripts.append(letters + letters.upper())
            operands.append(tensor(Line(name, tuple(x in at_source for x in letters)), diagrams.vectors)[0])
    return complex(planned(",".join(subscripts) + "->", *(operand.shape for operand in operands))(*operands))


@cache
def planned(subscripts: str, *shapes: tuple[int, ...]) -> Any:
    return contract_expression(subscripts, *shapes, optimize="dp")


def main(vectors: int = 64) -> int:
    ratios = []
    for isospin, form in ISOSPINS.items():
        diagrams, seconds, values = diagrams_of(form, vectors), {}, {}
        for _ in range(REPEATS):
            for way in (shared, one_by_one):
                began = time.process_time()
                values[way] = way(diagrams)
                seconds[way] = min(seconds.get(way, math.inf), time.process_time() - began)
        np.testing.assert_allclose(values[shared], values[one_by_one], rtol=1e-9)
        ratios.append(seconds[one_by_one] / seconds[shared])
        print(
            f"I = {isospin}, {len(MOMENTA)} operators, {vectors} vectors, {sum(map(len, diagrams.sums))} diagrams: "
            f"{seconds[shared]:.2f} s against {seconds[one_by_one]:.2f} s of CPU, a ratio of {ratios[-1]:.1f}"
        )
    return int(min(ratios) < WANTED)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
