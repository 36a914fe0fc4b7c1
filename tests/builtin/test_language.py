"""The operator language, and the catalogue that is written in it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core_architecture import physics
from core_architecture.errors import Refusal
from core_architecture.plan import catalogue, gamma
from core_architecture.plan.language import has_index, parse_operator, parse_spin, tidy
from tests.codegen.bundles import compiled
from tests.verify.golden import two

SPELLINGS = {
    "dbar g5 u": [
        "d̄ γ₅ u",
        r"$\bar{d}\gamma_5 u$",
        r"\overline d \gamma^{5} u",
        "DBAR G5 U",
        "d_bar gamma5 u",
        "dbar g5u",
    ],
    "sbar gx g5 c": ["sbar g1 g5 c", "s̄γ₁γ₅c", "sbar gamma_x gamma_5 c"],
    "(u C g5 d) u": ["(u c g5 d) u", "(u^T Cγ₅ d)u", r"\epsilon_{abc} (u_a^T C\gamma_5 d_b) u_c"],
    "(c C gi c) c": ["(C C GI C) C", "(c c gi c) c"],
    "(u C g5 c) c": ["(u c g5 c) c"],
    "(u C d) g5 u": ["(u c d) g5 u"],
    "(u C c) g5 c": ["(u c c) g5 c"],
    "(p C g5 n) where p = (u C g5 d) u, n = (d C g5 u) d": ["(p c g5 n) with p=(u c g5 d)u and n=(d c g5 u)d"],
    "-dbar gt W u + 2/3 ubar Vt u": ["- dbar g4 w u + 2 / 3 ubar v4 u"],
    "(1 + gt)/2": ["(1+γ₄) / 2"],
    "P+ (-i g5 gz)": ["p+ ( - i g5 g3 )"],
}


@pytest.mark.parametrize(("usual", "typed"), [(usual, t) for usual, ts in SPELLINGS.items() for t in [usual, *ts]])
def test_tidy_gives_the_usual_spelling(usual, typed):
    assert tidy(typed) == usual


@pytest.mark.parametrize(
    ("text", "matrix"),
    [
        ("g1 g2 g3 g4", gamma.GAMMAS[15]),
        ("gz", gamma.GAMMAS[4]),
        ("C g5", gamma.GAMMAS[2] @ gamma.GAMMAS[8] @ gamma.GAMMAS[15]),
        ("sigma_xy", 1j * gamma.GAMMAS[3]),
        (r"\frac{1 - \gamma_4}{2}", gamma.P_MINUS),
        ("P+ + P-", np.eye(4)),
        ("sqrt(-4) P+ P-", np.zeros((4, 4))),
    ],
)
def test_spin_matrices(text, matrix):
    assert np.allclose(parse_spin(text), matrix)


def test_products_expand_with_their_coefficients():
    terms = parse_operator("(2 ubar g5 u - dbar g5 d) (sbar gi W c) / sqrt(4)", 1).terms
    assert [(term.coefficient, term.fields[0]) for term in terms] == [(1, "ubar"), (-0.5, "dbar")]
    assert terms[0].factors[1].displaced
    assert np.allclose(terms[0].factors[1].spin, gamma.GAMMAS[2])
    assert has_index("dbar gi u") and not has_index("i dbar g5 u")


@pytest.mark.parametrize(
    "text",
    ["", "g5", "xbar g5 u", "dbar g7 u", "dbar g5", "u g5 dbar", "(u C g5 d)", "dbar g5 u +", "(dbar g5 u",
     "dbar u / 0", "dbar u + (u C g5 d) u", "ubar g5 Vt u", "(p C g5 n)", "g5 dbar u", "1e99 dbar u", "dbar u " * 7,
     "dbar u" + " " * 2000],
    ids=lambda text: text[:24],
)  # fmt: skip
def test_what_is_no_operator_is_refused(text):
    with pytest.raises(Refusal):
        parse_operator(text)


ATOMS = "u d c ubar cbar g5 gi C P+ W Vt ( ) ( ) + - / 2 i sqrt p where ="


@given(st.lists(st.sampled_from(ATOMS.split()), max_size=9).map(" ".join))
def test_any_row_of_atoms_is_read_or_refused(text):
    try:
        operator = parse_operator(text)
    except Refusal:
        return
    assert [term.fields for term in parse_operator(tidy(text)).terms] == [term.fields for term in operator.terms]


@pytest.mark.parametrize(
    ("symbol", "names"),
    [
        ("pi+", ["pion", "PIONS", "pi^+", "pi plus"]),
        ("D_s*+", ["D_s^{*+}", "Ds*", "Ds star plus"]),
        ("anti-B_s0", ["B_s", "Bsbar", "anti-Bs0"]),
        ("Xi_c'0", ["Xi_c^{0}'", "Xi c prime zero"]),
        ("helium-4", ["4He", "alpha particle"]),
    ],
)
def test_names(symbol, names):
    assert {catalogue.find(name)[0].symbol for name in names} == {symbol}


CHARGES = {"++": 2, "+": 1, "0": 0, "-": -1}


@pytest.mark.parametrize("hadron", catalogue.hadrons(), ids=lambda hadron: hadron.symbol)
def test_each_hadron_has_the_charge_of_its_symbol(hadron):
    assert catalogue.find(hadron.symbol)[0] == hadron
    terms = parse_operator(hadron.operator).terms
    assert all(term.flavour_numbers == hadron.flavour_numbers for term in terms)
    mark = next((mark for mark in CHARGES if hadron.symbol.endswith(mark) and hadron.symbol != "a0"), None)
    thirds = sum(n * (2 if flavour in "uc" else -1) for flavour, n in hadron.flavour_numbers.items())
    assert mark is None or thirds == 3 * CHARGES[mark]


@pytest.mark.parametrize(
    "hadron", [h for h in catalogue.hadrons() if "where" not in h.operator], ids=lambda h: h.symbol
)
def test_no_operator_of_the_catalogue_vanishes(hadron):
    assert physics.wick_terms(compiled(two(hadron.operator)))["m0"]


def test_an_unknown_name_gets_its_neighbours():
    assert "Lambda_c+" in catalogue.describe("Lamda_c")
