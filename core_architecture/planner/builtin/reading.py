"""From words to facts, by phrases.yaml. To a phrase each token is two characters: its last glue word and its symbol."""

import itertools
import re
from dataclasses import replace
from functools import cache

from core_architecture.errors import Refusal
from core_architecture.planner.builtin import readers
from core_architecture.planner.builtin.facts import Fact
from core_architecture.planner.builtin.lexicon import table
from core_architecture.planner.builtin.neighbours import settle
from core_architecture.planner.builtin.remarks import refuse_doubts, without_jobs, without_reasons
from core_architecture.planner.builtin.text import one_line
from core_architecture.planner.builtin.tokens import lex, refuse_strangers
from core_architecture.planner.builtin.values import Token

_SYMBOL = re.compile(r"(\w+)(?:\{([^{}]*)\})?")
_ENTRY = re.compile(r"(\w+)([=:])([^@\s]+)(?:@(\w+))?")
_NEGATABLE = ("gauge", "fat", "smear", "boosted", "line")
_LETTERS: dict[str, str] = {}


def read_facts(request: str) -> tuple[list[Fact], list[str]]:
    """What a request states, and notes on what was set aside."""
    text, jobs = without_jobs(one_line(request))
    tokens, reasons = without_reasons(lex(text), text)
    refuse_strangers(tokens)
    refuse_doubts(tokens, text)
    tokens = settle(tokens, text)
    facts: list[Fact] = []
    at, negated, letters = 0, False, _encoded(tokens)
    while at < len(tokens):
        if negated and tokens[at].symbol == "or":  # `no smearing or gauge fixing`
            tokens[at] = replace(tokens[at], symbol="no")
            letters = _encoded(tokens)
        end, meaning = _longest(tokens[at].symbol, letters, at)
        words = text[tokens[at].start : tokens[end - 1].end]
        if meaning.startswith("!"):
            raise Refusal(f"Can't honour `{words}`.", meaning[1:])
        stated = _stated(meaning, tokens[at:end], words)
        bare = [fact for fact in stated if fact.slot in _NEGATABLE and not fact.lead and "no" not in fact.values]
        if negated and bare and facts and facts[-1].symbol == "and":
            cause = f"The negation before `and {words}` may or may not cover it."
            raise Refusal(cause, f"Write `with {words}` or `without {words}`.")
        negated = tokens[at].symbol == "no" or (negated and meaning == "break=and")
        facts, at = facts + stated, end
    return facts, jobs + reasons


def _longest(symbol: str, letters: str, at: int) -> tuple[int, str]:
    """A word that is in no phrase states its own facts, or else waits for a value under the slot `word`."""
    matches = [(pattern.match(letters, 2 * at), meaning) for pattern, meaning in _phrases()]
    found = [(match.end() // 2, meaning) for match, meaning in matches if match]
    own = next((entry.partition(" ")[2] for entry in table("words")["symbols"] if entry.startswith(f"{symbol} ")), "")
    return max([*found, (at + 1, own or f"word={symbol}")], key=lambda option: option[0])


def _stated(meaning: str, tokens: list[Token], words: str) -> list[Fact]:
    first = tokens[0]
    if meaning == "number:values" and (first.definite or (words.lower() == "one" and not first.lead)):
        return []  # `the two results` counts what is known
    bound = any(token.symbol in ("upto", "z_max") for token in tokens)
    form = "span" if any(token.span for token in tokens) else "bound" if bound else ""
    facts: dict[tuple[str, str], Fact] = {}
    for slot, how, what, end in _ENTRY.findall(meaning):
        constant = int(what) if what.isdigit() else what.replace("~", " ")
        values = (constant,) if how == "=" else tuple(getattr(readers, what)(tokens))
        if (slot, end) in facts:
            facts[slot, end].values += values
        elif values:
            place = first.lead, first.depth, first.symbol, first.definite
            facts[slot, end] = Fact(slot, values, words, end or None, form, *place)
    return list(facts.values())


@cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    """Each alternative stands alone, since a regular expression takes its first match and not its longest."""
    phrases = []
    for written, meaning in table("phrases")["phrases"].items():
        pattern = _SYMBOL.sub(_coded, written).replace(" ", "")
        depths = itertools.accumulate((c == "(") - (c == ")") for c in pattern)
        lines = "".join("\n" if c == "|" and not depth else c for c, depth in zip(pattern, depths, strict=True))
        phrases += [(re.compile(alternative), meaning) for alternative in lines.split("\n")]
    return phrases


def _coded(symbol: re.Match[str]) -> str:
    name, glue = symbol.groups()
    if part := table("phrases")["parts"].get(name):
        return _SYMBOL.sub(_coded, part if glue is None else re.sub(r"\w+", rf"\g<0>{{{glue}}}", part))
    leads = "." if glue is None else f"[{''.join(_letter(word.replace('<', '(')) for word in glue.split(','))}]"
    return f"(?:{leads}{_letter(name)})"


def _encoded(tokens: list[Token]) -> str:
    return "".join(_letter(token.lead[-1] if token.lead else "") + _letter(token.symbol) for token in tokens)


def _letter(name: str) -> str:
    return _LETTERS.setdefault(name, chr(0x100 + len(_LETTERS)))
