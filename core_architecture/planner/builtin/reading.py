"""From tokens to facts, by the phrases in `phrases/`."""

import re
from dataclasses import replace

from core_architecture.errors import Refusal
from core_architecture.planner.builtin import grammar, readers
from core_architecture.planner.builtin.facts import Fact
from core_architecture.planner.builtin.smeared_currents import is_current
from core_architecture.planner.builtin.tokens import tokenize
from core_architecture.planner.builtin.values import Token

_ENTRY = re.compile(r"(\w+)([=:])([^@]+)(?:@(\w+))?")
_ADVERB = re.compile("through|everyw|everyt|common|shared|case", re.IGNORECASE)
_NOUNS = {"HADRON": "hadrons", "operator": "operators", "source": "sources", "wall": "sources", "sink": "sinks"}
_NOUNS |= {"projector": "projectors", "flow": "flows"}
_NEGATABLE = {"gauge", "fat", "smear", "boost", "line"}


def read_facts(request: str) -> list[Fact]:
    text, tokens, notes = tokenize(request)
    letters, phrases = grammar.encode(tokens), grammar.phrases_within({"no", *(token.symbol for token in tokens)})
    facts = [Fact("note", (), note) for note in notes]
    at, negated = 0, False
    while at < len(tokens):
        if negated and tokens[at].symbol == "or":
            facts.append(Fact("break", ("comma",), depth=tokens[at].depth))
            tokens[at] = replace(tokens[at], symbol="no")
            letters = grammar.encode(tokens)
        end, meaning = _longest(phrases, letters, at)
        words = text[tokens[at].start : tokens[max(at, end - 1)].end]
        if end == at:
            nearby = text[tokens[max(0, at - 2)].start : tokens[min(at + 2, len(tokens) - 1)].end]
            raise Refusal(
                f"Can't tell what `{words}` means in `{nearby}`, and no word is ever ignored.",
                "Put each value beside its name, as in `momentum (0,0,1)`, `t_seq = 8` or `width 2 with 20 steps`; "
                "docs/requests.md lists the phrases.",
            )
        if meaning.startswith("!"):
            raise Refusal(f"Can't honour `{words}`.", meaning[1:])
        stated = _stated(meaning, tokens[at:end], words)
        for fact in stated:
            fact.of_current = any(map(is_current, tokens[at : end + 1]))
        if negated and facts and facts[-1].words.lower() == "and" and stated and not stated[0].lead:
            _refuse_open_negation(stated[0], tokens[end : end + 1])
        if meaning not in ("break=and", "break=comma"):
            negated = tokens[at].symbol == "no"
        facts += stated + _several(tokens[at : end + 1], meaning, text)
        at = end
    return facts


def _longest(phrases: list[grammar.Phrase], letters: str, at: int) -> tuple[int, str]:
    matches = ((phrase.pattern.match(letters, 2 * at), phrase.meaning) for phrase in phrases)
    return max(((m.end() // 2, meaning) for m, meaning in matches if m), key=lambda found: found[0], default=(at, ""))


def _stated(meaning: str, tokens: list[Token], words: str) -> list[Fact]:
    spans = [token.value.span for token in tokens if token.symbol == "NUM"]
    bound = any(token.symbol in ("upto", "z_max", "r_max", "t_max") for token in tokens)
    form = "span" if spans[-1:] == [True] else "bound" if bound else ""
    if meaning == "number:values" and (tokens[0].value.definite or (words.lower() == "one" and not tokens[0].lead)):
        return []
    facts: dict[tuple[str, str], Fact] = {}
    for slot, how, what, end in (_ENTRY.fullmatch(entry).groups("") for entry in meaning.split()):  # type: ignore[union-attr]
        constant = int(what) if what.isdigit() else what.replace("~", " ")
        values = (constant,) if how == "=" else tuple(getattr(readers, what)(tokens))
        if (slot, end) in facts:
            facts[slot, end].values += values
        elif values:
            facts[slot, end] = Fact(slot, values, words, end or None, tokens[0].lead, tokens[0].depth, form)
    return list(facts.values())


def _several(tokens: list[Token], meaning: str, text: str) -> list[Fact]:
    """Of a phrase and the token after it, such as `both` and `kaons`."""
    word, noun = tokens[0], tokens[-1]
    counts = (meaning == "all=yes" and not _ADVERB.search(word.text)) or word.text.lower() in ("different", "distinct")
    if not (counts and len(tokens) == 2 and noun.lead in ((), ("of",)) and noun.symbol in _NOUNS):
        return []
    if noun.symbol == "operator" and meaning == "all=yes" and "with" not in word.lead:  # they are the two ends
        return []
    return [Fact("several", (_NOUNS[noun.symbol],), text[word.start : noun.end])]


def _refuse_open_negation(fact: Fact, following: list[Token]) -> None:
    bare = fact.values == ("unsaid",) or all(token.symbol in ("stop", "comma") for token in following)
    if fact.slot in _NEGATABLE and "no" not in fact.values and bare:
        raise Refusal(
            f"The negation before `and {fact.words}` may or may not cover it.",
            f"Write `with {fact.words}` or `without {fact.words}`.",
        )
