"""One Lark grammar, put together from the forms that the kinds declare."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from lark import Lark, UnexpectedInput

from core_architecture.errors import Refusal
from core_architecture.plan import kinds
from core_architecture.plan.clauses.draft import Keys
from core_architecture.plan.clauses.general import general_wording
from core_architecture.plan.clauses.settings import SETTINGS
from core_architecture.plan.clauses.values import VALUES
from core_architecture.plan.clauses.wording import Wording
from core_architecture.plan.registry import KINDS

HEAD, SETTING = "head", "setting"
_IRREGULAR = {
    "to": "(?:to|->)",
    "momentum": "moment(?:um|a)s?",
    "momenta": "moment(?:um|a)s?",
    "matrix": "matri(?:x|ces)",
}


def _wording(kind: str) -> Wording:
    return getattr(kinds.kind_file(kinds.__name__, kind), "WORDING", None) or general_wording(kind, KINDS[kind])


WORDINGS = {kind: _wording(kind) for kind in KINDS}
FORMS: dict[str, Sequence[Any]] = {
    HEAD: [head for wording in WORDINGS.values() for head in wording.heads],
    SETTING: SETTINGS,
    **{kind: wording.clauses for kind, wording in WORDINGS.items()},
}
"""What can be parsed from each start of the grammar: any head, a clause of the whole plan, or a clause of a kind."""


def word_pattern(word: str) -> str:
    """In either number and either spelling, with or without its hyphens."""
    if word in _IRREGULAR:
        pattern = _IRREGULAR[word]
    else:
        parts = [re.escape(part).replace("/", " ?/ ?").replace(r"\^", r" ?\^ ?") for part in re.split("[-_]", word)]
        pattern = re.sub("is(?=ed|ation)", "i[sz]", "[-_ ]{0,3}".join(parts)).replace("our", "ou?r")
        if re.search("[A-Za-z]{3}$", word):
            pattern += "(?:es)?" if word.endswith("ss") else "?" if word.endswith("s") else "s?"
    return pattern + ("(?![a-z])" if word[-1].isalpha() and word != "to" else "")


class _Builder:
    """Gives each bracket of a form a rule of its own, since Lark would multiply them out."""

    def __init__(self) -> None:
        self.rules: dict[tuple[str, str], str] = {}
        self.terminals: dict[str, str] = {}
        self.captures: dict[str, tuple[str, str]] = {}

    def rule(self, prefix: str, body: str) -> str:
        return self.rules.setdefault((prefix, body), f"{prefix}{len(self.rules)}")

    def terminal(self, pattern: str, kept: bool = False) -> str:
        return self.terminals.setdefault(pattern, f"{'V' if kept else '_W'}{len(self.terminals)}")

    def capture(self, key: str, word: str) -> str:
        token = self.terminal(VALUES[word].pattern, kept=True) if word in VALUES else self.terminal(word_pattern(word))
        name = self.rule(f"value{len(self.captures)}_", token) if (key, word) not in self.captures.values() else None
        if name:
            self.captures[name] = key, word
        return name or next(rule for rule, capture in self.captures.items() if capture == (key, word))

    def atom(self, found: re.Match[str]) -> str:
        key, words = found[1], found[2].strip("()").split("|")
        if not key:
            return self.terminal(word_pattern(words[0]))
        return f"({'|'.join(self.capture(key, word) for word in words)})"

    def bracket(self, found: re.Match[str]) -> str:
        optional = found[0].startswith("[")
        return self.rule("_part", found[0][1:-1] + " |" * optional) if optional or "|" in found[0] else found[0][1:-1]

    def form(self, form: str) -> str:
        body = re.sub(r"(?:(\w+):)?((?<=:)\([^()]*\)|[^\s()\[\]|]+)", self.atom, form)
        count = 1
        while count:
            body, count = re.subn(r"[(\[][^()\[\]]*[)\]]", self.bracket, body)
        return self.rule("_form", body)

    def text(self) -> str:
        starts = []
        for start, forms in FORMS.items():
            choices = [f"{self.form(one.form)} -> choice{at}" for at, one in enumerate(forms)]
            starts.append(f"{start}: " + "\n | ".join(choices))
        rules = [f"{name}: {body}" for (_, body), name in self.rules.items()]
        escaped = {name: pattern.replace("/", r"\/").replace('"', r"\x22") for pattern, name in self.terminals.items()}
        terminals = [f"{name}: /{pattern}/i" for name, pattern in escaped.items()]
        return "\n".join([*starts, *rules, *terminals, "%ignore /[ =]+/"])


@cache
def _parser() -> tuple[Lark, dict[str, tuple[str, str]]]:
    """Earley's parser needs no tables, and lets no kind's words clash with another's."""
    builder = _Builder()
    return Lark(builder.text(), start=list(FORMS), parser="earley", lexer="dynamic"), builder.captures


@lru_cache(maxsize=4096)
def match(text: str, start: str) -> tuple[Any, list[tuple[str, str, str]]] | None:
    """The head or clause that a plain text is, with the key, the type or word, and the text of each value."""
    parser, captures = _parser()
    try:
        tree = parser.parse(text, start)
    except UnexpectedInput:
        return None
    values = [(*captures[child.data], "".join(child.children)) for child in tree.children]  # type: ignore[union-attr,arg-type]
    return FORMS[start][int(tree.data.removeprefix("choice"))], values


def parse(text: str, start: str) -> tuple[Any, Keys] | None:
    """The same, with the keys that it sets."""
    found = match(text, start)
    if not found:
        return None
    values: Keys = {}
    for key, word, typed in found[1]:
        if key in values:
            raise Refusal(f"It gives its {key} twice.", "Write a clause for each.")
        values[key] = VALUES[word].read(typed.strip()) if word in VALUES else word
    return found[0], found[0].sets(values)
