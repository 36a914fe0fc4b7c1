"""One Lark grammar, put together from the forms that the kinds declare."""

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
from core_architecture.plan.request.forms import Grammar, may_fit

HEAD, SETTING = "head", "setting"


def _wording(kind: str) -> Wording:
    return getattr(kinds.kind_file(kinds.__name__, kind), "WORDING", None) or general_wording(kind, KINDS[kind])


WORDINGS = {kind: _wording(kind) for kind in KINDS}
FORMS: dict[str, Sequence[Any]] = {
    HEAD: [head for wording in WORDINGS.values() for head in wording.heads],
    SETTING: SETTINGS,
    **{kind: wording.clauses for kind, wording in WORDINGS.items()},
}
"""What can be parsed from each start of the grammar: any head, a clause of the whole plan, or a clause of a kind."""


@cache
def _parser(forms: tuple[str, ...]) -> tuple[Lark, dict[str, tuple[str, str]]]:
    """Earley's parser needs no tables, and lets no kind's words clash with another's."""
    grammar = Grammar({f"form{at}": form for at, form in enumerate(forms)})
    captures = {name: capture for capture, name in grammar.captures.items()}
    return Lark(grammar.text, parser="earley", lexer="dynamic"), captures


@lru_cache(maxsize=4096)
def match(text: str, start: str) -> tuple[Any, list[tuple[str, str, str]]] | None:
    """The head or clause that a plain text is, with the key, the type or word, and the text of each value."""
    # To compile the whole grammar would take a quarter of a short run. Rules that can't fit are left out.
    phrases = [phrase for phrase in FORMS[start] if may_fit(phrase.form, text)]
    if not phrases:
        return None
    parser, captures = _parser(tuple(phrase.form for phrase in phrases))
    try:
        tree: Any = parser.parse(text)
    except UnexpectedInput:
        return None
    values = [(*captures[child.data], "".join(child.children)) for child in tree.children]
    return phrases[int(tree.data.removeprefix("form"))], values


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
