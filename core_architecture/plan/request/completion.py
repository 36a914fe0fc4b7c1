"""What may follow a line of the request language that is being typed."""

import re

from core_architecture.plan.clauses.states import hadron_names
from core_architecture.plan.request.grammar import FORMS, HEAD, SETTING, WORDINGS, match
from core_architecture.plan.request.text import plain


def completions(typed: str) -> tuple[str, list[str]]:
    """The end of the text that is to be replaced, and the heads, clauses or hadrons that start with it."""
    first, *later = re.sub(r"^\s*\w+\s*:", "", typed).split(";")
    if later:
        head = match(plain(first), HEAD)
        kinds = [kind for kind, wording in WORDINGS.items() if not head or head[0] in wording.heads]
        return _starting(later[-1], _examples([*kinds, SETTING]))
    subject = re.search(r"\b(?:of|from|to) +(\S*)$", first, re.IGNORECASE)
    if subject and match(plain(first + "x"), HEAD):
        return _starting(subject[1], hadron_names())
    heads = [re.sub(r'(?<= of ).*|(?<= from ).*|(?<= ").*', "", example) for example in _examples([HEAD])]
    return _starting(first, heads + _examples([*WORDINGS, SETTING]))


def _examples(starts: list[str]) -> list[str]:
    return [example for start in starts for form in FORMS[start] for example in form.examples]


def _starting(typed: str, choices: list[str]) -> tuple[str, list[str]]:
    """A leading count need not be typed: `rand` gives `8 random sources`."""
    start = typed.lstrip()
    pattern = re.compile(rf"(\d\S* )?{re.escape(start)}", re.IGNORECASE)
    return start, list(dict.fromkeys(filter(pattern.match, choices)))
