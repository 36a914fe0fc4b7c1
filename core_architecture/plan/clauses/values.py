"""The values that clauses hold: how each is matched, read and written."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from core_architecture.errors import Refusal

MAX_LIST = 100_001
QUOTED = r'"(?:[^"\\]|\\.)*"'
_WHOLE = r"(?:[+-] ?)?\d{1,40}(?!\d|\.\d)"
_NUMBER = r"(?:[+-] ?)?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?"
_SPAN = rf"({_WHOLE})(?: ?(?:\.\.\.?|to) ?({_WHOLE})(?: (?:in )?steps? (?:of )?(\d{{1,9}}))?)?"
_PATH = r"(?:0(?![\dxyzt])|(?:[+-]? ?\d* ?[xyzt](?![a-z]) ?)+)"
_AND = r" ?, ?(?:and )?| and "
_ESCAPE = re.compile(r'\\(["\\]|u[0-9a-f]{4}|U000[0-9a-f]{5}|U0010[0-9a-f]{4})')


@dataclass(frozen=True)
class Value:
    pattern: str
    read: Callable[[str], Any]


def _whole(text: str) -> int:
    return int(text.replace(" ", ""))


def _number(text: str) -> float:
    return float(text.replace(" ", ""))


def _vector(item: str, size: int, read: Callable[[str], Any]) -> Value:
    pattern = rf"[(\[] ?{item}(?: ?, ?{item}){{{size - 1}}} ?[)\]]"
    return Value(pattern, lambda text: tuple(map(read, text[1:-1].split(","))))


def _list(item: Value) -> Value:
    def read(text: str) -> list[Any]:
        return [item.read(found[0].strip()) for found in re.finditer(item.pattern, text, re.IGNORECASE)]

    return Value(f"{item.pattern}(?:(?:{_AND}){item.pattern})*", read)


def _wholes(text: str) -> list[int]:
    numbers: list[int] = []
    for first, last, step in re.findall(_SPAN, text, re.IGNORECASE):
        stride = int(step or 1)
        span = range(_whole(first), _whole(last or first) + 1, stride or 1)
        if not (stride and span):
            raise Refusal("A range is empty.", "Write it upwards, as in `0..8` or `4..12 step 2`.")
        numbers += span[: MAX_LIST + 1]
        if len(numbers) > MAX_LIST:
            raise Refusal(f"A list has more than {MAX_LIST:,} values.", "Shorten it.")
    return numbers


def unquoted(text: str) -> str:
    """A backslash that starts no escape stands for itself, as in LaTeX."""
    if not text.startswith('"'):
        return text
    return _ESCAPE.sub(lambda found: chr(int(found[1][1:], 16)) if found[1][1:] else found[1], text[1:-1])


def split(text: str) -> list[str]:
    """Operators, at the commas between them. Those in brackets, in sigma_x,y and between definitions part nothing."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"sigma[_^]?\w,\w|[(\[]|[)\]]|{_AND}", text, re.IGNORECASE):
        depth += (found[0] in "([") - (found[0] in ")]")
        defines = re.match(r"\w+ ?=|where\b|with\b", text[found.end() : found.end() + 80], re.IGNORECASE)
        if not depth and not defines and re.fullmatch(_AND, found[0], re.IGNORECASE):
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def _group(text: str) -> str:
    order = re.sub(r"\D", "", text)
    return "U(1)" if order == "1" else f"Z{order}"


def _one_of(pattern: str) -> Value:
    return Value(rf"\b(?:{pattern})\b", str.lower)


