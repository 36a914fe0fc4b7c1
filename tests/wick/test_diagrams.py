"""Pairings among any number of vertices, against the determinant that a Grassmann integral gives."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_architecture.errors import Refusal
from core_architecture.physics.lines import Lines
from core_architecture.plan.gamma import G5, GAMMA_NAMES, GAMMAS
from core_architecture.plan.language import parse_operator
from core_architecture.wick.diagrams import all_edges, connected_edges, count_diagrams, diagrams
from core_architecture.wick.networks import term_of
from core_architecture.wick.probes import evaluate
from core_architecture.wick.terms import Route, random_value
from core_architecture.wick.vertex import vertex_of


def vertices(*texts):
    return [vertex_of(parse_operator(text).terms[0]) for text in texts]


def everywhere(line):
    return Route((line.flavour, line.end.vertex, line.start.vertex), False)


def as_matrix(field):
    return field[0].transpose(0, 2, 1, 3).reshape(12, 12)


bilinears = st.tuples(st.sampled_from("ud"), st.integers(0, 15), st.sampled_from("ud"))


@given(st.lists(bilinears, min_size=1, max_size=4))
@settings(max_examples=60)
def test_bilinears_give_the_derivative_of_a_determinant(currents):
    """<prod_k J_k> is the coefficient of prod_k j_k in det(1 - S sum_k j_k G_k)."""
    n = len(currents)
    product = vertices(*(f"{a}bar {GAMMA_NAMES[g]} {b}" for a, g, b in currents))
    terms = tuple(term_of(product, diagram, everywhere) for diagram in diagrams(product, all_edges(n)))

    blocks = np.zeros((n, 12, n, 12), complex)
    for (x, (_, _, quark)), (y, (antiquark, g, _)) in itertools.product(enumerate(currents), repeat=2):
        if quark == antiquark:
            blocks[x, :, y] = as_matrix(random_value((quark, x, y))) @ np.kron(GAMMAS[g], np.eye(3))
    expected, roots = 0, 0.01 * np.exp(2j * np.pi * np.arange(5) / 5)
    for j in itertools.product(roots, repeat=n):
        weighted = (blocks * np.reshape(j, (n, 1))).reshape(12 * n, -1)
        expected += np.linalg.det(np.eye(12 * n) - weighted) / np.prod(j) / len(roots) ** n
    found = evaluate(terms)[0] if terms else 0
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_a_line_may_run_against_its_propagator():
    def stored_backwards(line):
        return Route(("turned", *everywhere(line).propagator), True)

    def fields(S):
        if S[0] != "turned":
            return random_value(S)
        return np.einsum("ab,xcbji,cd->xadij", G5, random_value(S[1:]).conj(), G5)

    product = vertices("dbar gx u", "ubar gy gt u", "ubar g5 gz d")
    for diagram in diagrams(product, all_edges(3)):
        forwards, backwards = (term_of(product, diagram, supply) for supply in (everywhere, stored_backwards))
        np.testing.assert_allclose(evaluate((backwards,), fields), evaluate((forwards,), fields))


@pytest.mark.parametrize(
    ("operators", "connected", "total"),
    [
        (["dbar g5 u", "dbar g5 u", "ubar g5 d", "ubar g5 d"], 4, 4),  # I = 2: direct and crossed
        (["dbar g5 u", "ubar g5 d", "dbar g5 u", "ubar g5 d"], 4, 4),  # with the boxes and the vacuum
        (["ubar g5 u", "ubar g5 u"], 1, 2),
        (["ubar u", "ubar u", "ubar u", "ubar u"], 9, 24),
        (["dbar g5 u", "sbar g5 d"], 0, 0),
    ],
)
def test_diagrams_are_counted_as_they_are_listed(operators, connected, total):
    product = vertices(*operators)
    for edges, count in ((connected_edges(len(product)), connected), (all_edges(len(product)), total)):
        assert count_diagrams(product, edges) == len(list(diagrams(product, edges))) == count


def test_a_source_on_one_slice_refuses_a_line_that_it_has_no_solve_for():
    product = vertices("sbar s", "ubar u", "ubar u")
    with pytest.raises(Refusal, match="A s line does not run between the source"):
        term_of(product, next(diagrams(product, all_edges(3))), Lines(()))
