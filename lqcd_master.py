"""LQCD Master as a library. These names are its whole public interface.

    import lqcd_master as lqcd

    plan = lqcd.plan("Calculate the pion two-point correlator")
    folder = lqcd.compile(plan, "runs/pion", configs="1:10")
    pion = lqcd.load(lqcd.run(folder))["pion"]

Nothing prints or asks: each call is your consent, as --non-interactive is. `settings` holds what --set would, as in
{"cluster.nodes": 4}. A request or setting that can't be honoured raises Refusal; work that goes wrong raises Failure.
"""

from __future__ import annotations

import json
import warnings
from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path, PosixPath
from typing import TYPE_CHECKING, Any

from core_architecture import __version__, physics
from core_architecture.errors import Failure, Refusal
from core_architecture.orchestrator import flow
from core_architecture.orchestrator.planning import Planning
from core_architecture.orchestrator.session import Session
from core_architecture.orchestrator.user import User
from core_architecture.plan.documents import validate
from core_architecture.plan.model import Plan

if TYPE_CHECKING:
    from core_architecture.analysis import Data

__all__ = ["Failure", "Plan", "Refusal", "__version__", "analyze", "compile", "load", "plan", "run"]

_Path = str | PathLike[str]
_Settings = Mapping[str, object] | None


def plan(request: str, *, ensemble: _Path | None = None, settings: _Settings = None) -> Plan:
    """The plan for a request in words. With `ensemble`, a preset or a file, the plan is made for that one."""
    planning = Planning(_session(settings), _text(ensemble))
    made = planning.make_plan(request)
    for warning in physics.compile_plan(made, planning.ensemble(made.ensemble)).warnings:
        warnings.warn(warning, stacklevel=2)
    return made.model_copy(update={"ensemble": planning.chosen}) if ensemble else made


def compile(
    plan: Plan | Mapping[str, object] | _Path,
    run_dir: _Path | None = None,
    *,
    ensemble: _Path | None = None,
    configs: str | None = None,
    cluster: _Path | None = None,
    settings: _Settings = None,
) -> Path:
    """Writes, checks and rehearses the job, as --test does, and returns the run's folder.

    `plan` is a Plan, the contents of a plan.yaml, or its path.
    """
    task = Path(plan) if isinstance(plan, str | PathLike) else validate(Plan, plan, "The plan")
    order = flow.Order(_text(ensemble), _text(cluster), configs, stop_after="rehearsal")
    return flow.start(_session(settings), task, Path(run_dir) if run_dir else None, order).path


def run(run_dir: _Path, *, wait: bool = True, settings: _Settings = None) -> Path:
    """Computes what the run still lacks and analyses it, as `resume` does, and returns its folder.

    With `wait=False`, a run on Slurm returns once its jobs are queued.
    """
    return flow.resume(_session(settings), Path(run_dir), flow.Order(wait=wait)).path


def load(
    path: _Path,
    *,
    weights: _Path | None = None,
    columns: str = "",
    extent: int | None = None,
    margin: int | None = None,
) -> dict[str, Data]:
    """Each measurement of a run, or of an outside file: `values` with labelled `axes`, `select` and `corr`.

    The keywords are the options of the command `analyze`.
    """
    from core_architecture import analysis

    return analysis.load(Path(path), analysis.Layout(columns, extent, margin), Path(weights) if weights else None)


def analyze(
    path: _Path | Sequence[_Path],
    out: _Path | None = None,
    *,
    boundary: str = "auto",
    fit: str = "",
    weights: _Path | None = None,
    columns: str = "",
    extent: int | None = None,
    margin: int | None = None,
) -> _Analysed:
    """Fits a run, a list of runs or an outside file, as the command does.

    Returns the folder of analysis.json and the report. Its `observables["pion"]["energy"]` is a pyerrors.Obs.
    """
    from core_architecture import analysis

    paths = [Path(one) for one in ([path] if isinstance(path, str | PathLike) else path)]
    folder, factors = (Path(given) if given else None for given in (out, weights))
    layout = analysis.Layout(columns, extent, margin)
    found = analysis.analyze(paths, folder, boundary, layout=layout, weights=factors, fit=fit)
    return _Analysed(found.folder)


class _Analysed(PosixPath):
    @property
    def observables(self) -> dict[str, dict[str, Any]]:
        """Every result as a pyerrors.Obs, by measurement and key, as in analysis.json."""
        from core_architecture import analysis

        return analysis.read_observables(self)


def _text(source: _Path | None) -> str | None:
    return None if source is None else fspath(source)


class _Caller(User):
    def warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)


def _session(settings: _Settings) -> Session:
    def as_typed(value: object) -> object:
        return json.dumps(value, default=str) if isinstance(value, list | tuple | dict | None) else value

    return Session(_Caller(), [f"{key}={as_typed(value)}" for key, value in (settings or {}).items()])
