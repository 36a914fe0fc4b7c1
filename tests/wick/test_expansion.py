"""The Wick engine against contractions by hand, and its two methods against each other."""

import itertools

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from opt_einsum import contract, contract_path

from core_architecture.errors import Refusal
from core_architecture.physics.lines import Lines, channels_of, distinct_flavours
from core_architecture.plan.gamma import CHARGE_CONJUGATION, G5, GAMMA_NAMES, GAMMAS, GT, P_PLUS
from core_architecture.plan.operators import MASS_OF
from core_architecture.wick.expansion import by_determinants, by_terms, components, sequential_source, two_point
from core_architecture.wick.probes import evaluate, vanishes
from core_architecture.wick.terms import EPSILON, random_value
from tests.verify.golden import NUCLEONS, PION, PROTON, plan_of, two

LIGHT, STRANGE = map(random_value, ("light", "strange"))
ISOSPIN = Lines((*MASS_OF.values(), *MASS_OF.values()))
gammas = st.sampled_from(GAMMA_NAMES)


def channel(*operators, lines=ISOSPIN, **options):
    return channels_of(plan_of(two(*operators, **options)).measurements[0], lines)[0]


def test_the_pion_is_one_term_with_no_matrix():
    (term,) = two_point(channel(PION))
    assert (term.coefficient, term.subscripts) == (1, "xabij,xabij->x")


@given(st.integers(0, 15), st.integers(0, 15))
@settings(max_examples=40)
def test_a_meson_is_minus_the_trace(n, m):
    backwards = np.einsum("ab,xcbji,cd->xadij", G5, STRANGE.conj(), G5)
    conjugate = GT @ GAMMAS[m].conj().T @ GT
    expected = -np.einsum("ab,xbcij,cd,xdaji->x", GAMMAS[n], LIGHT, conjugate, backwards)
    found = evaluate(two_point(channel(f"sbar {GAMMA_NAMES[m]} u", f"sbar {GAMMA_NAMES[n]} u")))
    np.testing.assert_allclose(found, expected)


def test_the_proton_is_its_direct_and_exchange_terms():
    diquark, S = CHARGE_CONJUGATION @ G5, LIGHT
    constants = EPSILON, EPSILON, diquark, GT @ diquark.conj() @ GT, P_PLUS
    direct = contract("ijk,lmn,ab,de,fc,xadil,xbejm,xcfkn->x", *constants, S, S, S)
    exchange = contract("ijk,lmn,ab,de,fc,xafin,xbejm,xcdkl->x", *constants, S, S, S)
    terms = two_point(channel(PROTON))
    assert len(terms) == 2
    np.testing.assert_allclose(evaluate(terms), direct - exchange)


def test_u_and_d_may_differ():
    mixing = "ubar g5 u + dbar g5 d", "ubar g5 u - dbar g5 d"
    assert vanishes(two_point(channel(*mixing)))
    u, d = (np.einsum("xabij,xabij->x", S, S.conj()) for S in map(random_value, "ud"))
    np.testing.assert_allclose(evaluate(two_point(channel(*mixing, lines=distinct_flavours))), u - d)


@pytest.mark.parametrize(("operator", "count"), [("(s C gz s) s", 2), (f"({PION})({PION})", 2), (f"({PION})" * 3, 3)])
def test_equal_terms_are_merged(operator, count):
    assert len(two_point(channel(operator))) == count


@pytest.mark.parametrize("operator", ["(u C g5 u) d", "(u C u) s", "dbar u - dbar g5 g5 u", "(p C gz p)" + NUCLEONS])
def test_the_pauli_principle(operator):
    assert vanishes(two_point(channel(operator)))


def test_the_spin_projections_add_up_to_the_sum_over_i():
    half, three_halves, mean = (
        evaluate(two_point(channel("(u C gi s) u", spin=spin))) for spin in ("1/2", "3/2", None)
    )
    np.testing.assert_allclose(half + three_halves, 3 * mean)


def test_helium_is_one_determinant_for_each_flavour():
    (determinant,) = two_point(channel("(p C g5 n)(p C g5 n)" + NUCLEONS))
    assert determinant.sink.monomials == determinant.source.monomials == ((tuple(range(6)),),) * 2


@st.composite
def operators(draw):
    shape = draw(
        st.sampled_from(
            ["(u C {} d) {} u", "(dbar {} P+ u)(sbar {} P+ u)", "((u C {} P+ s) P- u)(dbar {} P+ u)", "sbar {} {} c"]
        )
    )
    return [f"{draw(st.sampled_from(['1', 'i', '0.3']))} " + shape.format(draw(gammas), draw(gammas)) for _ in range(2)]


@given(operators(), st.sampled_from(["P+", "P- gx", "1"]), st.sampled_from([None, ("u", "u"), ("sbar", "sbar")]))
@settings(max_examples=25)
def test_determinants_equal_the_sum_over_permutations(texts, projector, opening):
    (component,) = components(channel(*texts)._replace(projector=projector))
    try:
        at_once = tuple(by_determinants(component, ISOSPIN, opening))
    except Refusal:  # past the limit on minors
        reject()
    one_by_one = tuple(by_terms(component, ISOSPIN, opening))
    np.testing.assert_allclose(evaluate(at_once), evaluate(one_by_one), atol=1e-9)


@pytest.mark.parametrize(("operator", "count"), [(PROTON, 2), ("(p C g5 n) n" + NUCLEONS, 4), (f"({PION})({PION})", 2)])
def test_closing_the_open_line_counts_the_quarks(operator, count):
    source = evaluate(sequential_source(channel(operator), ("u", "u")))
    closed = np.einsum("xabij,ac,xcbij->x", source.conj(), G5, LIGHT)
    np.testing.assert_allclose(closed, count * evaluate(two_point(channel(operator))))


@pytest.mark.parametrize("operator", [PROTON, "(s C gz s) s", f"({PROTON})(sbar g5 u)", "(ubar g5 c)(dbar gz c)"])
def test_no_intermediate_of_a_time_slice_is_large(operator):
    sources = [sequential_source(channel(operator), (flavour, flavour)) for flavour in "usc"]
    for term in itertools.chain(two_point(channel(operator)), *sources):
        shapes = [(1000, 4, 4, 3, 3)] * len(term.lines) + [(4, 4)] * len(term.spins) + [(3, 3, 3)] * len(term.epsilons)
        _, path = contract_path(term.subscripts, *shapes, shapes=True, optimize="dp")
        assert path.largest_intermediate <= 3 * 1000 * 144
