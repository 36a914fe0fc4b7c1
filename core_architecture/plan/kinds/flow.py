"""dV/dt = -g0^2 (dS/dV) V, from V(0) = U"""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.gluons import (
    FLOW_LENGTH,
    FLOWED,
    FLOWED_LINKS,
    SLICES,
    TRACELESS,
    USUAL_STEP,
    gluonic,
    steps_to,
)
from core_architecture.plan.clauses.links import LINK_SMEARING, links_of, write_links
from core_architecture.plan.clauses.values import number, wholes
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording, setting
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gluons import MAX_STEPS, Gluonic
from core_architecture.plan.identity import Identity
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.shape import Site


class Flow(Gluonic):
    """The clover energy E (its parts are E_spatial and E_temporal) and the charge Q, along the gradient flow."""

    kind: Literal["flow"] = "flow"
    action: Literal["wilson", "symanzik"] = "wilson"
    step: float = Field(gt=0, le=0.2)
    steps: int = Field(ge=0, le=MAX_STEPS)
    at: Annotated[list[NonNegativeInt], one_to(MAX_STEPS + 1), Distinct] | None = None
    """The numbers of the steps after which to measure. The default is 0 to `steps`."""
    observables: Annotated[list[Literal["E", "E_spatial", "E_temporal", "Q"]], one_to(4), Distinct] = ["E", "Q"]
    traceless: bool = False
    """Whether the trace of F is removed in Q, as it always is in E."""

    @property
    def measured_steps(self) -> list[int]:
        return self.at or list(range(self.steps + 1))

    @property
    def definition(self) -> str:
        wanted = [f"the {'charge' if name == 'Q' else 'clover energy'} {name}" for name in self.observables]
        where = f", over {self.extent.rstrip(',')}" * self.per_time_slice + ", with a traceless F" * self.traceless
        return f"Along the {self.action.capitalize()} flow: {' and '.join(wanted)}{where}."

    def identity(self) -> Identity:
        times = {"step": self.step, "at": self.measured_steps}
        observed = {"observables": self.observables, "traceless": self.traceless or None}
        return super().identity() | times | observed | {"action": self.action}

    def axes(self, dims: Site) -> Axes:
        times = [round(n * self.step, 12) for n in self.measured_steps]
        return {"observable": self.observables, **self.momentum_axes(), "flow_time": times, **self.time_axes(dims)}

    def parameters(self) -> dict[str, Any]:
        return {"step": self.step, "steps": self.measured_steps}

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        if ensemble.anisotropy and self.observables != ["Q"]:
            raise Refusal("The flow is isotropic, so its energy sets no scale on an anisotropic lattice.", "Ask for Q.")

    @model_validator(mode="after")
    def _check(self) -> Flow:
        if max(self.measured_steps) > self.steps:
            raise ValueError("`at` lists a step past `steps`")
        return self


def _expand(draft: Draft) -> list[Entry]:
    step, when = draft.take("step", USUAL_STEP), draft.one_of("at", "times", "every")
    # Links that are given for all lines are meant for loops and slices, and leave a plain flow as it is.
    takes_links = "links" in draft.values and ("links" in draft.own or draft.has("per_time_slice"))
    asks_flow = draft.has("step", "every", "action")
    usual_end = draft.take("usual end", 1)
    if draft.take("may stay unflowed") and takes_links and not asks_flow:
        usual_end = 0
    if step <= 0:
        raise draft.refusal("step", "The flow's step is not positive.", "Write `step 0.01`.")
    at = [steps_to(draft, "times", t, step) for t in draft.take("times")] if when == "times" else draft.take("at")
    if draft.one_of("steps", "end") == "steps":
        steps = draft.take("steps")
    elif draft.has("end") or not at:
        steps = steps_to(draft, "end", draft.take("end", usual_end), step)
    else:
        steps = max(at)
    if when == "every":
        every = draft.take("every")
        at = None if every == 1 else list(range(0, min(steps, MAX_STEPS) + 1, every)) if every > 0 else []
    observables = draft.take("observables", draft.take("usual observables", ["E", "Q"]))
    entry = {"step": step, "steps": steps, "at": at, "observables": observables}
    entry |= {"links": links_of(draft) if takes_links else None} | draft.given("action", "traceless")
    return [gluonic(draft, "flow") | entry]


def _flowed_links(values: Keys) -> Keys:
    """A flow that is measured at its end alone."""
    when = {"times": [values["end"]]} if "end" in values else {"at": [values["steps"]]}
    return values | when


def _observables(values: Keys) -> Keys:
    return {"observables": [name.capitalize() for name in values["observables"]]}


WORDING = Wording(
    [
        Head(f"(action:(wilson|symanzik) | gradient) flow [[,] {FLOW_LENGTH}]", "Wilson flow | Symanzik flow", _expand),
        Head(
            "topological charge",
            "topological charge",
            _expand,
            setting({"usual observables": ["Q"], "may stay unflowed": True}),
        ),
        Head("flow scales", "flow scales", _expand, setting({"usual end": 4}), "flow_scales"),
    ],
    [
        Clause(
            FLOW_LENGTH,
            "50 steps of 0.02 | to t = 1 in steps of 0.02",
            lambda m: f"{m.steps} steps of {number(m.step)}",
        ),
        Clause("([in] steps of | step [size]) step:NUMBER", "step 0.02"),
        Clause("action:(wilson|symanzik) flow", "Symanzik flow"),
        Clause("[at] flow times times:NUMBERS", "at flow times 0, 0.5"),
        Clause("after steps at:WHOLES", "after steps 0, 10, 50", lambda m: m.at and f"after steps {wholes(m.at)}"),
        Clause(
            "[at] every [every:WHOLE] steps",
            "every 10 steps",
            lambda m: not m.at and "every step",
            lambda v: {"every": 1} | v,
        ),
        Clause(
            "observables observables:LABELS",
            "observables E, E_spatial, E_temporal, Q",
            lambda m: f"observables {', '.join(m.observables)}",
            _observables,
        ),
        *SLICES,
        replace(LINK_SMEARING, write=lambda m: m.links and f"links {write_links(m.links)}"),
        Clause(FLOWED_LINKS, FLOWED.example, sets=_flowed_links),
        TRACELESS,
        *COMMON,
    ],
    lambda m: f"{m.action.capitalize()} flow",
)
