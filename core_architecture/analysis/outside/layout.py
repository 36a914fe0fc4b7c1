"""What the columns of a table, or the axes of an array, mean."""

from __future__ import annotations

import re
from dataclasses import dataclass

from core_architecture.errors import Refusal
from core_architecture.plan.documents import suggest

LABELS = ("name", "stream", "cfg", "src", "t", "weight", "skip")
PARTS = ("re", "im")
RESTS = ("slices", "pairs", "samples")
"""All further columns: one for each time; a real and an imaginary part for each time; one for each configuration."""

_WORDS = {
    "name": "name|tag|label|correlator_name|channel|hadron|particle|operator|op",
    "stream": "stream|replica|rep|chain",
    "cfg": "[in]?_?(?:cfg|cnfg|conf(?:ig(?:uration)?)?|traj(?:ectory)?|sample|sweep)s?[_ .]?(?:id|no|nr|num|number)?",
    "src": "(?:t_?)?(?:src|source)(?:_?(?:t|id|pos))?|hit",
    "t": "t|t/a|tau|time|x_?0|n_?t|i_?t|(?:t|time)?[_ ]?slice|τ",
    "weight": "weights?|w|rwf?|reweight(?:ing)?(?:[_ ]?factor)?",
    "re": r"re(?:al)?(?:[_ (\[].*)?|.*[_ .]re(?:al)?|rec|val|value|data|c|c2|c2pt|c\(t\)|corr|correlator",
    "im": r"im(?:ag|aginary)?(?:[_ (\[].*)?|.*[_ .]im(?:ag)?|imc",
    "error": r"(?:.*[_ ])?(?:d?err|error|sigma|std|stddev|stderr|sdev)(?:[_ (].*)?|dc",
    "skip": r"|index|unnamed: ?\d+",
}


@dataclass(frozen=True)
class Layout:
    """What a user says of an outside file."""

    columns: str = ""
    extent: int | None = None
    """L / a, which openQCD's flow files lack."""
    margin: int | None = None
    """The slices to leave out at each of their ends in time."""

    @property
    def roles(self) -> list[str]:
        choices = [*LABELS, *PARTS, *RESTS, "part"]
        words = re.findall(r"[^\s,;]+", self.columns.lower())
        roles = [word if word in choices else role_of(word) for word in words]
        for word, role in zip(words, roles, strict=True):
            if role not in choices:
                raise Refusal(f"--columns has no word `{word}`.", suggest(word, choices))
            if role not in ("name", "src", "skip") and roles.count(role) > 1:
                raise Refusal(f"--columns names `{role}` twice.", "Write `skip` for a column to leave out.")
        return roles


def role_of(heading: str) -> str:
    """Empty for a word that says nothing."""
    return next((role for role, words in _WORDS.items() if re.fullmatch(words, heading.strip(), re.I)), "")


def settle(*choices: tuple[list[str], str]) -> str:
    """The mend for an ambiguous table."""
    return "Pass " + "; or ".join(f"--columns {','.join(roles)} {case}" for roles, case in choices) + "."
