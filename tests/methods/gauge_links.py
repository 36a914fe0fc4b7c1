"""The reference's result for a golden task, on its ensemble's first configuration."""

from core_architecture.plan.request.reader import read_request
from core_architecture.runtime.gauge import read_gauge
from core_architecture.verify.reference import evaluate
from tests.methods.golden import TASKS, ensemble_of


def golden_result(id):
    ensemble = ensemble_of(id)
    plan, cfg = read_request(TASKS[id]["task"], ensemble), ensemble.configs[0]
    plan.check(ensemble)
    return evaluate(plan.measurements[0], ensemble, read_gauge(ensemble.gauge_path(cfg)).links, cfg).squeeze()