_MOMENTUM, _SITE = _vector(_WHOLE, 3, _whole), _vector(_WHOLE, 4, _whole)
_LABEL = Value(rf"(?:{QUOTED}|(?!and\b)\b[\w.+-]+)", unquoted)
_CARRIED = rf"(?:(?:anti[ -]?)?quarks?|[udscb](?:[ _-]?bar)?) ?moment(?:um|a)[ =]*{_MOMENTUM.pattern}"
_COUNTS = rf"{_WHOLE}(?: ?x ?{_WHOLE}){{3}}"
_STEMS = (
    "pion|kaon|nucleon|proton|neutron|cascade|pi|rho|omega|phi|eta|chi|J/psi|Upsilon|Lambda|Sigma|Xi|Delta|[KDBNpafh]"
)
_HADRON = rf"(?:anti[ -]?)?(?:{_STEMS}){{1,2}}(?:bar|star|[scbl])?(?![a-z])"
VALUES = {
    "WHOLE": Value(_WHOLE, _whole),
    "WHOLES": Value(f"{_SPAN}(?:(?:{_AND}){_SPAN})*", _wholes),
    "SPAN": Value(r"\d{1,9} ?(?:\.\.\.?|to|-) ?\d{1,9}", lambda text: tuple(map(int, re.findall(r"\d+", text)))),
    "NUMBER": Value(_NUMBER, _number),
    "NUMBERS": _list(Value(_NUMBER, _number)),
    # Neither the count in `2, 20 steps` nor the decimals in `1,5` are a second width.
    "WIDTHS": Value(
        rf"{_NUMBER}(?:(?:, (?:and )?| and )(?!\d+[ =]*step){_NUMBER})*", _list(Value(_NUMBER, _number)).read
    ),
    "VECTOR": _vector(_NUMBER, 3, _number),
    "FOURVECTORS": _list(_vector(_NUMBER, 4, _number)),
    "MOMENTA": _list(_MOMENTUM),
    "QUARK_MOMENTA": Value(f"{_CARRIED}(?:(?:{_AND}){_CARRIED})*", str),
    "STRENGTHS": Value(r"F[ _^]?[xyzt1-4].*", str),
    "SITE": _SITE,
    "SITES": _list(_SITE),
    "COUNTS": Value(_COUNTS, lambda text: tuple(map(_whole, text.lower().split("x")))),
    "PATHS": Value(f"{_PATH}(?:(?:{_AND}|and ){_PATH})*", lambda text: [p.replace(" ", "") for p in split(text)]),
    "WAY": Value(r"(?:[+-] ?)?[xyzt](?![a-z])", lambda text: "+-"["-" in text] + text[-1].lower()),
    "PLANES": _list(_one_of("[xyz][xyzt]")),
    "AXES": _list(_one_of("[xyzt]")),
    "FLAVOURS": _list(_one_of("[udscb]")),
    "DIAGRAMS": _list(_one_of("all|connected|direct|annihilation|loops")),
    "FIELD": Value(r"[udscb](?:[ _-]?bar)?\b", lambda text: re.sub("[ _-]", "", text.lower())),
    "GROUP": Value(r"(?:[Z\u2124][_ ]?(?:[234]|\([234]\))|U ?(?:1|\(1\)))", _group),
    "DILUTIONS": _list(Value(r"(?:spin|colou?r|(?:time[ -])?interlace[ =]*\d{1,9}|time|even[ /-]?odd)", str)),
    "HADRONS": Value(rf"(?!a ){_HADRON}.*", split),
    "HALVES": Value(r"\d(?: ?/ ?2|\.[05])?", lambda text: Fraction(text.replace(" ", ""))),
    "IRREP": Value(r"[ABEFGHT](?:[ _^]*[\dgu+-]){0,4}", str),
    "SIGN": Value(r"[+-]1?|even|odd", lambda text: -1 if text[0] in "-oO" else 1),
    "LABEL": _LABEL,
    "LABELS": _list(_LABEL),
    "TEXT": Value(QUOTED, unquoted),
    "OPERATORS": Value(r"[^ =](?:(?!\bto\b|->).)*", split),
    "REST": Value(r"[^ =].*", str),
}


def number(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def vector(values: Iterable[float]) -> str:
    return f"({','.join(str(x) if isinstance(x, int) else number(x) for x in values)})"


def vectors(listed: Iterable[Iterable[float]]) -> str:
    return ", ".join(map(vector, listed))


def wholes(values: Sequence[int]) -> str:
    """With four or more in even steps as a range."""
    steps = {b - a for a, b in itertools.pairwise(values)}
    if len(values) < 4 or len(steps) > 1 or not 0 < min(steps) < 10**9:
        return ", ".join(map(str, values))
    return f"{values[0]}..{values[-1]}" + f" step {min(steps)}" * (steps != {1})


def quoted(text: str) -> str:
    def escaped(letter: str) -> str:
        if letter.isprintable() and letter not in "\u201c\u201d":
            return "\\" * (letter in '"\\') + letter
        return f"\\u{ord(letter):04x}" if ord(letter) < 0x10000 else f"\\U{ord(letter):08x}"

    return f'"{"".join(map(escaped, text))}"'


def label(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]*", text) and text[:3].lower() != "and" else quoted(text)


def counted(singular: str, plural: str, values: Sequence[Any]) -> str:
    return singular if len(values) == 1 else plural
