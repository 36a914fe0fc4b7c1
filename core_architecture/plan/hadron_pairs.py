"""What a point or a wall can do for hadrons in brackets: each quark line must have one end at the source."""

import itertools
import math
from collections import Counter

from core_architecture.plan.brackets import terms_of
from core_architecture.plan.language import parse_operator
from core_architecture.plan.operators import Monomial

MAX_IN_BRACKET = 4
MAX_WICK_TERMS = 1500
DISTIL = "add `distillation with 64 vectors`"


def check_pair(sink: str, source: str) -> None:
    if parse_operator(source).bracketed:
        raise ValueError(
            f"a point or a wall can't give the source's hadrons their own momenta; {DISTIL}, or start from one "
            "operator, as in `from (dbar g5 u)(dbar g5 u) to [pi+](0,0,1) [pi+](0,0,-1)`"
        )
    for text in (sink, source):
        operator = parse_operator(text)
        if operator.has_components and (not operator.bracketed or operator.odd != operator.fermionic):
            raise ValueError(f"a baryon's spin component needs distillation; give a projector, or {DISTIL}")
    if parse_operator(sink).bracketed:
        for term, created in itertools.product(_unlike_terms(sink), _unlike_terms(source)):
            _check_term(term, created)


def _unlike_terms(text: str) -> list[Monomial]:
    """One for each way in which its fields stand in brackets."""
    return list({(term.fields, *(one.fields for one in term.brackets)): term for term in terms_of([text])}.values())


def _check_term(term: Monomial, created: Monomial) -> None:
    fields, supplied = Counter(term.fields), Counter(created.fields)
    if max(len(bracket.fields) for bracket in term.brackets) > MAX_IN_BRACKET:
        raise ValueError(f"a bracket may hold {MAX_IN_BRACKET} quark fields at most; write a larger operator without")
    if math.prod(map(math.factorial, fields.values())) > MAX_WICK_TERMS:
        raise ValueError(f"its brackets have more than {MAX_WICK_TERMS} Wick terms; take fewer hadrons")
    if supplied - fields or term.flavour_numbers != created.flavour_numbers:
        return
    for one, other in itertools.permutations(term.brackets, 2):
        for quark in fields - supplied:
            if quark in one.fields and f"{quark}bar" in other.fields:
                raise ValueError(
                    f"a {quark} line joins two brackets of the sink, and no solve from the source gives it; {DISTIL}"
                )
