"""Requests that name a quantity whose current stands at the sink, and the check of a model's plan for them."""

import re
from typing import cast

from core_architecture.errors import Refusal
from core_architecture.plan.currents import axial_sinks, dressing, is_local, names_a_matrix_element
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.model import Plan

PCAC = re.compile(r"\b(pcac|awi)\b|axial ward identity( quark)? mass", re.IGNORECASE)
_DECAY_CONSTANT = re.compile(r"(?i:decay[ -]const)|\bf_?\{?\\?(pi|π|K|D|B|eta|η|rho|ρ|phi|J/)")
_AMPLITUDE = re.compile(r"(?i:distribution[ -]amplitude|tmd[ -]?(wf|wave)|\blcdas?\b)|\bDAs?\b")


def check_measured_currents(plan: Plan) -> None:
    _check_local(plan)
    if _DECAY_CONSTANT.search(plan.request):
        _check_overlaps(_two_points(plan))


def _two_points(plan: Plan) -> list[TwoPoint]:
    return cast(list[TwoPoint], [m for m in plan.measurements if m.operators and not m.insertions])


def _check_overlaps(two_points: list[TwoPoint]) -> None:
    for m in two_points:
        if m.auxiliary or m.line or not (axial_sinks(m.source, m.sink) or names_a_matrix_element(m.name)):
            continue
        alike = [one for one in two_points if dressing(one.source) == dressing(one.sink) == dressing(m.source)]
        pairs = {pair for one in alike for pair in one.operator_pairs}
        if is_local(m.sink) and not any((text, text) in pairs for text in m.source.operators):
            raise Refusal(
                f"The decay constant needs the overlap of the source of `{m.name}`.",
                f"Add the two-point function of `{m.source.operators[0]}`, dressed at both ends as that source is.",
            )


def _check_local(plan: Plan) -> None:
    """A smeared sink may stand beside the local one, but not in its place."""
    wants_current = PCAC.search(plan.request) or _DECAY_CONSTANT.search(plan.request)
    wants_line = _AMPLITUDE.search(plan.request)
    two_points = _two_points(plan)
    local = {text for m in two_points if is_local(m.sink) for text in m.sink.operators}
    for m in two_points:
        if is_local(m.sink) or m.auxiliary:
            continue
        unmeasured = set(m.sink.operators) - local
        axial = wants_current and unmeasured & set(axial_sinks(m.source, m.sink))
        displaced = wants_line and unmeasured and m.line
        if axial or displaced or names_a_matrix_element(m.name) or (wants_current and not local):
            raise Refusal(
                f"The sink of `{m.name}` is the operator that is measured, so it can't be smeared or a wall.",
                "Make it an unsmeared point, and add the interpolator's two-point function, dressed at both ends as "
                "the source is. If the request asks to smear the current itself, refuse with this cause.",
            )
