"""The fewest sequential solves. X = D^-1 B is linear in B, and a result is linear in X or in its conjugate.

So a source that is a multiple of another needs no solve of its own, nor does one that is a sum of others, and sources
whose solutions are only ever used in one combination, as u - d, are added before the solve.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.graph.contractions import Combine, Contraction, Output, Phases, Sequential, combined
from core_architecture.graph.derivatives import derivatives_among
from core_architecture.graph.node import Node, scope_of
from core_architecture.wick.probes import evaluate, vanishes
from core_architecture.wick.spin import snapped
from core_architecture.wick.terms import SAME, Term, merged, ratio

MAX_SEQUENTIALS = 512
_MAX_BASIS = 12  # far fewer than the numbers that tell two sources apart, so that no dependence is an accident


class _Use(NamedTuple):
    """A term that holds the solution once, and the row that it adds to."""

    measurement: str
    row: int
    phases: Phases
    term: Term
    conjugate: bool

    def times(self, factor: complex) -> _Use:
        """For a solution that is so many times as large."""
        return self._replace(term=self.term.scaled(factor.conjugate() if self.conjugate else factor))


@dataclass(eq=False)
class _Solve:
    node: Sequential
    value: np.ndarray
    """Of its source, on random propagators."""
    uses: list[_Use] = field(default_factory=list)
    """Written on `_blank(node)`, so that they can move to another solve."""

    def can_serve(self, other: _Solve) -> bool:
        return _blank(self.node) == _blank(other.node) and self.node.sign * other.node.sign >= 0

    def serve(self, other: _Solve, factor: complex) -> None:
        self.node = self.node.replace(sign=self.node.sign or other.node.sign)
        self.uses += [use.times(factor) for use in other.uses]

    @property
    def users(self) -> set[str]:
        return {use.measurement for use in self.uses}


def merge_sequential_sources(outputs: Sequence[Output]) -> list[Output]:
    """Rows that cancel are left out."""
    solves = _without_multiples(_solves_of(outputs))
    solves = _without_sums(_added_before_solving(solves))
    merged_outputs = [output for output in outputs if not _sequential_of(output)]
    for solve in solves:
        merged_outputs += _outputs_of(solve)
    return merged_outputs


def _sequential_of(node: Node) -> Sequential | None:
    return next((loop for loop in node.scope if isinstance(loop, Sequential)), None)


def _is_sequential(field: Node) -> bool:
    """A forward propagator may stand in the same loop, if it is flowed or differentiated there."""
    return _sequential_of(field.lineage[-1]) is not None


@lru_cache(maxsize=4096)
def _blank(node: Sequential) -> Sequential:
    return node.replace(source=(), sign=0)


def _solves_of(outputs: Sequence[Output]) -> list[_Solve]:
    solves = []
    for output in outputs:
        node = _sequential_of(output)
        if node is None:
            continue
        assert isinstance(output, Combine)
        solve = _Solve(node, evaluate(node.source))
        on_blank = cache(lambda S, node=node: S.substituted(node, _blank(node)))
        for row, terms in output.contraction.rows:
            for term in terms:
                assert isinstance(term, Term)
                (conjugate,) = (route.conjugate for route, _ in term.lines if _is_sequential(route.propagator))
                solve.uses.append(_Use(output.measurement, row, output.sums.phases, term.on(on_blank), conjugate))
        solves.append(solve)
    return solves


def _without_multiples(solves: list[_Solve]) -> list[_Solve]:
    kept: list[_Solve] = []
    for solve in solves:
        for other in kept:
            factor = ratio(solve.value, other.value) if other.can_serve(solve) else None
            if factor is not None:
                other.serve(solve, factor)
                break
        else:
            kept.append(solve)
        if len(kept) > MAX_SEQUENTIALS:
            raise Refusal(
                f"The plan needs more than {MAX_SEQUENTIALS} different sequential sources.",
                "Ask for fewer operators or projectors in one plan.",
            )
    return kept


def _added_before_solving(solves: list[_Solve]) -> list[_Solve]:
    kept: dict[_Solve, dict[object, np.ndarray]] = {}
    for solve in solves:
        weights = _weights(solve)
        if not weights:
            continue
        for other, its_weights in kept.items():
            if not (other.can_serve(solve) and weights.keys() == its_weights.keys()):
                continue
            factor = ratio(np.array([weights[key] for key in its_weights]), np.array(list(its_weights.values())))
            if factor is not None:
                source = other.node.source + tuple(part.scaled(factor) for part in solve.node.source)
                other.node = other.node.replace(source=source, sign=other.node.sign or solve.node.sign)
                other.value = other.value + factor * solve.value
                break
        else:
            kept[solve] = weights
    return [solve for solve in kept if not vanishes(solve.node.source)]


def _weights(solve: _Solve) -> dict[object, np.ndarray]:
    """What the solution adds to each row on random propagators, conjugated where it enters conjugated."""
    terms = defaultdict(list)
    for use in solve.uses:
        terms[use.measurement, use.row, use.conjugate].append(use.term)
    weights: dict[object, np.ndarray] = {}
    for key, expression in terms.items():
        if not vanishes(tuple(expression)):
            value = evaluate(tuple(expression))
            weights[key] = value.conj() if key[2] else value
    return weights


def _without_sums(solves: list[_Solve]) -> list[_Solve]:
    """Only solves that its users make anyway may stand in for one, so that none is made more often."""
    kept: list[_Solve] = []
    for solve in solves:
        basis = [other for other in kept if other.can_serve(solve) and other.users >= solve.users][:_MAX_BASIS]
        factors = _expansion(solve.value, [other.value for other in basis])
        if factors is None:
            kept.append(solve)
            continue
        for other, factor in zip(basis, factors, strict=True):
            if factor:
                other.serve(solve, factor)
    return kept


def _expansion(value: np.ndarray, basis: list[np.ndarray]) -> list[complex] | None:
    if not basis:
        return None
    columns = np.array(basis).reshape(len(basis), -1).T
    sizes = abs(columns).max(axis=0) / abs(value).max()
    shares = np.linalg.lstsq(columns / sizes, value.ravel(), rcond=None)[0]
    # Large shares would cancel on the lattice, and cost digits.
    if abs(columns / sizes @ shares - value.ravel()).max() > SAME * abs(value).max() or abs(shares).max() > 100:
        return None
    return [snapped(complex(factor)) for factor in np.where(abs(shares) > SAME, shares / sizes, 0)]


def _outputs_of(solve: _Solve) -> list[Output]:
    on_source = cache(lambda S: S.substituted(_blank(solve.node), solve.node))
    groups: dict[tuple[str, Phases, object], dict[int, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for use in solve.uses:
        term = use.term.on(on_source)
        place = scope_of(term.propagators), derivatives_among(term.propagators)
        groups[use.measurement, use.phases, place][use.row].append(term)
    outputs = []
    for (measurement, phases, _), terms in groups.items():
        rows = [(row, tuple(merged(terms[row]))) for row in sorted(terms)]
        left = tuple((row, expression) for row, expression in rows if not vanishes(expression))
        if left:
            outputs += combined([Contraction(measurement, left, "current")], phases)
    return outputs
