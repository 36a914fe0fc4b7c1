"""Clauses that steer a line's analysis."""

from collections.abc import Collection

from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.values import counted, label
from core_architecture.plan.clauses.wording import Clause, Entry
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.steering import Steering

_COUNTS = ("one", "two", "three", "four")


def _write_window(m: Measurement) -> str | None:
    return m.steering.window and "fit t = {}..{}".format(*m.steering.window)


def _write_states(m: Measurement) -> str | None:
    states = m.steering.states
    return f"{states} state{'s' * (states > 1)}" if states else None


def _states(values: Keys) -> Keys:
    return {"fit.states": values["states"] if "states" in values else _COUNTS.index(values["word"]) + 1}


def _write_without(m: Measurement) -> str | None:
    configs = m.steering.without
    if not configs:
        return None
    return f"without {counted('configuration', 'configurations', configs)} {', '.join(map(label, configs))}"


WITHOUT = Clause(
    "without (configurations|configs) configs:LABELS",
    "without configurations 120, 340",
    _write_without,
    lambda values: {"fit.without": values["configs"]},
)
FITS = [
    Clause("fit [from] [t|tau] window:SPAN", "fit t = 6..14", _write_window, lambda v: {"fit.window": v["window"]}),
    Clause(f"[fit] (states:WHOLE | word:({'|'.join(_COUNTS)})) states [fit]", "2 states", _write_states, _states),
    Clause(
        "how:(correlated|uncorrelated) [fit]",
        "uncorrelated fit",
        lambda m: m.steering.correlated is not None and f"{'un' * (not m.steering.correlated)}correlated fit",
        lambda values: {"fit.correlated": values["how"] == "correlated"},
    ),
]


def steering(draft: Draft, reduced: Collection[str] = ()) -> Entry:
    """A sum over one of these `reduced` axes may leave nothing to fit. The clauses of a fit are then not taken."""
    keys = ["without"] if {"t", "tau", "t_seq", "T", "R"} & set(reduced) else list(Steering.model_fields)
    given = draft.given(*(f"fit.{key}" for key in keys))
    return {"fit": {key.removeprefix("fit."): value for key, value in given.items()}} if given else {}
