"""O_r = sum_g D_rs(g) g(O), for each column s and each product O of the right isospin and G-parity."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.momenta import momenta_up_to
from core_architecture.plan.irreps.channel import Channel
from core_architecture.plan.irreps.group import turned
from core_architecture.plan.irreps.hadrons import Multiplet, hadrons_in
from core_architecture.plan.irreps.isospin import couplings
from core_architecture.plan.irreps.little_groups import little_group
from core_architecture.plan.irreps.products import Factor, Sum, collected, g_conjugate, rotated
from core_architecture.plan.irreps.spins import BILINEARS
from core_architecture.plan.operators import Momentum
from core_architecture.plan.walls import minus

MAX_OPERATORS = 64
_ZERO = 1e-9


class Shell(NamedTuple):
    """Hadrons with momenta, which stand for all that the little group makes of them."""

    names: tuple[str, ...]
    multiplets: tuple[Multiplet, ...]
    momenta: tuple[Momentum, ...]

    @property
    def squares(self) -> list[int]:
        return [sum(n * n for n in p) for p in self.momenta]

    @property
    def label(self) -> str:
        return " ".join(f"{name}({square})" for name, square in zip(self.names, self.squares, strict=True))


class Projected(NamedTuple):
    operators: list[tuple[Shell, Sum]]
    """In the reference frame, with a coefficient for each row."""
    vanishing: list[Shell]
    dependent: list[Shell]


@lru_cache(maxsize=256)
def projected(channel: Channel) -> Projected:
    found = Projected([], [], [])
    for shell in _shells(channel):
        before, candidates = len(found.operators), list(_candidates(shell, channel))
        for candidate in candidates:
            if rest := _orthogonal(candidate, [operator for _, operator in found.operators]):
                found.operators.append((shell, rest))
            if len(found.operators) > MAX_OPERATORS:
                mend = "Lower the bound on p^2 or the number of derivatives, or name fewer hadrons."
                raise Refusal(f"The basis has more than {MAX_OPERATORS} operators.", mend)
        if len(found.operators) == before:
            (found.dependent if candidates else found.vanishing).append(shell)
    return found


def _shells(channel: Channel) -> Iterator[Shell]:
    for text in channel.hadrons:
        names, multiplets, _ = zip(*hadrons_in(text), strict=True)
        if len(names) == 2:
            yield from (Shell(names, multiplets, momenta) for momenta in _shares(channel))
            continue
        choices = multiplets
        if channel.derivatives is not None:
            counts = range(channel.derivatives + 1)
            choices = tuple(Multiplet(multiplets[0].top, matrix, n) for n in counts for matrix in BILINEARS)
        yield from (Shell(names, (multiplet,), (channel.frame,)) for multiplet in choices)


def _shares(channel: Channel) -> list[tuple[Momentum, Momentum]]:
    """One way to share the total momentum from each orbit, the lowest first."""
    allowed, group = momenta_up_to(channel.max_square or 0), little_group(channel.frame).elements
    firsts = {max(turned(p, g) for g in group) for p in allowed if minus(channel.frame, p) in allowed}
    pairs = [(p, minus(channel.frame, p)) for p in firsts]
    return sorted(pairs, key=lambda pair: (np.sum(np.square(pair)), -np.dot(pair[0], pair[0]), pair))


def _seeds(shell: Shell, channel: Channel) -> Iterator[Sum]:
    isospins = [multiplet.isospin for multiplet in shell.multiplets]
    weights = couplings(isospins[0], sum(isospins[1:]), channel.isospin)
    for states in itertools.product(*(range(len(multiplet.spin.states)) for multiplet in shell.multiplets)):
        seed = collected(
            (tuple(map(Factor, shell.multiplets, members, shell.momenta, states)), weight)
            for members, weight in weights.items()
        )
        if channel.g_parity:
            partner = [(product, channel.g_parity * weight) for product, weight in g_conjugate(seed).items()]
            seed = collected([*seed.items(), *partner])
        if seed := _pruned(seed):
            yield seed


def _candidates(shell: Shell, channel: Channel) -> Iterator[Sum]:
    """Those that do not vanish."""
    group = little_group(channel.frame)
    matrices, elements = group.matrices(channel.irrep), group.elements
    for seed in _seeds(shell, channel):
        images = [rotated(seed, g) for g in elements]
        products = sorted(set().union(*images), key=_reading_order)
        weights = np.array([[image.get(product, 0) for product in products] for image in images])
        for column in np.einsum("grs,gm->smr", matrices, weights):
            if candidate := _pruned(dict(zip(products, column, strict=True))):
                yield candidate


def _reading_order(product: tuple[Factor, ...]) -> list[tuple[object, ...]]:
    return [(factor.multiplet, factor.member, minus((0, 0, 0), factor.p), factor.state) for factor in product]


def _orthogonal(operator: Sum, others: list[Sum]) -> Sum:
    """What the others lack of it, scaled so that its first row starts with 1."""
    for other in others:
        if abs(overlap := _overlap(other, operator)) > _ZERO:
            share = overlap / _overlap(other, other)
            operator = {key: operator.get(key, 0) - share * other.get(key, 0) for key in operator | other}
    operator = _pruned(operator)
    unit = next((weights[0] for weights in operator.values() if abs(weights[0]) > _ZERO), 1)
    return {product: weights / unit for product, weights in operator.items()}


def _overlap(left: Sum, right: Sum) -> complex:
    return sum(complex(np.vdot(weights, right[product])) for product, weights in left.items() if product in right)


def _pruned(operator: Sum) -> Sum:
    return {product: weights for product, weights in operator.items() if np.abs(weights).max() > _ZERO}
