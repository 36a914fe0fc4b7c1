"""The suites, from each task's text to its answer. A suite runs as one plan, so that its tasks share their solves."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import lqcd_master
from core_architecture.bench import generated
from core_architecture.bench.folder import Answer
from core_architecture.bench.scoring import compare, scored_measurements
from core_architecture.paths import DATA
from core_architecture.plan.documents import dump_yaml
from tests.methods.golden import TASKS

# Some tasks are meant to draw a warning, such as that of a wall with no gauge fixing.
pytestmark = [pytest.mark.slow, pytest.mark.suite, pytest.mark.filterwarnings("ignore::UserWarning")]
SETTINGS = {"workflow.planner": "builtin", "workflow.analyze": False}


def scores(plans, answers, ensemble):
    """Runs what is scored of each task's plan in one rehearsed job."""
    names, measurements = defaultdict(list), []
    for task, plan in plans.items():
        for m in scored_measurements(plan):
            names[task].append(f"m{len(measurements)}")
            measurements.append(m.model_copy(update={"name": names[task][-1]}))
    first, *others = plans.values()
    assert all(plan.quarks == first.quarks for plan in others)
    merged = lqcd_master.Plan(measurements=measurements, quarks=first.quarks)
    folder = lqcd_master.compile(merged, ensemble=ensemble, settings=SETTINGS)
    data = lqcd_master.load(lqcd_master.run(folder, settings=SETTINGS))
    results = {task: np.squeeze([data[name].values.squeeze() for name in names[task]]) for task in plans}
    return {task: compare(results[task], answers[task].corr) for task in plans}


def require_exact(suite, found, count):
    misses = {task: score.detail for task, score in found.items() if score.verdict != "exact"}
    print(f"\n{suite}: {len(found) - len(misses)}/{count} exact")
    assert (misses, len(found)) == ({}, count)


@pytest.mark.parametrize(("suite", "count"), [("standard", 70), ("extended", 25)])
def test_every_task_gives_its_golden_answer(suite, count, request):
    if suite == "standard":  # the extended suite has the same kinds, and more, and is rehearsed on two ranks
        request.getfixturevalue("one_rank")
    tasks = json.loads((DATA / "benchmark" / f"{suite}.json").read_bytes())
    plans = {task["id"]: lqcd_master.plan(task["task"], ensemble="Q4x16", settings=SETTINGS) for task in tasks}
    answers = {task["id"]: Answer.from_parts(task) for task in tasks}
    require_exact(suite, scores(plans, answers, "Q4x16"), count)


@pytest.mark.usefixtures("one_rank")
def test_every_method_gives_its_golden_answer():
    jobs = defaultdict(dict)
    for id, task in TASKS.items():
        ensemble = DATA / "benchmark" / "gauge" / f"{task['ensemble']}.yaml"
        jobs[ensemble][id] = lqcd_master.plan(task["task"], ensemble=ensemble, settings=SETTINGS)
    answers = {id: Answer.from_parts(task) for id, task in TASKS.items()}
    found = {}
    for ensemble, plans in jobs.items():
        found |= scores(plans, answers, ensemble)
    require_exact("methods", found, 34)


@pytest.mark.usefixtures("one_rank")
def test_generated_tasks_of_every_family_give_the_references_answer():
    drawn = [id for id, family in generated.listing(14).items() if family != generated.REFUSAL]
    jobs, answers = defaultdict(dict), {}
    for id in drawn:
        task, answers[id] = generated.draw(id, 1, Path("gauge").resolve())
        ensemble = Path(f"{task.ensemble.name}.yaml")
        ensemble.write_text(dump_yaml(task.ensemble))
        plan = lqcd_master.plan(task.text, ensemble=ensemble, settings=SETTINGS)
        jobs[ensemble, repr(plan.quarks)][id] = plan
    found = {}
    for (ensemble, _), plans in jobs.items():
        found |= scores(plans, answers, ensemble)
    require_exact("generated", found, len(drawn))
