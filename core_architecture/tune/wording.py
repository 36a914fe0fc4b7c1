"""Trials and results in words, for the terminal, the report and the prompts."""

from __future__ import annotations

import shlex
from collections.abc import Container

from core_architecture.analysis.findings import with_error
from core_architecture.tune.campaign import Campaign, as_text, assignment, is_setting
from core_architecture.tune.record import Result, Trial, Values

COLUMNS = ("run", "values", "result", "proposer", "parent", "note")


def values_text(values: Values, shown: Container[str] | None = None) -> str:
    return ", ".join(f"{name} = {as_text(value)}" for name, value in values.items() if shown is None or name in shown)


def results_text(results: list[Result]) -> str:
    return ", ".join(with_error(result.value, result.error) for result in results)


def row(trial: Trial) -> list[str]:
    result = results_text(trial.results) or trial.state
    return [trial.run, values_text(trial.values), result, trial.proposer, trial.parent or "", trial.note]


def production(campaign: Campaign, values: Values) -> str:
    """The options that take these values into a run, as a shell reads them."""
    words = [word for name in values if is_setting(name) for word in ("--set", assignment(name, values[name]))]
    if not all(map(is_setting, values)):
        words = ["--task", campaign.request_for(values).strip(), *words]
    return shlex.join(words)
