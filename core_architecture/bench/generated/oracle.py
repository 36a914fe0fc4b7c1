"""A generated task's answer, from the rehearsal's reference, which shares no contraction code with the compiler."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core_architecture.bench.generated.lattices import CONFIG
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import path_steps, path_text
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.plan.shape import ORIGIN
from core_architecture.verify.reference import costly_axes, estimate

CANCELLED = 1e-5  # of the size of an entry's terms: below this, the solver's error would decide the verdict
DISTINCT = 1e-2  # ten times the looser score's tolerance


class Unfit(Exception):
    """A candidate would be no fair test."""


def recompute(plan: Plan, ensemble: Ensemble, links: np.ndarray) -> np.ndarray:
    answers, meant = [], ensemble.with_quarks(plan.quarks)
    for m in plan.measurements:
        corr, size = estimate(m, meant, links, CONFIG, {})
        if not (abs(corr) > CANCELLED * size).all():
            raise Unfit("an entry is zero, or nearly")
        # The reference pays a solve for each insertion of a current, so a mistake is judged by their sum.
        axes = m.stored_axes(meant.dims)
        weights = {axis: np.ones(len(axes[axis])) for axis in costly_axes(m) if axis in axes}
        summed = corr.sum(tuple(map(list(axes).index, weights)), keepdims=True)
        others = [(name, other, meant) for name, other in mistakes(m)]
        others += [("the ensemble's mass in place of the one asked for", m, ensemble)] * bool(plan.quarks)
        for name, other, action in others:
            wrong = estimate(other, action, links, CONFIG, weights).corr
            if wrong.shape == summed.shape and (abs(wrong - summed) < DISTINCT * abs(summed)).all():
                raise Unfit(f"too close to the answer with {name}")
        answers.append(corr)
    return np.squeeze(answers)


def mistakes(m: Measurement) -> Iterator[tuple[str, Measurement]]:
    """What a reader who dropped or turned one qualifier would compute."""
    spec = m.model_dump(mode="json")
    for name, keys, change in _MISTAKES:
        if (value := _at(spec, keys)) and (wrong := change(value)) != value:
            yield name, type(m).model_validate(_with(spec, keys, wrong))


def _at(spec: Any, keys: tuple[str, ...]) -> Any:
    return _at(spec.get(keys[0]), keys[1:]) if spec and keys else spec


def _with(spec: Any, keys: tuple[str, ...], value: Any) -> Any:
    return spec | {keys[0]: _with(spec[keys[0]], keys[1:], value)} if keys else value


def _opposite(vectors: list[Any]) -> list[Any]:
    return (-np.array(vectors)).tolist()


def _reversed(paths: list[str]) -> list[str]:
    return [path_text(tuple((step + 4) % 8 for step in path_steps(path))) for path in paths]


def _dropped(value: Any) -> None:
    return None


_MISTAKES: list[tuple[str, tuple[str, ...], Any]] = [
    ("the opposite momentum", ("momenta",), _opposite),
    ("the opposite transfer", ("transfers",), _opposite),
    ("t_seq off by one", ("t_seq",), lambda times: [t + 1 for t in times]),
    ("the default projector", ("projectors",), lambda projectors: ["P+"]),
    ("the other spin", ("spin",), {"1/2": "3/2", "3/2": "1/2"}.get),
    ("the source at the origin", ("source", "positions"), lambda positions: [list(ORIGIN)]),
    ("a point source", ("source", "shape"), lambda shape: "point"),
    ("a point sink", ("sink", "shape"), lambda shape: "point"),
    ("an unsmeared source", ("source", "smearing"), _dropped),
    ("an unsmeared sink", ("sink", "smearing"), _dropped),
    ("the opposite boost", ("source", "smearing", "boost"), _opposite),
    ("quarks smeared on plain links", ("source", "smearing", "links"), _dropped),
    ("the opposite line", ("line", "paths"), _reversed),
    ("a line of plain links", ("line", "links"), _dropped),
    ("links in the line", ("line", "unit"), lambda unit: False),
    ("no gauge fixing", ("gauge_fixing",), _dropped),
    ("plain links", ("links",), _dropped),
    ("the other flow", ("action",), {"wilson": "symanzik", "symanzik": "wilson"}.get),
]
