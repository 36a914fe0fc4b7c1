"""The compiler's programs have no finding, even by the rules for a model's code, which may start from them."""

import pytest

from core_architecture import codegen, physics
from core_architecture.executor import static
from core_architecture.paths import DATA
from core_architecture.plan.ensemble import read_ensemble
from core_architecture.plan.model import Plan
from tests.executor.scripts import DENSITY, PION, PLAQUETTE
from tests.verify.golden import TASKS, golden_plan

ENSEMBLE = read_ensemble(DATA / "benchmark/gauge/Q4x16.yaml")
FIXED = {"gauge_fixing": {"gauge": "coulomb"}}
OTHER_KINDS = [
    DENSITY,
    DENSITY | FIXED | {"name": "gluon", "propagators": []},
    PION | FIXED,
    PLAQUETTE | {"links": {"kind": "hyp"}},
    {"name": "polyakov", "kind": "polyakov_loop"},
    {"name": "flow", "kind": "flow", "step": 0.02, "steps": 5},
    {"name": "condition", "kind": "gauge_condition", **FIXED},
]


def findings(measurements):
    code = codegen.render_code(physics.compile_plan(Plan(measurements=measurements), ENSEMBLE))
    modules = {name: text for name, text in code.items() if name.endswith(".py")}
    return [str(finding) for name, text in modules.items() for finding in static.check(text, name, name == "main.py")]


@pytest.mark.parametrize("task", TASKS)
def test_a_golden_task(task):
    assert findings(golden_plan(task).measurements) == []


@pytest.mark.parametrize("measurements", [OTHER_KINDS, *([m] for m in OTHER_KINDS)])
def test_the_other_kinds(measurements):
    assert findings(measurements) == []


def test_many_tasks_in_one_program():
    measurements = (golden_plan(task).measurements[0] for task in list(TASKS)[::3])
    assert findings([m.model_copy(update={"name": f"m{n}"}) for n, m in enumerate(measurements)]) == []
