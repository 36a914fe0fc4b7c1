"""Quantum numbers, from which a distilled two-point line builds its own operators."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.correlator import subjects
from core_architecture.plan.clauses.draft import Keys
from core_architecture.plan.clauses.momenta import MOMENTA
from core_architecture.plan.clauses.values import vector
from core_architecture.plan.clauses.wording import Clause, setting

_COUNTS = {"one": 1, "two": 2}


def subjects_or_pairs(values: Keys) -> Keys:
    """The keys of a head, which may name a pair of hadrons that only a basis can hold."""
    named = {"subject": values["of"]} if "of" in values else {}
    try:
        return subjects(values) | named
    except Refusal as refusal:
        if not named:
            raise
        return named | {"unread": refusal}


def _clause(form: str, example: str, key: str, write: Callable[[Any], Any] = lambda m: None) -> Clause:
    """The form has one value."""
    return Clause(form, example, lambda m: m.basis and write(m), lambda values: {key: values["value"]})


def _total(values: Keys) -> Keys:
    if len(values["listed"]) > 1:
        raise Refusal("A basis has one total momentum.", "Write a line for each. Equivalent frames come by themselves.")
    return {"total": values["listed"][0]}


def _write_momenta(m: Any) -> list[str]:
    if not m.basis:
        return MOMENTA[0].written(m)
    return [f"p^2 <= {m.basis.max_square}"] * (m.basis.max_square is not None)


BASIS = [
    _clause(
        "with value:HADRONS",
        "with rho, K Kbar",
        "basis.hadrons",
        lambda m: m.basis.hadrons[1:] and f"with {', '.join(m.basis.hadrons[1:])}",
    ),
    _clause("(isospin|I) value:HALVES", "isospin 3/2", "basis.isospin", lambda m: f"isospin {m.basis.isospin}"),
    _clause("irrep value:IRREP", "irrep T1-", "basis.irrep", lambda m: f"irrep {m.basis.irrep}"),
    _clause("rows value:WHOLES", "row 1", "basis.row", lambda m: f"row {m.basis.row}"),
    _clause(
        "G-parity value:SIGN", "G-parity +", "g_parity", lambda m: m.basis.g_parity and f"G-parity {m.basis.g_parity}"
    ),
    _clause("C-parity value:SIGN", "C-parity -", "c_parity"),
    Clause(
        "[with] up to (count:WHOLE | word:(one|two)) derivatives",
        "up to 2 derivatives",
        lambda m: m.basis and m.basis.derivatives is not None and f"up to {m.basis.derivatives} derivatives",
        lambda values: {"basis.derivatives": _COUNTS[values["word"]] if "word" in values else values["count"]},
    ),
    Clause(
        "total momentum listed:MOMENTA",
        "total momentum (0,0,1)",
        lambda m: m.basis and f"total momentum {vector(m.momenta[0])}",
        _total,
    ),
    Clause(
        "this frame only",
        "this frame only",
        lambda m: m.basis and any(m.momenta[0]) and "this frame only",
        setting({"one_frame": True}),
    ),
]
BASIS_MOMENTA = [replace(MOMENTA[0], write=_write_momenta), *MOMENTA[1:]]
"""In a basis, `p^2 <= 2` bounds each hadron of a pair."""


def listing(m: Any, earlier: Sequence[Any]) -> list[str]:
    """Of the first among equivalent rows and frames."""
    if not m.basis or any(map(m.is_equivalent, earlier)):
        return []
    from core_architecture.plan.irreps import description

    return description.listing(m.basis, m.momenta[0], m.sink.operators)
