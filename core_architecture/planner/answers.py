"""What the planner's model answers: lines of the request language, a question, or a refusal."""

import re
from dataclasses import dataclass

from core_architecture.errors import Refusal
from core_architecture.llm.replies import printable
from core_architecture.plan.request.text import MAX_CHARACTERS

MAX_WORDS = 2000  # characters of a question or a refusal
MAX_NOTES, MAX_NOTE = 10, 400
_FENCED = re.compile(r"^[ \t]*```[\w-]*[ \t]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*```.*\n?", re.MULTILINE)
_COMMENT = re.compile(r'^(?:\\.|"[^"\n]*"|[^#"\\\n])*#(.*)', re.MULTILINE)
_LABEL = re.compile(r"^[ \t*]*(question|refusal|instead)\**:\**", re.IGNORECASE | re.MULTILINE)
_ONE_FORM = "Send exactly one of these: the request's lines, QUESTION: or REFUSAL:."


@dataclass(frozen=True)
class Answer:
    lines: str = ""
    question: str = ""
    refusal: str = ""
    instead: str = ""

    @property
    def notes(self) -> list[str]:
        """The comments among the lines."""
        notes = (comment.strip("# ")[:MAX_NOTE] for comment in _COMMENT.findall(self.lines))
        return list(filter(None, notes))[:MAX_NOTES]


def read_answer(text: str) -> Answer:
    """Words around a fence are passed over."""
    text = printable("\n".join(text[: MAX_CHARACTERS + 1].splitlines()))
    if _LABEL.search(text):
        return _without_lines(_FENCE.sub("", text))
    fenced = _FENCED.findall(text)
    if len(fenced) > 1:
        raise Refusal("The reply holds several blocks.", "Send one.")
    lines = (fenced[0] if fenced else text).strip()
    if lines.startswith("{"):
        raise Refusal("The reply is JSON.", _ONE_FORM)
    return Answer(lines)


def _without_lines(text: str) -> Answer:
    before, *parts = _LABEL.split(text)
    said: dict[str, str] = {}
    for label, words in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
        said[label] = f"{said.get(label, '')}\n{words.strip()}".strip()[:MAX_WORDS]
    if before.strip() or bool(said.get("question")) == bool(said.get("refusal")):
        raise Refusal("The reply mixes the forms of an answer.", _ONE_FORM)
    return Answer(**said)
