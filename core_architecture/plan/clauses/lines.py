"""Wilson lines: their paths and their links."""

import itertools
import re
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.links import LINKS, LINKS_FORM, links_of, read_links, write_links
from core_architecture.plan.clauses.values import counted, wholes
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Operator

_MAX_PATHS = 4096
_LINE = "([Wilson] lines|paths)"


def leg(way: str, links: int) -> str:
    """`way` is such as -z."""
    return f"{'+-'[(way[0] == '-') != (links < 0)]}{abs(links)}{way[1]}" if links else ""


def straight(way: str, lengths: list[int]) -> list[str]:
    return [leg(way, length) or "0" for length in lengths]


def _staples(values: Keys) -> Keys:
    """Out by L, across by b, and back to end at z, which runs fastest."""
    way, sizes = values["way"], [values["L"], values["b"], values.get("z", [0])]
    across = values.get("across", "+y" if way[1] == "x" else "+x")
    if across[1] == way[1] or len(sizes[0]) * len(sizes[1]) * len(sizes[2]) > _MAX_PATHS:
        raise Refusal(f"A staple's legs must be at right angles, and its shapes at most {_MAX_PATHS}.", "Mend it.")
    shapes = itertools.product(*sizes)
    return {"line.paths": [leg(way, L) + leg(across, b) + leg(way, z - L) or "0" for L, b, z in shapes]}


def _write_paths(m: Any) -> str | None:
    if not m.line:
        return None
    paths = m.line.paths
    axes = set(re.findall("[xyzt]", " ".join(paths)))
    if len(axes) == 1 and not any(" " in path for path in paths):
        lengths = wholes([int(path.rstrip("xyzt")) for path in paths])
        if ".." in lengths:
            return f"lines {axes.pop()} = {lengths}"
    return f"{counted('line', 'lines', paths)} {', '.join(paths)}"


PATHS = [
    Clause(f"{_LINE} paths:PATHS", "lines 0, +z, +2z +x -z", _write_paths, lambda v: {"line.paths": v["paths"]}),
    Clause(
        f"([{_LINE}] way:(x|y|z) | {_LINE} way:t) lengths:WHOLES",
        "lines z = 0..8",
        sets=lambda values: {"line.paths": straight(f"+{values['way']}", values["lengths"])},
    ),
    Clause(
        f"[{_LINE}] along way:WAY [,|with|of] lengths lengths:WHOLES",
        "lines along -x, lengths 1..4",
        sets=lambda values: {"line.paths": straight(values["way"], values["lengths"])},
    ),
    Clause(
        "staple along way:WAY [with|,] L L:WHOLES (,|and) b b:WHOLES [along across:WAY] [(,|and) z z:WHOLES]",
        "staple along z with L = 4, b = 1..3 along x, z = 0..2",
        sets=_staples,
    ),
]
LINES = [
    *PATHS,
    Clause("no [Wilson] line", "no line", sets=setting({"line.paths": None})),
    Clause(
        f"[Wilson] line links {LINKS}",
        "line links 1 HYP step",
        lambda m: m.line and ("no links" if m.line.unit else f"line links {write_links(m.line.links)}"),
        lambda values: {"line.links": read_links(values)},
    ),
    Clause("no links", "no links", sets=setting({"line.links": "unit"})),
    Clause(LINKS_FORM, "links 4 stout steps, rho 0.1", sets=lambda values: {"links": read_links(values)}),
]


def _hops(operator: Operator) -> bool:
    return operator.conserved or operator.has_derivative


def can_carry_line(operators: list[str]) -> bool:
    parsed = list(map(parse_operator, operators))
    bilinear = [all(len(term.fields) == 2 for term in one.terms) and not _hops(one) for one in parsed]
    return all(one.displaced or plain for one, plain in zip(parsed, bilinear, strict=True))


def displaced(operator: str) -> str:
    """With a W before each quark, unless it has one."""
    if parse_operator(operator).displaced:
        return operator
    return re.sub(r"(bar (?:\S+ )*?)([udscb])\b", r"\1W \2", operator)


def wilson_line(draft: Draft, paths: list[str]) -> Entry:
    key = draft.one_of("line.links", "links") or "line.links"
    if key == "links" and draft.has("links") and draft.has("source.smearing", "sink.smearing"):
        cause = "These links may be the Wilson line's or the quark smearing's."
        raise draft.refusal(key, cause, "Write `line links ...` or `smearing links ...`.")
    if draft.take(key) == "unit":
        return {"paths": paths, "unit": True}
    return {"paths": paths, "links": links_of(draft, key)}
