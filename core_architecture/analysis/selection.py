"""Configurations that the physicist leaves out, and clauses that find no fit to steer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.errors import Refusal
from core_architecture.plan.steering import Steering
from core_architecture.text import listing


def without(data: Data, steering: Steering) -> Data:
    unwanted = set(map(_plain, steering.without or []))
    rows = [row for row, config in enumerate(data.axes["config"]) if _plain(config) not in unwanted]
    if len(rows) == len(data.values):
        return data
    if not rows:
        raise Refusal("`without configurations` leaves no configuration.", "Name fewer.")
    return replace(data, values=data.values[rows], axes=data.axes | {"config": [data.axes["config"][n] for n in rows]})


def say_left_out(finding: Finding, whole: Data) -> None:
    absent = _absent(finding.steering, [whole])
    if left_out := [config for config in finding.steering.without or [] if config not in absent]:
        finding.say(f"Left out as asked: configurations {listing(left_out, 12)}.")
    if absent:
        finding.say(f"Not among its configurations, so not left out: {listing(absent, 12)}.")


def say_if_unfitted(finding: Finding) -> None:
    asked = finding.steering.model_dump(exclude_none=True, exclude={"without"})
    if asked and not (finding.failures or any(quantity.quality for quantity in finding.quantities)):
        finding.say("None of its results is a fit, so the clauses that steer one do not apply to it.")


def require_known(steering: Steering, measured: list[Data]) -> None:
    if absent := _absent(steering, measured):
        known = listing(measured[0].axes["config"], 6)
        raise Refusal(f"There is no configuration {listing(absent, 6)} to leave out.", f"Their names are {known}.")


def _absent(steering: Steering, measured: Iterable[Data]) -> list[str]:
    if not steering.without:
        return []
    known = {_plain(config) for data in measured for config in data.axes["config"]}
    return [config for config in steering.without if _plain(config) not in known]


def _plain(config: str) -> str:
    return config.lstrip("0") if config.isdigit() else config
