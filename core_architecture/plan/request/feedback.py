"""Feedback in the request language. It joins the plan's request, so that the text alone still gives the plan."""

import re

from core_architecture.errors import Refusal
from core_architecture.plan.currents import axial_sinks, is_local, names_a_matrix_element
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.model import Plan
from core_architecture.plan.request.reader import EnsembleOf, read_request
from core_architecture.plan.request.recognition import is_request
from core_architecture.plan.request.text import lines_of, rows_of
from core_architecture.plan.request.writer import write_request


def apply_feedback(plan: Plan, feedback: str, ensemble: EnsembleOf | None = None) -> Plan:
    """The plan's own text knows which quantities it asks for. Without one, the read-back takes its place."""
    rows = [re.sub(r"^\s*use\s+", "", row, flags=re.IGNORECASE) for row in rows_of(feedback) if row.strip()]
    said = "".join(f"\nFeedback: {row}" for row in rows)
    has_text = gives(plan.request, plan, ensemble)
    try:
        revised = read_request((plan.request if has_text else write_request(plan).rstrip()) + said, ensemble)
    except Refusal as refusal:  # the user has not seen the text in which it has a place
        raise Refusal(re.sub(r"^Line \d+, column \d+: ", "", refusal.cause), refusal.mend) from None
    _check_partners(plan, revised, {line.name for line in lines_of(said)}, has_text)
    return revised


def gives(text: str, plan: Plan, ensemble: EnsembleOf | None = None) -> bool:
    """Whether a text is in the language, and reads as this plan."""
    try:
        return is_request(text) and _essence(read_request(text, ensemble)) == _essence(plan)
    except Refusal:
        return False


def _essence(plan: Plan) -> tuple[object, ...]:
    measurements = [(m.name, m.auxiliary, m.steering, meaning(m)) for m in plan.measurements]
    return measurements, plan.quarks, plan.ensemble, plan.configs, plan.save or None, plan.load or None


def _check_partners(plan: Plan, revised: Plan, named: set[str | None], has_text: bool) -> None:
    """A read-back no longer says what its lines are for, so a clause for all must not spoil a quantity."""
    before = {m.name: m for m in plan.measurements if m.name not in named}
    written = {line.name for line in lines_of(plan.request)} if has_text else set(before)
    for m in revised.measurements:
        old = before.get(m.name)
        if not old or m.name not in written or meaning(old) == meaning(m):
            continue
        was, now = getattr(old, "sink", None), getattr(m, "sink", None)
        dressed = was and now and is_local(was) and not is_local(now)
        measured = dressed and (names_a_matrix_element(m.name) or axial_sinks(old.placement, was))  # type: ignore[arg-type]
        if measured or old.auxiliary:
            harm = "smear the current of" if measured else "also change the auxiliary correlator"
            raise Refusal(
                f"That would {harm} `{m.name}`.", f"Name each line, as in `{m.name}: ...`, or edit the request."
            )
