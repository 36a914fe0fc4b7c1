"""The tables agree with each other."""

import re

import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.request import read_request
from core_architecture.planner.builtin import readers
from core_architecture.planner.builtin.lexicon import spellings, symbols, table
from core_architecture.planner.builtin.text import one_line
from tests.builtin.expected import Q4X16, planned

PHRASES, PARTS, WORDS = table("phrases")["phrases"], table("phrases")["parts"], table("words")["symbols"]
FROM_TOKENS = {"NUM", "VEC3", "VEC4", "PAIR", "SIZE", "DIMS", "DIR", "PATH", "PLANE", "OP", "SPIN", "HADRON", "NAME"}
FROM_TOKENS |= {"CONFIGS", "comma", "stop", "close", "p", "n", "k", "b", "rho", "sigma"}


def test_phrases_name_symbols_that_exist():
    used = set(re.findall(r"\w+", re.sub("{.*?}", "", " ".join([*PHRASES, *PARTS.values()]))))
    assert used - set(PARTS) - FROM_TOKENS <= {entry.split()[0] for entry in WORDS}


def test_phrases_and_words_name_readers_that_exist():
    meanings = [meaning for meaning in [*PHRASES.values(), *WORDS] if not meaning.startswith("!")]
    assert all(hasattr(readers, name) for meaning in meanings for name in re.findall(r":(\w+)", meaning))


def test_no_spelling_has_two_meanings():
    assert not [(key, symbol) for key, symbol in spellings() if symbols()[key] != symbol]


@pytest.mark.parametrize("method", table("methods"))
def test_the_line_that_a_refusal_shows_is_in_the_language(method):
    assert read_request(table("methods")[method].partition(" => ")[2], Q4X16).measurements


@pytest.mark.parametrize(
    "text", ["pion, and save the propagators", "pion with disconnected diagrams", "pion by stochastic LapH"]
)
def test_the_line_that_another_refusal_shows_is_in_the_language(text):
    with pytest.raises(Refusal) as refusal:
        planned(text)
    assert read_request(re.search("as in `(.*?)`", refusal.value.mend)[1], Q4X16).measurements


@pytest.mark.parametrize(("before", "after"), [rewrite[2:] for rewrite in table("rewrites")["rewrites"]])
def test_each_rewrite_does_what_its_example_shows(before, after):
    assert one_line(before) == after
