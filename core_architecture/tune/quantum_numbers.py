"""Two operators have the same quantum numbers if phi(g) = <O, g O> / <O, O> is the same for both, for every symmetry g.

Then O -> O' carries the one's representation into the other's, row by row. The symmetries are the rotations and
reflections that keep the momenta, an isospin rotation, the flavours' phases, charge conjugation and G-parity.
An operator is held as tensors whose quark indices run over flavour and spin.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core_architecture.errors import Refusal
from core_architecture.physics.symmetry import cubic_group
from core_architecture.plan.gamma import CHARGE_CONJUGATION, G_MU, ONE
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.operators import Baryon, Bilinear, Momentum, is_open

Array = NDArray[np.complex128]
Tensors = dict[tuple[int, ...], Array]
"""A bilinear's key counts its backward and forward derivatives, whose directions come first. A baryon's is empty."""
FLAVOURS = "udscb"
_SIZE = 4 * len(FLAVOURS)


@lru_cache(maxsize=256)
def tensors_of(text: str, i: int = 0) -> Tensors:
    tensors: Tensors = {}
    for term in parse_operator(text, i).terms:
        factor, *others = term.factors
        if isinstance(factor, Bilinear) and not others and not term.brackets and _is_local(factor):
            key: tuple[int, ...] = (len(factor.backward), len(factor.forward))
            tensor = np.zeros((3,) * sum(key) + (_SIZE, _SIZE), complex)
            tensor[factor.derivatives][_block(factor.antiquark), _block(factor.quark)] = factor.spin
        elif isinstance(factor, Baryon) and not others and not term.brackets and is_open(factor):
            key, tensor = (), _baryon(factor)
        else:
            raise Refusal(
                f"`{text}` is more than tuning can compare.",
                "Each term is one bilinear, with no W or Dt, or one baryon.",
            )
        tensors[key] = tensors.get(key, 0) + term.coefficient * tensor
    if not inner(tensors, tensors).real > 1e-20:
        raise Refusal(f"`{text}` is zero.", "Give another operator.")
    return tensors


def inner(left: Tensors, right: Tensors) -> complex:
    return complex(sum(np.vdot(left[key], right[key]) for key in left.keys() & right.keys()))


def overlaps(first: list[str], second: list[str]) -> NDArray[np.float64]:
    """The squared cosine of each pair's angle: 1 for multiples of one operator."""
    operators = [tensors_of(text) for text in first + second]
    zeros = {key: np.zeros_like(tensor) for operator in operators for key, tensor in operator.items()}
    rows = np.array([np.concatenate([one.get(key, zeros[key]).ravel() for key in zeros]) for one in operators])
    rows = rows[:, rows.any(axis=0)] / np.linalg.norm(rows, axis=1, keepdims=True)
    return np.abs(rows[: len(first)].conj() @ rows[len(first) :].T) ** 2


def require_like(text: str, start: str, momenta: tuple[Momentum, ...]) -> None:
    for i in range(3 if has_index(text) or has_index(start) else 1):
        for (name, own), (_, wanted) in zip(_phi(text, i, momenta), _phi_of_start(start, i, momenta), strict=True):
            if abs(own - wanted) > 1e-9:
                raise Refusal(f"`{text}` differs from `{start}` in its {name}.", "Keep the start's quantum numbers.")


def _is_local(bilinear: Bilinear) -> bool:
    return not bilinear.displaced and bilinear.conserved is None and 3 not in bilinear.derivatives


def _block(flavour: str) -> slice:
    return slice(4 * FLAVOURS.index(flavour), 4 * FLAVOURS.index(flavour) + 4)


def _baryon(baryon: Baryon) -> Array:
    """Quarks anticommute and so do their colours, which leaves the symmetric part."""
    tensor = np.zeros((4, _SIZE, _SIZE, _SIZE), complex)
    tensor[(slice(None), *map(_block, baryon.fields))] = np.einsum("ab,oc->oabc", baryon.inner, baryon.outer)
    return np.sum([tensor.transpose(0, *order) for order in itertools.permutations((1, 2, 3))], axis=0)


@lru_cache(maxsize=64)
def _phi_of_start(text: str, i: int, momenta: tuple[Momentum, ...]) -> list[tuple[str, complex]]:
    return list(_phi(text, i, momenta))


def _phi(text: str, i: int, momenta: tuple[Momentum, ...]) -> Iterator[tuple[str, complex]]:
    operator = tensors_of(text, i)
    norm, same = inner(operator, operator), np.eye(len(FLAVOURS), dtype=complex)
    phases = np.diag(np.exp(1j * np.sqrt([2, 3, 5, 7, 11])))  # no whole multiples of these agree
    yield "flavours", inner(operator, _turned(operator, phases, ONE)) / norm
    yield "isospin", inner(operator, _turned(operator, _isospin(1.0), ONE)) / norm
    for spinor in cubic_group().spinor:
        if all(np.allclose(_vector(spinor) @ p, p) for p in momenta):
            yield "spin or parity", inner(operator, _turned(operator, same, spinor)) / norm
    conjugate = _conjugated(operator)
    yield "charge conjugation", inner(operator, conjugate) / norm
    yield "G-parity", inner(operator, _turned(conjugate, _isospin(np.pi / 2), ONE)) / norm


def _isospin(angle: float) -> Array:
    rotation = np.eye(len(FLAVOURS), dtype=complex)
    rotation[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return rotation


def _vector(spinor: Array) -> Array:
    """R^dag g_k R = V_kj g_j, and a derivative turns as a gamma matrix does."""
    gammas = np.array(G_MU[:3])
    return np.einsum("kab,jba->kj", spinor.conj().T @ gammas @ spinor, gammas).real / 4


def _turned(operator: Tensors, flavour: Array, spinor: Array) -> Tensors:
    """Under q -> M q. A baryon's open index is turned back."""
    quark, turned = np.kron(flavour, spinor), {}
    for key, tensor in operator.items():
        matrices = [_vector(spinor)] * sum(key) + [quark.conj(), quark] if key else [spinor.conj(), quark, quark, quark]
        for matrix in matrices:  # each takes the first index, and leaves it last
            tensor = np.tensordot(tensor, matrix, (0, 0))
        turned[key] = tensor
    return turned


def _conjugated(operator: Tensors) -> Tensors:
    """abar G b -> bbar C G^T C^-1 a, with the derivatives exchanged. No baryon is its own conjugate."""
    c, conjugate = np.kron(np.eye(len(FLAVOURS)), CHARGE_CONJUGATION), {}
    for key, tensor in operator.items():
        if key:
            back, n = key[0], sum(key)
            exchanged = tensor.transpose(*range(back, n), *range(back), n + 1, n)
            conjugate[key[::-1]] = c @ exchanged @ c.conj().T
    return conjugate
