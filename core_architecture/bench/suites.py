"""The suites: which tasks each has, and where a task and its answer come from."""

import json
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from core_architecture.bench import generated, scripts
from core_architecture.bench.folder import Answer, Suite, Sweep, SweepFolder, Task, write
from core_architecture.errors import Refusal
from core_architecture.paths import DATA
from core_architecture.plan.documents import suggest
from core_architecture.plan.ensemble import read_ensemble


def choose_tasks(suite: Suite, count: int, patterns: Sequence[str]) -> list[str]:
    """Those whose id or family fits a pattern such as `3pt-*`; all, if there is no pattern."""
    families = (
        generated.listing(count) if suite == "generated" else {id: task["group"] for id, task in _fixed(suite).items()}
    )
    chosen = set() if patterns else set(families)
    for pattern in patterns:
        fitting = {id for id, family in families.items() if fnmatchcase(id, pattern) or fnmatchcase(family, pattern)}
        if not fitting:
            names = dict.fromkeys([*families.values(), *(families if suite != "generated" else ())])
            raise Refusal(f"The {suite} suite has no task or family `{pattern}`.", suggest(pattern, names))
        chosen |= fitting
    return [id for id in families if id in chosen]


def set_task(folder: SweepFolder, sweep: Sweep, id: str) -> None:
    settings = sweep.settings
    if settings.suite == "generated":
        task, answer = generated.draw(id, settings.seed or 0, folder.path / "gauge")
    else:
        golden = _fixed(settings.suite)[id]
        own = DATA / "benchmark" / "gauge" / f"{golden.get('ensemble', 'Q4x16')}.yaml"
        ensemble = settings.ensemble or read_ensemble(own)
        task = Task(id=id, family=golden["group"], text=golden["task"], ensemble=ensemble)
        answer = scripts.answer(task, sweep.cluster) if settings.ensemble else Answer.from_parts(golden)
    write(answer, folder.answer_file(id))
    write(task, folder.task_file(id))


@cache
def _fixed(suite: str) -> dict[str, dict[str, Any]]:
    return {task["id"]: task for task in json.loads((DATA / "benchmark" / f"{suite}.json").read_bytes())}
