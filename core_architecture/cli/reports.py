"""The commands that look at a run, or at the installation."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer
from rich.text import Text

from core_architecture.cli.terminal import Terminal, plain
from core_architecture.errors import Failure
from core_architecture.plan.model import Plan
from core_architecture.store import RunFolder

_STYLES = {"OK": "green", "WARN": "yellow", "FAIL": "bold red", "SKIP": "dim"}


def plan_schema() -> None:
    typer.echo(json.dumps(Plan.model_json_schema(), indent=2))


def list_skills() -> None:
    from core_architecture.llm import skills

    rows = [(skill.name, ", ".join(skill.stages), skill.description) for skill in skills.list_skills()]
    Terminal().table(("skill", "stages", "description"), rows)


def status(run_dir: Path, as_json: bool, watch: bool) -> None:
    from core_architecture.cluster import jobs
    from core_architecture.cluster.status import for_user
    from core_architecture.cluster.status import status as look

    folder, terminal = _existing(run_dir), Terminal()
    now = look(folder)
    if watch and as_json:
        now = jobs.wait(folder, lambda now: None)
    elif watch:
        with terminal.working("Watching", len(now.configs)) as update:
            now = jobs.wait(folder, lambda now: update(now.summary(), now.counts["done"]))
    now = for_user(folder, now)
    if as_json:
        typer.echo(json.dumps(now.as_json()))
    else:
        terminal.table(("configurations", "state", "detail"), now.rows())
        terminal.tell(now.summary())


def cancel(run_dir: Path) -> None:
    from core_architecture.cluster import jobs

    stopped = jobs.cancel(_existing(run_dir))
    Terminal().tell(f"Cancelled {', '.join(stopped)}. Finished work is kept." if stopped else "Nothing is under way.")


def analyze(paths: list[Path], out: Path | None, boundary: str, fit: str, weights: Path | None, **layout: Any) -> None:
    terminal = Terminal()
    with terminal.working("Analysing") as update:
        from core_architecture import analysis

        result = analysis.analyze(
            paths, out, boundary, layout=analysis.Layout(**layout), weights=weights, fit=fit, progress=update
        )
    terminal.show_analysis(result)


def doctor(
    ensemble: str | None, configs: str | None, cluster: str | None, assignments: Sequence[str], dotenv_path: Path | None
) -> None:
    from core_architecture.orchestrator.doctor import examine

    terminal, failed = Terminal(), []
    for check in examine(ensemble, configs, cluster, assignments, dotenv_path):
        detail = "\n".join(filter(None, [check.detail, check.mend])).replace("\n", "\n" + " " * 20)
        line = Text.assemble((f"{check.verdict:<6}", _STYLES[check.verdict]), f"{check.name:<14}", plain(detail))
        terminal.console.print(line, soft_wrap=True)
        failed += [check.name] if check.verdict == "FAIL" else []
    if failed:
        raise Failure(f"{', '.join(failed)}.", "Each mend stands under its check.")


def _existing(run_dir: Path) -> RunFolder:
    folder = RunFolder(run_dir)
    folder.state()
    return folder
