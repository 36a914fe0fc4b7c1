"""A hadron's spin states, and how they turn under q(x) -> S^-1 q(R x):  O_a -> sum_b O_b M_ba."""

import itertools
from functools import cache
from typing import NamedTuple

import numpy as np

from core_architecture.plan.gamma import CHARGE_CONJUGATION, P_PLUS
from core_architecture.plan.irreps.group import rotations, spinors
from core_architecture.plan.irreps.little_groups import little_group
from core_architecture.plan.language import parse_spin

BILINEARS = ("g5", "gt g5", "gi", "gi gt", "1", "gt", "gi g5", "gi gt g5")
"""The 16 spin matrices, in the sets that turn into each other."""
DIQUARKS = ("C g5", "C gi")


class Spin(NamedTuple):
    states: list[list[tuple[complex, str]]]
    """Each is a sum of operators, with {0}, {1} and {2} for their fields."""
    matrices: np.ndarray
    """[element, b, a]"""
    conjugates: list[tuple[int, int]]
    """Of a meson: the state that charge conjugation makes of each, and its sign."""


@cache
def spin_of(matrix: str, derivatives: int) -> Spin:
    names = list(dict.fromkeys(matrix.replace("gi", f"g{axis}") for axis in "xyz"))
    return _baryon(names) if matrix in DIQUARKS else _meson(names, derivatives)


def _meson(names: list[str], derivatives: int) -> Spin:
    gammas, s = np.array(list(map(parse_spin, names))), spinors()[:, None]
    matrices = _expanded(s @ gammas @ s.conj().swapaxes(-1, -2), gammas)
    for _ in range(derivatives):
        matrices = _product(matrices, rotations())
    conjugate = CHARGE_CONJUGATION @ gammas[0].T @ np.linalg.inv(CHARGE_CONJUGATION)
    sign = (1 if np.allclose(conjugate, gammas[0]) else -1) * (-1) ** derivatives
    choices = list(itertools.product(names, *[("Dx", "Dy", "Dz")] * derivatives))
    states = [[(1 + 0j, " ".join(["{0}", *choice, "{1}"]).replace(" 1 ", " "))] for choice in choices]
    return Spin(states, matrices, [(choices.index((name, *steps[::-1])), sign) for name, *steps in choices])


def _baryon(names: list[str]) -> Spin:
    """The upper components, which have spin 1/2, or with a vector diquark their part of spin 3/2."""
    inner = CHARGE_CONJUGATION @ np.array([parse_spin(name[2:]) for name in names])
    inverse, upper = spinors().conj().swapaxes(-1, -2)[:, None], P_PLUS[:2, None]
    matrices = _product(_expanded(inverse.swapaxes(-1, -2) @ inner @ inverse, inner), _expanded(upper @ inverse, upper))
    texts = [f"(P+ ({{0}} {name} {{1}}) {{2}})_{a}" for name in names for a in range(2)]
    if len(names) == 1:
        return Spin([[(1, text)] for text in texts], matrices, [])
    quartet = little_group((0, 0, 0)).matrices("H+")
    projected = np.einsum("gr,gba->arb", quartet[:, :, 0], matrices)
    rows = next(block for block in projected if abs(block).max() > 1e-9)
    rows = rows / rows[0][abs(rows[0]) > 1e-9][0]
    states = [[term for term in zip(row, texts, strict=True) if abs(term[0]) > 1e-9] for row in rows]
    return Spin(states, quartet.conj(), [])


def _expanded(images: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """In an orthogonal basis of equal norms."""
    return np.einsum("bij,gaij->gba", basis.conj(), images) / np.vdot(basis[0], basis[0])


def _product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    size = left.shape[1] * right.shape[1]
    return np.einsum("gab,gcd->gacbd", left, right).reshape(-1, size, size)
