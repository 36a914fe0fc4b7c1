"""The gradient flow of an operator's quark fields, for a measurement with the key `flow`."""

from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.links import LINKS, links_of, read_links, write_links
from core_architecture.plan.clauses.values import counted, number
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.quark_flow import MAX_STEP, MAX_STEPS


def _flow(values: Keys) -> Keys:
    """Times become whole numbers of steps, so that none is lost to rounding."""
    step, at = values.get("step", 0.01), []
    if not 0 < step <= MAX_STEP:
        raise Refusal(f"The quark flow is stable only in steps above 0 and up to {MAX_STEP}.", "Try steps of 0.02.")
    for time in values["times"]:
        steps = time / step
        if not 0 <= steps <= MAX_STEPS + 0.5 or abs(steps - round(steps)) > 1e-6:
            cause = f"At most {MAX_STEPS:,} steps of {step:g} don't lead to t = {time:g}."
            raise Refusal(cause, "Change the time, or end the clause with another `in steps of 0.005`.")
        at.append(round(steps))
    return {"flow": {"step": step, "at": at}}


def _write(m: Any) -> str | None:
    if not m.flow:
        return None
    times = f"{counted('time', 'times', m.flow.at)} {', '.join(map(number, m.flow.times))}"
    return f"quark flow {times} in steps of {number(m.flow.step)}"


QUARK_FLOW = [
    Clause(
        "[at] (quark|fermion) flow [at|to] (times|t) times:NUMBERS [[,] in steps of step:NUMBER]",
        "quark flow times 0, 0.2, 0.4 in steps of 0.02",
        _write,
        _flow,
    ),
    Clause(
        f"flow links {LINKS}",
        "flow links 1 HYP step",
        lambda m: m.flow and f"flow links {write_links(m.flow.links)}",
        lambda values: {"flow.links": read_links(values)},
    ),
    Clause("no quark flow", "no quark flow", sets=setting({"flow": None})),
]


def quark_flow(draft: Draft) -> Entry:
    flow = draft.take("flow")
    return {"flow": flow | {"links": links_of(draft, "flow.links")}} if flow else {}
