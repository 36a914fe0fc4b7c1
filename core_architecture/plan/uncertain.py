"""A number from elsewhere, with its error: 0.8547(13), or 0.8547 +- 0.0013."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_NUMBER = rf"{_DECIMAL}(?:e[-+]?\d{{1,2}})?"
_BRACKETS = re.compile(rf"([-+]?{_DECIMAL})((?:\({_DECIMAL}\))+)(?:e([-+]?\d{{1,2}}))?")
_PLUS_MINUS = re.compile(rf"([-+]?{_NUMBER})(?:(?:\+/?-|±|\\pm)({_NUMBER}))?")


class Uncertain(float):
    """It computes as its value."""

    error: float = 0.0
    text: str = ""

    def __str__(self) -> str:
        return self.text if self.error else repr(float(self))

    def __eq__(self, other: object) -> bool:
        return float.__eq__(self, other) is True and self.error == error_of(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = float.__hash__


def error_of(number: object) -> float:
    return float(getattr(number, "error", 0.0))


def uncertain(given: Any) -> Uncertain:
    """Several errors, as in 0.1053(2)(5), add in quadrature."""
    text = re.sub(r"[\s$]", "", str(given)).replace("−", "-").lower()
    if found := _BRACKETS.fullmatch(text):
        digits, brackets, power = found.groups("0")
        places = len(digits.partition(".")[2])
        errors = [Decimal(one).scaleb(0 if "." in one else -places) for one in re.findall(_DECIMAL, brackets)]
        value, error = float(f"{digits}e{power}"), math.hypot(*(float(one.scaleb(int(power))) for one in errors))
    elif found := _PLUS_MINUS.fullmatch(text):
        value, error = map(float, found.groups("0"))
    else:
        raise ValueError("write a number, or one with its error as in 0.8547(13)")
    number = Uncertain(value)
    number.error, number.text = error, text
    return number


def _positive(given: Any) -> Uncertain:
    number = uncertain(given)
    if not number.error < number < math.inf:
        raise ValueError("it must be greater than 0, and than its error")
    return number


_WRITTEN = PlainSerializer(lambda number: str(number) if error_of(number) else float(number))
Measured = Annotated[float, PlainValidator(uncertain, float | str), _WRITTEN]
PositiveMeasured = Annotated[float, PlainValidator(_positive, float | str), _WRITTEN]
