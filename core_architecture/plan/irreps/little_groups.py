"""The symmetries that keep a total momentum, and their irreps, each from the matrices D(g) of the generators.

The operators that create the rows turn as  O_r^dag -> sum_s O_s^dag D_sr(g).
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from core_architecture.plan.irreps.group import CUBIC, Turn, elements, generated, rotation_of
from core_architecture.plan.operators import Momentum

Images = dict[str, list[np.ndarray]]
_FULL_TURN = Turn((0, 0, 1), 1)
_MIRROR_X, _MIRROR_XY = Turn((1, 0, 0), 2, inverted=True), Turn((1, -1, 0), 2, inverted=True)


@dataclass(frozen=True)
class LittleGroup:
    name: str
    generators: tuple[Turn, ...]
    images: Images

    @property
    def elements(self) -> list[int]:
        return elements(self.generators)

    def matrices(self, irrep: str) -> np.ndarray:
        return generated(self.generators, self.images[irrep])

    def rows(self, irrep: str) -> int:
        return len(self.images[irrep][0])

    def irreps(self, fermionic: bool) -> list[str]:
        return [name for name in self.images if (name[0] in "FGH") == fermionic]


@cache
def little_group(frame: Momentum) -> LittleGroup:
    """Of a reference frame, 0 <= x <= y <= z."""
    x, y, z = frame
    if z == 0:
        return LittleGroup("O_h", CUBIC, _cubic())
    if y == 0:
        own = {"B1": _numbers(-1, 1), "B2": _numbers(-1, -1), "E": _vector(4)}
        return _about(Turn((0, 0, 1), 4), _MIRROR_X, own | {"G1": _helicity(1 / 2, 4), "G2": _helicity(3 / 2, 4)})
    if x == 0 and y == z:
        own = {"B1": _numbers(-1, 1), "B2": _numbers(-1, -1), "G": _helicity(1 / 2, 2)}
        return _about(Turn((0, 1, 1), 2), _MIRROR_X, own)
    if x == z:
        own = {"E": _vector(3), "F1": _numbers(-1, 1j), "F2": _numbers(-1, -1j), "G": _helicity(1 / 2, 3)}
        return _about(Turn((1, 1, 1), 3), _MIRROR_XY, own)
    if x == 0 or x == y or y == z:
        mirror = _MIRROR_X if x == 0 else _MIRROR_XY if x == y else Turn((0, 1, -1), 2, inverted=True)
        images = {"A1": _numbers(1), "A2": _numbers(-1), "F1": _numbers(1j), "F2": _numbers(-1j)}
        return LittleGroup("C_s", (mirror,), images)
    return LittleGroup("C_1", (_FULL_TURN,), {"A": _numbers(1), "F": _numbers(-1)})


def _about(turn: Turn, mirror: Turn, own: Images) -> LittleGroup:
    return LittleGroup(f"C_{turn.order}v", (turn, mirror), {"A1": _numbers(1, 1), "A2": _numbers(1, -1)} | own)


def _cubic() -> Images:
    turns = CUBIC[:2]
    vector = [rotation_of(turn.spinor) for turn in turns]
    spinor = [_with_spin(1 / 2, turn) for turn in turns]
    quadrupoles = np.array([[-1, -1, 2] / np.sqrt(6), [1, -1, 0] / np.sqrt(2)])  # of x^2, y^2 and z^2
    proper = {
        "A1": _numbers(1, 1),
        "A2": _numbers(-1, -1),
        "E": [quadrupoles @ matrix**2 @ quadrupoles.T for matrix in vector],
        "T1": vector,
        "T2": [-matrix for matrix in vector],
        "G1": spinor,
        "G2": [-matrix for matrix in spinor],
        "H": [_with_spin(3 / 2, turn) for turn in turns],
    }
    images: Images = {}
    for name, matrices in proper.items():
        full_turn = np.linalg.matrix_power(matrices[0], 4)
        images |= {f"{name}+": [*matrices, full_turn], f"{name}-": [*matrices, -full_turn]}
    return images


def _with_spin(j: float, turn: Turn) -> np.ndarray:
    """exp(-i angle n.J), from m = j down."""
    m = np.arange(j, -j - 1, -1)
    up = np.diag(np.sqrt(j * (j + 1) - m[1:] * (m[1:] + 1)), 1)
    spin = np.array([(up + up.T) / 2, (up - up.T) / 2j, np.diag(m)])
    values, vectors = np.linalg.eigh(np.tensordot(turn.direction, spin, 1))
    return vectors * np.exp(-2j * np.pi * values / turn.order) @ vectors.conj().T


def _numbers(*values: complex) -> list[np.ndarray]:
    return [np.array([[value]]) for value in values]


def _vector(order: int) -> list[np.ndarray]:
    """Across the axis. The first row is normal to the mirror."""
    cos, sin = np.cos(2 * np.pi / order), np.sin(2 * np.pi / order)
    return [np.array([[cos, -sin], [sin, cos]]), np.diag([-1, 1])]


def _helicity(size: float, order: int) -> list[np.ndarray]:
    phase = np.exp(-2j * np.pi * size / order)
    return [np.diag([phase, phase.conjugate()]), np.array([[0, -1j], [-1j, 0]])]
