"""Requests that are put together from phrases, with the measurement that they must give."""

import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_architecture.errors import Refusal
from core_architecture.planner.builtin import lexicon
from tests.builtin.expected import assert_measures, planned, smeared
from tests.verify.golden import KAON, PION, PROTON, TASKS, three, two

HADRONS = {"pion": PION, "K+": KAON, "proton": PROTON, "Λ": "(u C g5 d) s", "$D^0$": "ubar g5 c"}
vectors = st.tuples(*[st.integers(-2, 2)] * 3)
sites = st.tuples(*[st.integers(0, 9)] * 4)


@st.composite
def requests(draw):
    """(phrases, measurement)."""
    name = draw(st.sampled_from(sorted(HADRONS)))
    phrases, source, sink, options = [], {}, {}, {}

    def say(*wordings, **values):
        phrases.append(draw(st.sampled_from(wordings)).format(**values))

    if draw(st.booleans()):
        source["positions"] = [site := draw(sites)]
        say("source at {x}", "from a point source at {x}", "with the source placed at {x}", "src {x}", x=site)
    elif draw(st.booleans()):
        source["positions"] = {"random": (n := draw(st.integers(2, 9))), "seed": (seed := draw(st.integers(0, 99)))}
        say("{n} random sources with seed {s}", "from {n} sources at random positions (seed {s})", n=n, s=seed)
    if where := draw(st.sampled_from(["", "the source", "the sink", "source and sink", "both ends"])):
        smearing = smeared(w := draw(st.sampled_from([1, 1.5, 2.25])), n := draw(st.integers(10, 40)))
        source |= smearing if where != "the sink" else {}
        sink |= smearing if where != "the source" else {}
        say(
            "Gaussian smearing of width {w} with {n} steps at {e}",
            "with {n} iterations of Wuppertal smearing (width {w}) on {e}",
            "smear {e} with width {w} and {n} hits",
            w=w, n=n, e=where,
        )  # fmt: skip
    if draw(st.booleans()):
        options["momenta"] = [p := draw(vectors)]
        say("at momentum {p}", "p = {p}", "with sink momentum {p}", "projected onto momentum {p} x 2π/L", p=p)
    if draw(st.booleans()):
        options["gauge_fixing"] = {"gauge": "coulomb"}
        say("in Coulomb gauge", "after Coulomb gauge fixing")
    if name in ("proton", "Λ") and draw(st.booleans()):
        options["projectors"] = ["P+ i g5 gy"]
        say("polarised along y", "projector P+ i g5 gy", "with polarization in the y direction")
    if draw(st.booleans()):
        say("{h} two-point function", "the correlator of the {h}", "{h} 2pt", h=name)
        return phrases, two(HADRONS[name], None, source, sink, **options)
    options["transfers"] = [q := draw(vectors)]
    say("q = {q}", "with momentum transfer {q}", q=q)
    say("t_seq = {t}", "source-sink separation {t}", "with tsep {t}", t=(t_seq := draw(st.integers(1, 9))))
    say("with the current ubar gt u", "insert ū γ₄ u", "J = ubar gamma_t u")
    say("{h} three-point function", "3pt of the {h}", h=name)
    return phrases, three(HADRONS[name], "ubar gt u", t_seq, at_source=source, at_sink=sink, **options)


@settings(max_examples=250)
@given(requests(), st.data(), st.sampled_from([", ", "; ", ". ", "\n- "]), st.sampled_from([str, str.upper, str.lower]))
def test_order_punctuation_and_case_do_not_matter(asked, data, joint, spell):
    phrases, measurement = asked
    text = joint.join(data.draw(st.permutations(phrases)))
    assert_measures(planned(re.sub("[A-Za-z]+", lambda word: spell(word[0]), text)), measurement)


@settings(max_examples=200)
@given(requests(), st.data())
def test_phrases_that_run_on_give_the_right_plan_or_none(asked, data):
    phrases, measurement = asked
    with contextlib.suppress(Refusal):
        assert_measures(planned(" ".join(data.draw(st.permutations(phrases)))), measurement)


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(TASKS)),
    st.sampled_from(["improved", "heavier", "except", "Qwerty", "twice-folded"]),
    st.data(),
)
def test_an_unknown_word_always_stops_the_run(name, word, data):
    words = TASKS[name]["task"].split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    with pytest.raises(Refusal):
        planned(" ".join(words))


PIECES = sorted({word for task in TASKS.values() for word in task["task"].split()})
SYMBOLS = sorted({symbol: key for key, symbol in lexicon.symbols().items()}.values())


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES + SYMBOLS) | st.text(max_size=6) | st.floats().map(str), max_size=8))
def test_any_text_gives_a_plan_or_a_refusal(words):
    try:
        assert planned(" ".join(["pion", *words])).measurements
    except Refusal as refusal:
        assert refusal.cause and refusal.mend
