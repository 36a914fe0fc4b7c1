"""Phi = sum_x exp(-i p.x) of a product of colour singlets of the vectors on one slice.

A bilinear is (D V)^dag W D V, with D v(x) = [U(x) v(x + mu) - U(x - mu)^dag v(x - mu)] / 2, and a baryon (V x V).V.
"""

from collections.abc import Sequence
from typing import Any

from ..networks import Singlet
from .block import Block

NUMBERS_AT_ONCE = 2**23


def rank_of(singlets: Sequence[Singlet]) -> int:
    return sum(3 if singlet == "baryon" else 2 for singlet in singlets)


def elemental(
    block: Block, vectors: Any, links: Any, singlets: Sequence[Singlet], phases: Any, path: Sequence[int]
) -> Any:
    """This rank's part of the sum. The last field joins in a matrix product, so no site holds a whole tensor."""
    count, rank = vectors.shape[-1], rank_of(singlets)
    fields = [_fields(block, vectors, links, singlet, path) for singlet in singlets]
    total = block.xp.zeros((count ** (rank - 1), count), complex)
    step = max(1, NUMBERS_AT_ONCE // (3 * len(total)))
    for start in range(0, len(phases), step):
        sites = slice(start, start + step)
        *earlier, (left, right) = (_halves([field[sites] for field in own]) for own in fields)
        product = phases[sites, None, None]
        for first, second in earlier:
            product = _outer(product, (first.swapaxes(1, 2) @ second).reshape(len(first), 1, -1))
        total += _outer(product, left).reshape(-1, len(total)).T @ right.reshape(-1, count)
    return total.reshape((count,) * rank)


def _fields(block: Block, vectors: Any, links: Any, singlet: Singlet, path: Sequence[int]) -> list[Any]:
    """[site, colour, vector] for each of its quark fields."""
    if isinstance(singlet, str):
        fields = [vectors] * 3
    else:
        backward, forward, displaced = singlet
        fields = [_derived(block, vectors, links, backward).conj(), _derived(block, vectors, links, forward)]
        for step in reversed(path if displaced else []):
            fields[1] = block.hop(fields[1], links, step)
    return [field.reshape(-1, *vectors.shape[-2:]) for field in fields]


def _derived(block: Block, vectors: Any, links: Any, directions: Sequence[int]) -> Any:
    for mu in directions:
        vectors = (block.hop(vectors, links, mu) - block.hop(vectors, links, mu + 4)) / 2
    return vectors


def _halves(fields: list[Any]) -> list[Any]:
    """Two arrays, whose product over colour is the singlet."""
    if len(fields) == 2:
        return fields
    first, second, third = fields
    after, before = [1, 2, 0], [2, 0, 1]
    return [_outer(first[:, after], second[:, before]) - _outer(first[:, before], second[:, after]), third]


def _outer(one: Any, other: Any) -> Any:
    product = one[..., :, None] * other[..., None, :]
    return product.reshape(*product.shape[:2], -1)
