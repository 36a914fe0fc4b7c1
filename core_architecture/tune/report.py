"""report.html: the verdict, the goal against each variable and against the cost so far, and every trial."""

from __future__ import annotations

import base64
import io
import warnings
from typing import Any

import jinja2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from core_architecture.paths import DATA
from core_architecture.store import write_atomically
from core_architecture.tune import wording
from core_architecture.tune.campaign import as_text
from core_architecture.tune.laboratory import Laboratory
from core_architecture.tune.record import Record, Trial, finished
from core_architecture.tune.space import Range

_SEARCH, _FRESH = "#0072b2", "#d55e00"


def write_report(lab: Laboratory, record: Record) -> None:
    figures = []
    for n in range(len(lab.goals)) if finished(record.trials) else ():
        figures += [_against_variable(lab, record, n, name) for name in lab.space.free]
        figures.append(_against_cost(lab, record, n))
    if record.front:
        figures.append(_front(lab, record))
    loader = jinja2.FileSystemLoader(DATA / "templates" / "report")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    rows = list(map(wording.row, record.trials + record.fresh))
    page = environment.get_template("campaign.html").render(
        lab=lab, record=record, figures=figures, columns=wording.COLUMNS, rows=rows
    )
    write_atomically(lab.folder.report_file, page)


def _against_variable(lab: Laboratory, record: Record, n: int, name: str) -> tuple[str, str]:
    variable, axes = lab.space.variables[name], _axes()
    for trials, colour, label in _series(record):
        if name in lab.space.open:
            x: list[Any] = [trial.run.rpartition("/")[2] for trial in trials]
        else:
            x = [trial.values[name] if isinstance(variable, Range) else _label(trial.values[name]) for trial in trials]
        _points(axes, x, trials, n, colour, label)
    if isinstance(variable, Range) and variable.log:
        axes.set_xscale("log")
    if lab.is_match:
        axes.axhline(lab.goals[n].target, color="grey", linestyle=":", label="target")
    if record.best and name in record.best.errors:
        value, error = record.best.values[name], record.best.errors[name]
        axes.axvspan(value - error, value + error, color=_FRESH, alpha=0.25, label="solution")
    return _picture(axes, f"{name} of trial" if name in lab.space.open else name, lab.goals[n].name)


def _against_cost(lab: Laboratory, record: Record, n: int) -> tuple[str, str]:
    goal, done, axes = lab.goals[n], finished(record.trials), _axes()
    cost = np.cumsum([trial.seconds for trial in done])
    values = np.array([trial.results[n].value for trial in done])
    loss = np.abs(values - goal.target) if lab.is_match else goal.sign * values
    best = [values[np.argmin(loss[: count + 1])] for count in range(len(done))]
    _points(axes, cost, done, n, _SEARCH, "trial")
    axes.step(cost, best, where="post", color=_FRESH, label="best so far")
    return _picture(axes, "seconds of the finished trials so far", goal.name)


def _front(lab: Laboratory, record: Record) -> tuple[str, str]:
    axes = _axes()
    for trials, colour, label in _series(record):
        _points(axes, [trial.results[0].value for trial in trials], trials, 1, colour, label)
    return _picture(axes, lab.goals[0].name, lab.goals[1].name)


def _series(record: Record) -> list[tuple[list[Trial], str, str]]:
    both = [(finished(record.trials), _SEARCH, "trial"), (finished(record.fresh), _FRESH, "on fresh data")]
    return [series for series in both if series[0]]


def _label(choice: Any) -> str:
    return as_text(choice)[:24].replace("$", r"\$")


def _axes() -> Axes:
    return Figure(figsize=(5.2, 3.3)).add_axes((0.17, 0.15, 0.8, 0.8))


def _points(axes: Axes, x: Any, trials: list[Trial], n: int, colour: str, label: str) -> None:
    y, errors = zip(*((trial.results[n].value, trial.results[n].error) for trial in trials), strict=True)
    axes.errorbar(x, y, errors, fmt="o", color=colour, markersize=4, capsize=2, label=label)


def _picture(axes: Axes, x_label: str, y_label: str) -> tuple[str, str]:
    axes.set_xlabel(x_label, parse_math=False)
    axes.set_ylabel(y_label, parse_math=False)
    axes.legend(frameon=False, fontsize="small")
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a letter that the font lacks
        axes.figure.savefig(stream, format="png", dpi=110)  # type: ignore[union-attr]
    return f"{y_label} against {x_label}", "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
