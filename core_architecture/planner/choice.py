"""Which planner reads a request. With `auto` and a key both do, and a difference in meaning needs a person."""

import importlib
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING

from core_architecture.errors import LqcdError, Refusal
from core_architecture.plan.model import Plan
from core_architecture.plan.request import apply_feedback, is_clauses, is_request, read_request
from core_architecture.planner.compare import meaning_diff, plan_diff, same_meaning
from core_architecture.planner.context import Context

if TYPE_CHECKING:
    from core_architecture.planner.agent import Planner


def make_plan(request: str, context: Context) -> Plan:
    if is_request(request):
        context.tell("Planner: none, since the request language is exact.")
        return read_request(request, context.ensemble)
    return _choose(
        context, lambda: _builtin().plan_request(request, context.ensemble), lambda: _agent(context).solve(request)
    )


def revise_plan(plan: Plan, feedback: str, context: Context) -> Plan:
    """Shows the change as a diff."""
    revised = _revise(plan, feedback, context)
    context.tell(plan_diff(plan, revised) or "The plan is unchanged.")
    return revised


def _revise(plan: Plan, feedback: str, context: Context) -> Plan:
    """A clause is exact on a plan from the language, and a line is on any plan."""

    def by_model() -> Plan:
        return _agent(context).revise(plan, feedback)

    is_line = is_request(feedback) and bool(set(feedback) & set(":;"))
    if plan.request and not is_request(plan.request) and not is_line:
        return _choose(context, lambda: _builtin().revise(plan, feedback, context.ensemble), by_model)
    try:
        return apply_feedback(plan, feedback, context.ensemble)
    except Refusal:
        if is_line or is_clauses(feedback) or not context.uses_model:
            raise
    context.tell(f"Planner: {context.client.describe('planner')}.")
    return by_model()


def _builtin() -> ModuleType:
    return importlib.import_module("core_architecture.planner.builtin")  # a request in the language never pays for it


def _agent(context: Context) -> "Planner":
    from core_architecture.planner.agent import Planner  # runs without a key never pay for it

    return Planner(context)


def _choose(context: Context, by_rules: Callable[[], Plan], by_model: Callable[[], Plan]) -> Plan:
    endpoint = context.client.endpoint
    if not context.uses_model:
        context.tell("Planner: built-in" + (f" ({endpoint.why_off})." if context.planner == "auto" else "."))
        return by_rules()
    remark = f" ({endpoint.passed_over})" if endpoint.passed_over else ""
    context.tell(f"Planner: {context.client.describe('planner')}{remark}.")
    plan = by_model() if context.planner == "llm" else _cross_check(context, by_rules, by_model)
    context.tell(f"The model's use so far: {context.client.usage}.")
    return plan


def _cross_check(context: Context, by_rules: Callable[[], Plan], by_model: Callable[[], Plan]) -> Plan:
    try:
        second = by_rules()
    except Refusal as refusal:
        context.tell(f"The built-in planner gives no second opinion: {refusal.cause}")
        return by_model()
    try:
        plan = by_model()
    except LqcdError as error:
        raise type(error)(error.cause, f"{error.mend} Or use --planner builtin, which can read this.".strip()) from None
    if plan.ensemble != second.ensemble and context.ensemble(plan.ensemble) == context.ensemble(second.ensemble):
        second = second.model_copy(update={"ensemble": plan.ensemble})
    if not same_meaning(plan, second):
        return _settle({"model": plan, "builtin": second}, context)
    context.tell("The built-in planner reads this in the same way.")
    return plan


def _settle(plans: dict[str, Plan], context: Context) -> Plan:
    difference = meaning_diff(plans["builtin"], plans["model"], ("builtin", "model"))
    cause = f"The model and the built-in planner read this differently:\n{difference}"
    mend = "Choose one with --planner llm or --planner builtin, or say more exactly what you mean."
    if context.ask is None:
        raise Refusal(cause, mend)
    context.tell(cause)
    while answer := context.ask("Which do you mean? Type `model` or `builtin`, or nothing to stop."):
        if chosen := plans.get(answer.strip().lower().replace("-", "")):
            return chosen
    raise Refusal("Neither plan was chosen.", mend)
