"""Clauses of the gluonic observables: time slices, their momenta, flowed links and the trace of F."""

from collections.abc import Iterable
from typing import Any

from core_architecture.plan.clauses.common import SUMS, common
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.momenta import momenta_form, read_momenta, write_momenta
from core_architecture.plan.clauses.values import number
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.gluons import MAX_STEPS

USUAL_STEP = 0.01
FLOW_LENGTH = "(steps:WHOLE steps [of step:NUMBER] | [up] to t end:NUMBER [in steps of step:NUMBER])"
_ACTION = "[action:(wilson|symanzik) | gradient]"
_FLOW_TIME = "flow time end:NUMBER [in steps of step:NUMBER]"
FLOWED_LINKS = f"links ({_ACTION} flow [,] {FLOW_LENGTH} | [at] {_ACTION} {_FLOW_TIME})"


def _write_flowed(m: Any) -> str | None:
    return m.flow and f"links {m.flow.action.capitalize()} flow, {m.flow.steps} steps of {number(m.flow.step)}"


FLOWED = Clause(
    FLOWED_LINKS,
    "links Wilson flow to t = 0.5 in steps of 0.01 | links at flow time 0.5",
    _write_flowed,
    lambda values: {"flowed": values},
)
TRACELESS = Clause("traceless", "traceless", lambda m: m.traceless and "traceless", setting({"traceless": True}))
SLICES = [
    Clause(
        "on each time-slice",
        "on each time slice",
        lambda m: m.per_time_slice and "on each time slice",
        setting({"per_time_slice": True}),
    ),
    Clause(
        momenta_form("momentum", "p"),
        "momenta (0,0,0), (0,0,1) | momenta with p^2 <= 2 | p_z = 0..3",
        lambda m: m.momenta and write_momenta("momentum", "momenta", "p", m.momenta),
        lambda values: {"momenta": read_momenta(values)},
    ),
    SUMS,
]


def steps_to(draft: Draft, key: str, time: float, step: float) -> int:
    """Rounded, since 0.3 / 0.1 falls short of 3."""
    if step <= 0:
        raise draft.refusal(key, "The flow's step is not positive.", "Write a step such as 0.01.")
    steps = time / step
    if not 0 <= steps <= MAX_STEPS + 0.5 or abs(steps - round(steps)) > 1e-6:
        cause = f"At most {MAX_STEPS:,} steps of {step:g} don't lead to t = {time:g}."
        raise draft.refusal(key, cause, "Change the time, or give a step such as 0.005.")
    return round(steps)


def flowed(draft: Draft) -> Entry | None:
    given = draft.take("flowed")
    if not given:
        return None
    step = given.get("step", USUAL_STEP)
    steps = given["steps"] if "steps" in given else steps_to(draft, "flowed", given["end"], step)
    return {"action": given.get("action", "wilson"), "step": step, "steps": steps} if steps else None


def gluonic(draft: Draft, name: str, axes: Iterable[str] = (), sliced: bool = False) -> Entry:
    """Its common keys, time slices and momenta. `axes` are the others that can be summed over."""
    sliced = draft.take("per_time_slice", sliced)
    momenta = draft.take("momenta") if sliced or "momenta" in draft.own else None
    summable = [*axes, *["t"] * sliced, *["p"] * bool(momenta)]
    return common(draft, name, summable) | {"per_time_slice": sliced, "momenta": momenta}
