"""Clauses for any kind of measurement: its gauge, its sums, and whether it is auxiliary."""

from collections.abc import Iterable

from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.steering import WITHOUT
from core_architecture.plan.clauses.values import number
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.quantities.names import QUANTITIES

_AXES = {
    "sources": "source", "t_seq": "t_seq", "sink-operators": "sink_operator", "source-operators": "source_operator",
    "projectors": "projector", "currents": "current", "momenta": "p", "transfers": "q", "lines": "displacement",
    "R": "R", "T": "T", "tau": "tau",
    "hits": "hit", "probing-vectors": "probe",
}  # fmt: skip
_ALSO = {"p": "p", "q": "q", "displacements": "displacement", "paths": "displacement", "separations": "displacement"}
SUMMED = "how:(summed|averaged) over"
GAUGE = "gauge:(coulomb|landau) gauge [[with|,] tolerance tolerance:NUMBER] [[in|with|,] at most max_steps:WHOLE steps]"


def reduction(values: Keys) -> Keys:
    axis = (_AXES | _ALSO)[values["axis"]]
    return {f"reduce.{axis}": "sum" if values["how"] == "summed" else "mean"}


def _write_sums(m: Measurement) -> list[str]:
    words = {axis: word.replace("-", " ") for word, axis in _AXES.items()}
    return [
        f"{'summed' if how == 'sum' else 'averaged'} over {words.get(axis, axis)}" for axis, how in m.reduce.items()
    ]


def _write_gauge(m: Measurement) -> str | None:
    if not m.gauge_fixing:
        return None if m.is_gauge_invariant else "no gauge fixing"
    limits = f"with tolerance {number(m.gauge_fixing.tolerance)} in at most {m.gauge_fixing.max_steps} steps"
    return f"{m.gauge_fixing.gauge.capitalize()} gauge {limits}"


GAUGE_CLAUSES = [
    Clause(
        f"[in] {GAUGE}", "Coulomb gauge with tolerance 1e-12", _write_gauge, lambda values: {"gauge_fixing": values}
    ),
    Clause("(no|without) gauge fixing", "no gauge fixing", sets=setting({"gauge_fixing": None})),
]
AUXILIARY = Clause("auxiliary", "auxiliary", lambda m: m.auxiliary and "auxiliary", setting({"auxiliary": True}))
PURPOSE = Clause(
    f"for [the] quantity:({'|'.join(QUANTITIES)})",
    "for the decay constant | for the PCAC mass",
    lambda m: [f"for the {QUANTITIES[name].words}" for name in m.quantities or ()],
    lambda values: {f"for.{values['quantity']}": True},
)
COMMON = [*GAUGE_CLAUSES, AUXILIARY, PURPOSE, WITHOUT]
SUMS = Clause(
    f"{SUMMED} axis:({'|'.join(_AXES | _ALSO)})", "averaged over sources | summed over momenta", _write_sums, reduction
)


def common(draft: Draft, name: str, axes: Iterable[str] = ()) -> Entry:
    """`name` is the default, and `axes` are those that can be summed over."""
    # Letter case makes no difference, so the time t and a loop's side T are one word.
    sums = {axis: draft.take(f"reduce.{'T' if axis == 't' else axis}") for axis in axes}
    reduce = {axis: how for axis, how in sums.items() if how}
    return {"name": name, "gauge_fixing": None, "reduce": reduce} | draft.given("gauge_fixing", "auxiliary")
