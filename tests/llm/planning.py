"""Short ways to write a model's plans and critiques, and a planner's context on the golden ensemble."""

from core_architecture.paths import DATA
from core_architecture.plan.ensemble import read_ensemble
from core_architecture.plan.model import Plan
from core_architecture.plan.request import write_request
from core_architecture.planner import Context
from tests.llm.server import say

GOLDEN = read_ensemble(DATA / "benchmark/gauge/Q4x16.yaml")
LARGE = GOLDEN.model_copy(update={"name": "Large", "dims": (24, 24, 24, 72), "spacing_fm": 0.1})
APPROVED = say({"problems": []})


def two_point(operator, **fields):
    ends = {"source": {"operators": [operator]}, "sink": {"operators": [operator]}}
    return {"name": "hadron", "kind": "two_point", **ends, **fields}


def planned(*measurements, **fields):
    """The read-back of such a plan, as a model's answer."""
    return say(write_request(Plan(measurements=measurements, **fields)))


def objection(*problems):
    return say({"problems": problems})


def context(client, planner="llm", answers=None, told=None):
    """The user gives `answers` in turn, or is away. What they are shown or asked goes into `told`."""
    told = [] if told is None else told

    def ask(question):
        told.append(question)
        return answers.pop(0)

    ensembles = {None: GOLDEN, "Large": LARGE}
    return Context(client, ensembles.__getitem__, ["Large"], planner, None if answers is None else ask, told.append)


def operator_of(plan):
    return plan.measurements[0].sink.operators[0]
