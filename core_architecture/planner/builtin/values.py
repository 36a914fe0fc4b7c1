"""Numbers as physicists write them: `1e-12`, `4/6.5`, `0..8`, `6 to 12 in steps of 2`, `(0,0,1)`, `2x3`, `+3z -x`."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

from core_architecture.errors import Refusal

MAX_VALUES = 4096
_UNSIGNED = r"(?:\d{1,9}(?:\.\d{1,20}|\.(?=e[+-]?\d))?|\.\d{1,20})(?:e[+-]?\d{1,2})?"
_NUMBER = rf"[+-]?(?:(?:{_UNSIGNED} ?[x*] ?)?10\^\(?-\d\d?\)?|{_UNSIGNED}(?:/(?!0+(?![.\d])){_UNSIGNED}(?![/\d]))?)"
_END = r"(?:a\b|(?![\w^]|\.\d))"
_STRIDE = rf"(?:,? \(?(?:in |with )?(?:a )?(?:steps?|stride|increments?|every)(?: of| ?=)? ?({_NUMBER})(?! steps)\)?)?"
_TO_IN_WORDS = "up to and including|(?:up |through )?(?:to|until|till)|through|thru"
_TO = rf" ?\.{{2,3}} ?| ?, ?\.{{2,3}} ?,? ?|--?| - | (?:{_TO_IN_WORDS}) |-to-"

_RANGE = re.compile(rf"({_NUMBER})(?:{_TO})({_NUMBER}){_END}{_STRIDE}(?: inclusive)?")
_DOTS = re.compile(rf"({_NUMBER}), ?({_NUMBER})((?:, ?{_NUMBER})*),? ?\.{{2,3}} ?,? ?({_NUMBER}){_END}")
_SINGLE = re.compile(rf"(\+-|\+/-)?({_NUMBER}){_END}")
_TUPLE = re.compile(rf"[(\[] ?((?:\+-)?{_NUMBER}(?:(?: ?, ?| )(?:\+-)?{_NUMBER}){{1,3}}) ?[)\]]")
_SIZE = re.compile(r"\d{1,4}(?:(?: ?[x*] ?| by |-by-)\d{1,4})+(?![\w^.]\d|\w| ?pi)")
_DIMS = re.compile(r"(\d{1,4})\^(?:3 ?[x*]? ?(\d{1,4})|4)\b")
_LEGS = r"(?:[+-]\d{0,3}[xyzt](?: |(?=[+-])))*[+-]\d{0,3}[xyzt]\b"
_PATH = re.compile(rf"(?![+-][xyzt]\b(?! ?[+-])){_LEGS}")
_PATHS = re.compile(rf"{_LEGS}(?:(?:,? and |, ?){_LEGS})*")
_DIRECTION = re.compile(r"(\+-|\+/-|[+-])?([xyz]|(?<=[+-])t)(?:hat)?(?![\w^])")
_PLANE = re.compile(r"([xyz])-?(?!\1)([xyzt])\b")


@dataclass(frozen=True)
class Token:
    symbol: str
    text: str
    value: Any = None
    lead: tuple[str, ...] = ()  # the glue before it, such as ("at",)
    depth: int = 0  # how many brackets are open
    start: int = 0
    end: int = 0
    definite: bool = False  # after `the`, so that it may speak of something named before
    span: bool = False  # numbers written as `first to last`


def number(text: str) -> float:
    if power := re.fullmatch(r"(?:(.+?) ?[x*] ?)?10\^\(?(-\d+)\)?", text):
        return float(f"{float(power[1] or 1):f}e{power[2]}")
    top, _, bottom = text.partition("/")
    return float(top) / float(bottom or 1)


def values_at(text: str, at: int, previous: str) -> list[tuple[int, str, Any]]:
    """Each way to read a value at this place of lower-case text, as (end, symbol, values)."""
    found: list[tuple[int, str, Any]] = []
    if match := _SINGLE.match(text, at):
        value = number(match[2])
        found.append((match.end(), "NUM", [value, -value] if match[1] else [value]))
    if match := _RANGE.match(text, at):
        first, last = number(match[1]), number(match[2])
        whole = match[3] or (first.is_integer() and last.is_integer()) or first > last
        values = _steps(first, last, number(match[3] or "1"), match[0]) if whole else (first, last)
        found.append((match.end(), "NUM" if match[3] else "SPAN", list(values)))
    if match := _DOTS.match(text, at):
        given = tuple(map(number, re.findall(_NUMBER, match[0].replace("..", " "))))
        values = _steps(given[0], number(match[4]), given[1] - given[0], match[0])
        if values[: len(given) - 1] == given[:-1] and values[-1] == number(match[4]):
            found.append((match.end(), "NUM", list(values)))
    if match := _TUPLE.match(text, at):
        found.append((match.end(), *_tuples(match[1])))
    if match := _SIZE.match(text, at):
        found.append((match.end(), "SIZE", [tuple(map(int, re.findall(r"\d+", match[0])))]))
    if match := _DIMS.match(text, at):
        found.append((match.end(), "DIMS", [(int(match[1]),) * 3 + (int(match[2] or match[1]),)]))
    if previous in ("path", "paths") and (match := _PATHS.match(text, at)):
        found.append((match.end(), "PATH", _paths(match[0], plural=previous == "paths")))
    elif match := _PATH.match(text, at):
        found.append((match.end(), "PATH", _paths(match[0], plural=previous.endswith("lines"))))
    if match := _DIRECTION.match(text, at):
        signs = "+-" if len(match[1] or "") > 1 else match[1] or "+"
        found.append((match.end(), "DIR", [sign + match[2] for sign in signs]))
    if match := _PLANE.match(text, at):
        found.append((match.end(), "PLANE", [match[1] + match[2]]))
    return found


def _paths(text: str, plural: bool) -> list[str]:
    """A comma parts paths."""
    paths = re.split(",? and |, ?", text)
    if len(set(paths)) < len(paths) and not plural:  # what repeats can only be steps
        return [" ".join(paths)]
    legs = re.findall(r"[+-]\d*[xyzt]", text)
    if len(paths) == 1 and len(legs) > 1 and plural:
        mend = f"Write `paths {', '.join(legs)}` or `path {text}`."
        raise Refusal(f"`paths {text}` may be several paths, or the steps of one.", mend)
    if len(paths) > 1 and not plural:
        mend = f"Write `paths {', '.join(paths)}` or `path {' '.join(paths)}`."
        raise Refusal(f"`path {text}` may be several paths, or the steps of one.", mend)
    return paths


def _tuples(text: str) -> tuple[str, list[tuple[float, ...]]]:
    """`(0,0,+-1)` is two vectors."""
    parts = re.findall(rf"(\+-)?({_NUMBER})", text)
    choices = [(number(digits), -number(digits))[: 1 + bool(both)] for both, digits in parts]
    return {2: "PAIR", 3: "VEC3", 4: "VEC4"}[min(len(parts), 4)], list(itertools.product(*choices))


def _steps(first: float, last: float, stride: float, words: str) -> tuple[float, ...]:
    if stride <= 0 or not 0 <= (last - first) / stride < MAX_VALUES:
        raise Refusal(f"`{words}` is not a range of 1 to {MAX_VALUES} rising values.", "Write one such as `0..8`.")
    return tuple(round(first + n * stride, 12) for n in range(int((last - first) / stride + 1e-9) + 1))
