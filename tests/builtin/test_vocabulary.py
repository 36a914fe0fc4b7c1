"""The tables agree with each other."""

import re

import pytest

from core_architecture.planner.builtin import readers
from core_architecture.planner.builtin.lexicon import table
from core_architecture.planner.builtin.text import one_line

PHRASES, PARTS, WORDS = table("phrases")["phrases"], table("phrases")["parts"], table("words")["symbols"]
FROM_TOKENS = {"NUM", "VEC3", "VEC4", "PAIR", "SIZE", "DIMS", "DIR", "PATH", "PLANE", "OP", "SPIN", "HADRON", "NAME"}
FROM_TOKENS |= {"CONFIGS", "comma", "stop", "close", "p", "n", "k", "b", "rho", "sigma"}


def test_phrases_name_symbols_that_exist():
    used = set(re.findall(r"\w+", re.sub("{.*?}", "", " ".join([*PHRASES, *PARTS.values()]))))
    assert used - set(PARTS) - FROM_TOKENS <= {entry.split()[0] for entry in WORDS}


def test_phrases_and_words_name_readers_that_exist():
    meanings = [meaning for meaning in [*PHRASES.values(), *WORDS] if not meaning.startswith("!")]
    assert all(hasattr(readers, name) for meaning in meanings for name in re.findall(r":(\w+)", meaning))


@pytest.mark.parametrize(("before", "after"), [rewrite[2:] for rewrite in table("rewrites")["rewrites"]])
def test_each_rewrite_does_what_its_example_shows(before, after):
    assert one_line(before) == after
