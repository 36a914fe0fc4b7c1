"""How a kind is said in the request language. Its file in `kinds/` holds one `Wording`, as `WORDING`.

A form is a fragment of the grammar:

    steps                 a word, in any letter case, singular or plural; any hyphen in it may be left out
    width:NUMBER          a value of `values.py`, kept under the key `width`
    planes:(all|spatial)  one of these words, kept likewise
    [a b]  (a | b)        an optional part, and a choice

Spaces and `=` may stand anywhere between these.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core_architecture.plan.clauses.draft import Draft, Keys

Entry = dict[str, Any]
"""A measurement, as plan.yaml has it."""


@dataclass(frozen=True)
class _Phrase:
    form: str
    example: str
    """Or several, with ` | ` between them."""

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(self.example.split(" | "))


@dataclass(frozen=True)
class Clause(_Phrase):
    write: Callable[[Any], Any] = lambda m: None
    """The clause that a measurement needs, or a list of them, or anything false for none."""
    sets: Callable[[Keys], Keys] = dict
    """From the form's values to the keys of the line."""

    def written(self, subject: Any) -> list[str]:
        texts = self.write(subject) or []
        return [texts] if isinstance(texts, str) else texts


@dataclass(frozen=True)
class Head(_Phrase):
    expand: Callable[[Draft], list[Entry]]
    """The line's measurements. It takes the keys that it honours, and a clause whose keys are left is refused."""
    sets: Callable[[Keys], Keys] = dict
    quantity: str | None = None
    """What it asks for, by its name in `quantities/names.py`."""


@dataclass(frozen=True)
class Wording:
    heads: Sequence[Head]
    clauses: Sequence[Clause]
    write: Callable[[Any], str]
    """A measurement's head."""
    comments: Callable[[Any, Sequence[Any]], list[str]] = lambda m, earlier: []
    """What the read-back says under a measurement's line."""


def setting(keys: Keys) -> Callable[[Keys], Keys]:
    """For a clause that has no values."""
    return lambda _: keys
