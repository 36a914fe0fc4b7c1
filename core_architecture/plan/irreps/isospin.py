"""Isospin on sums of flavours:  I- u = d,  I- dbar = -ubar.  Each I and I3 is doubled, so that it is whole."""

from collections import defaultdict
from math import factorial, sqrt

Flavours = dict[tuple[str, ...], float]
"""The coefficient of each choice of fields, such as ("dbar", "u")."""
_DOWN = {"u": ("d", 1), "dbar": ("ubar", -1)}
_UP = {"d": ("u", 1), "ubar": ("dbar", -1)}
_G = {"u": ("dbar", 1), "d": ("ubar", -1), "ubar": ("d", 1), "dbar": ("u", -1)}


def third(fields: tuple[str, ...]) -> int:
    return sum((field in _DOWN) - (field in _UP) for field in fields)


def highest(flavours: Flavours, exchange: int) -> Flavours:
    """The member with I3 = I. `exchange` is the sign for swapping the two quarks of a baryon's diquark."""
    raised = _stepped(flavours, _UP, exchange)
    return highest(raised, exchange) if raised else _stepped(flavours, {}, exchange)


def multiplet(top: Flavours, exchange: int) -> list[Flavours]:
    """From I3 = I down, with Condon and Shortley's phases."""
    size, members = third(next(iter(top))), [top]
    for step in range(1, size + 1):
        lowered = _stepped(members[-1], _DOWN, exchange)
        members.append({fields: weight / sqrt(step * (size + 1 - step)) for fields, weight in lowered.items()})
    return members


def couplings(first: int, second: int, total: int) -> dict[tuple[int, int], float]:
    """Clebsch-Gordan coefficients of I3 = I, but for a common factor, by each member's steps from the top."""
    steps, odd = divmod(first + second - total, 2)
    if odd or not 0 <= steps <= min(first, second):
        return {}
    found = {}
    for a in range(steps + 1):
        b = steps - a
        found[a, b] = (-1) ** a * sqrt(factorial(first - a) * factorial(second - b) / (factorial(a) * factorial(b)))
    return found


def g_conjugate(meson: Flavours) -> Flavours:
    """G = C exp(i pi I2), but for the sign that C gives the spin matrix."""
    found: Flavours = {}
    for (antiquark, quark), weight in meson.items():
        left, first = _G.get(quark, (f"{quark}bar", 1))
        right, second = _G.get(antiquark, (antiquark[0], 1))
        found[left, right] = first * second * weight
    return found


def _stepped(flavours: Flavours, step: dict[str, tuple[str, int]], exchange: int) -> Flavours:
    """With each diquark in one order. No `step` does only that."""
    terms = [] if step else list(flavours.items())
    for fields, weight in flavours.items():
        for n, field in enumerate(fields):
            if field in step:
                terms.append(((*fields[:n], step[field][0], *fields[n + 1 :]), weight * step[field][1]))
    found: Flavours = defaultdict(float)
    for fields, weight in terms:
        order = "udscb".index(fields[0]) - "udscb".index(fields[1]) if len(fields) == 3 else -1
        if order > 0:
            found[fields[1], fields[0], fields[2]] += exchange * weight
        elif order < 0 or exchange > 0:
            found[fields] += weight
    return {fields: weight for fields, weight in found.items() if abs(weight) > 1e-9}
