"""Words that only describe an operator, such as `axial` or `two up quarks`, are refused if they are false."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.states import numbers
from core_architecture.plan.gamma import GAMMAS, GT
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.planner.builtin.facts import Fact, Topic

_RANKS = ("scalar", "vector", "tensor", "axial", "pseudoscalar")


def _false(fact: Fact, operators: list[str]) -> Refusal:
    return Refusal(f"`{fact.words}` does not describe `{', '.join(operators)}`.", "Mend or leave out one of them.")


def _check(topic: Topic, operators: list[str], claims: dict[str, Callable[[Any], Any]]) -> None:
    for slot, holds in claims.items():
        for fact in topic.take_all(slot):
            if not all(map(holds, fact.values)):
                raise _false(fact, operators)


def _gammas(operator: str) -> set[int]:
    """The bits of each number stand for gx, gy, gz and gt. A conserved current counts as gt."""
    spins = [one.spin if one.conserved is None else GT for one in parse_operator(operator).bilinears]
    return {n for spin in spins for n, gamma in enumerate(GAMMAS) if abs(np.vdot(gamma, spin)) > 1e-9}


def structures(operators: list[str]) -> set[str]:
    return {_RANKS[n.bit_count()] for text in operators for n in _gammas(text)}


def check_structure(fact: Fact, operators: list[str]) -> None:
    if not structures(operators) >= set(fact.values):
        raise _false(fact, operators)


def couples(operator: str, usual: str, moving: bool = False) -> bool:
    """Whether it may reach the hadron of the usual operator. A bilinear's spatial gammas fix its J^P at rest."""
    parsed = parse_operator(operator)
    sizes = {len(term.fields) for term in parsed.terms + parse_operator(usual).terms}
    if sizes == {3}:  # spin 3/2 needs a vector index, and Lambda's diquark has no isospin
        scalar = re.fullmatch(r"\(\w C (gt )?g5 \w\) \w", operator)
        return not (scalar and (has_index(usual) or (operator[1] + operator[-4] in ("ud", "du") and " + " in usual)))
    if sizes != {2} or re.search(r"\b[WD]", operator + usual):
        return True
    own = min(_gammas(usual))
    spatial = (own & 7).bit_count()
    has_c = spatial == 2 and (len(parsed.flavours) == 1 or parsed.flavours == {"u", "d"})  # gt tells a1 from b1
    at_rest = any((n & 7).bit_count() == spatial and not (has_c and (n ^ own) & 8) for n in _gammas(operator))
    return at_rest or (moving and not has_c and any(n.bit_count() - spatial in (0, 1) for n in _gammas(operator)))


def check_hadron(topic: Topic, operators: list[str], inserted: bool) -> None:
    fields = parse_operator(operators[0]).terms[0].fields
    counts = Counter(field[0] for field in fields)
    third = abs(numbers(operators[0]).get("u", 0) - numbers(operators[0]).get("d", 0)) / 2
    body = {2: "meson", 3: "baryon"}.get(len(fields), "multiquark")
    claims: dict[str, Callable[[Any], Any]] = {
        "body": lambda word: body in (word, "multiquark"),
        "all_terms": lambda _: topic.has("connected") or not any(f"{field}bar" in fields for field in fields),
        "quark_count": lambda claim: counts[claim[0]] == claim[1],
        "diquark": lambda pattern: all(re.search(pattern, text) for text in operators),
        "isospin": lambda isospin: isospin == third,  # a larger one is not fixed by the flavours
    }
    _check(topic, operators, claims if inserted else claims | {"flavour": lambda name: _has_flavour(operators, name)})


def check_currents(topic: Topic, currents: list[str]) -> None:
    for structure in topic.take_all("structure"):
        check_structure(structure, currents)
    parsed = [one for text in currents for one in parse_operator(text).bilinears]
    claims: dict[str, Callable[[Any], Any]] = {
        "gamma": lambda matrix: any(re.search(rf"bar {re.escape(matrix)} (W )?\w\b", text) for text in currents),
        "component": lambda axes: all(re.search(f"[gV]{axis}", " ".join(currents)) for axis in axes.lstrip("+")),
        "conserved": lambda _: any(one.conserved is not None for one in parsed),
        "flavour_changing": lambda _: any(one.antiquark != one.quark for one in parsed),
        "flavour": lambda name: name in ("quark", "antiquark") or _has_flavour(currents, name),
    }
    _check(topic, currents, claims)


def _has_flavour(operators: list[str], name: str) -> bool:
    text = " ".join(operators)
    flavours = set().union(*(parse_operator(one).flavours for one in operators))
    if name == "isovector":
        return flavours == {"u", "d"} and bool(re.search(r"u - dbar", text) or numbers(operators[0]))
    if name == "isoscalar":
        return bool(re.search(r"u \+ dbar", text))
    if name == "electromagnetic":
        return "/3" in text or bool(re.fullmatch(r"(\w)bar g\w \1", text))
    return bool(flavours & ({"u", "d"} if name.startswith("light") else {name.removesuffix("bar")}))
