"""The reference's numbers for a request, on a golden task's field or on a tiny random one."""

import numpy as np

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.request.reader import read_request
from core_architecture.runtime.gauge import read_gauge
from core_architecture.verify.field import ROUGH, tiny_fields
from core_architecture.verify.reference import estimate, evaluate
from tests.methods.golden import TASKS, answer_of, ensemble_of

TINY = Ensemble(
    name="tiny", dims=(4, 2, 4, 4), masses={"light": 0.7, "strange": 0.9}, csw=1.1, gauge_file="{cfg}", configs=[ROUGH]
)
FIELDS = tiny_fields(TINY)


def evaluated(text, ensemble, links):
    plan = read_request(text, ensemble)
    plan.check(ensemble)
    return evaluate(plan.measurements[0], ensemble, links, ensemble.configs[0]).squeeze()


def on_tiny(text, field=ROUGH):
    return evaluated(text, TINY, FIELDS[field])


def assert_same(found, expected):
    assert abs(expected).max() > 1e-12
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9 * abs(expected).max())


def assert_golden(id):
    """Each tau costs a solve, so one sum stands for them all, with weights that give them equal shares."""
    ensemble, right = ensemble_of(id), answer_of(id)
    cfg, m = ensemble.configs[0], read_request(TASKS[id]["task"], ensemble).measurements[0]
    weights = {}
    if "tau" in TASKS[id]["axes"]:
        weights["tau"] = np.exp(1j * np.arange(8) ** 2) / abs(right).reshape(-1, 8).min(axis=0)
        right = right @ weights["tau"]
    found = estimate(m, ensemble, read_gauge(ensemble.gauge_path(cfg)).links, cfg, weights)
    np.testing.assert_allclose(found.corr.squeeze(), right, rtol=1e-6)
