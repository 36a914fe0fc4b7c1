"""Every run ends with its analysis, so no plan may break it."""

import numpy as np
import pytest

from benchmark.analysis import noise, write_run
from core_architecture.analysis import load
from core_architecture.paths import DATA
from core_architecture.plan.ensemble import read_ensemble
from tests.analysis.made import analysed
from tests.verify.golden import EXTENDED, TASKS, answer, golden_plan

ENSEMBLE = read_ensemble(DATA / "benchmark" / "gauge" / "Q4x16.yaml")
# Neighbours in the standard suite differ in flavours or sizes, which the analysis treats alike.
STANDARD = [task for task in TASKS if task not in EXTENDED]
CHOSEN = [*STANDARD[::4], "loop-scan", *EXTENDED]


@pytest.mark.slow
@pytest.mark.parametrize("size", [1, 16])
@pytest.mark.parametrize("task", CHOSEN)
def test_each_kind_of_benchmark_task_gets_numbers_or_a_statement(tmp_path, request, task, size):
    if CHOSEN.index(task) % 3:  # neighbouring tasks give plots of one kind
        request.getfixturevalue("undrawn")
    plan, corr = golden_plan(task), np.atleast_1d(answer(task))
    name = plan.measurements[0].name
    values = corr * (1 + 0.05 * noise(np.random.default_rng(0), (size, *corr.shape)))
    write_run(tmp_path, plan, ENSEMBLE.model_copy(update={"configs": list(map(str, range(size)))}), {name: values})
    found = analysed(tmp_path)["measurements"][name]
    assert found["results"] or found["notes"]
    assert size > 1 or not any("fit" in entry for entry in found["results"])
    assert load(tmp_path)[name].values.ravel() == pytest.approx(values.ravel())
