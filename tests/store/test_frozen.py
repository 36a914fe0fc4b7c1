"""No stored digest changes when a model gains a key."""

from pathlib import Path

import pytest
from pydantic import create_model

from core_architecture.cluster.presets import Cluster
from core_architecture.plan.documents import validate
from core_architecture.store import RunFolder
from core_architecture.store.frozen import frozen
from core_architecture.store.progress import Progress, steps_of


def with_new_key(model, value=None):
    later = create_model("Later", __base__=type(model), novelty=(int, 7))
    return later.model_construct(**dict(model), **({} if value is None else {"novelty": value}))


@pytest.mark.parametrize("name", ["finished", "partial", "custom", "slurm"])
def test_the_released_progress_still_holds(released, name):
    run = released(name)
    stored, cluster = steps_of(run), validate(Cluster, run.state().cluster, "")
    settings = run.plan(), run.ensemble(), cluster, cluster.scheduler == "slurm"
    where_it_was_made = Progress(RunFolder(Path("/scratch/lattice", name)), *settings)
    assert where_it_was_made.digest("plan_accepted") == stored.plan_accepted
    assert where_it_was_made.digest("job_written") == stored.job_written
    assert Progress(run, *settings).is_due("job_checked") == (name == "slurm")  # its scripts name the old place


def test_a_later_key_counts_only_when_it_is_set(released):
    run = released("finished")
    plan, ensemble = run.plan(), run.ensemble()
    pion = plan.measurements[0]
    for model in (plan, ensemble, Cluster(), pion, pion.source, pion.source.positions, ensemble.link_smearing):
        assert frozen(with_new_key(model)) == frozen(with_new_key(model, 7)) == frozen(model)
        assert frozen(with_new_key(model, 8)) == frozen(model) | {"novelty": 8}


def test_that_holds_within_lists_and_mappings():
    quark = create_model(
        "Quark", **dict.fromkeys(("mass", "kappa", "csw", "tolerance", "tuned"), (int, 0)), twist=(int, 0)
    )
    holder = create_model("Holder", quarks=(dict[str, list[quark]], ...))
    first = {"mass": 0, "kappa": 0, "csw": 0, "tolerance": 0, "tuned": 0}
    assert frozen(holder(quarks={"u": [{}, {"twist": 1}]})) == {"quarks": {"u": [first, first | {"twist": 1}]}}
