"""The tasks of benchmark/methods.json."""

import json

from core_architecture.bench.folder import Answer
from core_architecture.paths import DATA
from core_architecture.plan.ensemble import read_ensemble

TASKS = {task["id"]: task for task in json.loads((DATA / "benchmark" / "methods.json").read_bytes())}


def ensemble_of(id):
    return read_ensemble(DATA / "benchmark" / "gauge" / f"{TASKS[id]['ensemble']}.yaml")


def answer_of(id):
    return Answer.from_parts(TASKS[id]).corr
