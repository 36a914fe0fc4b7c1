"""A run's way through Slurm: checkpoint, test job, checkpoint, production. It starts wherever the run stands."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from core_architecture.cluster import jobs
from core_architecture.cluster.consent import Offer, Stage, approve, check_cap
from core_architecture.cluster.offers import offer
from core_architecture.cluster.presets import Cluster
from core_architecture.cluster.status import Status, status
from core_architecture.cluster.trial import verdict
from core_architecture.store import RunFolder
from core_architecture.store.done import standing

if TYPE_CHECKING:
    from core_architecture.physics import Program


def send(
    run: RunFolder,
    program: Program,
    cluster: Cluster,
    *,
    ask: Callable[[list[Offer]], bool] | None,
    max_gpu_hours: float,
    behind_test: bool,
    wait: bool,
    say: Callable[[str], None],
    on_status: Callable[[Status], None],
) -> Status | None:
    """None if a checkpoint was declined. With no one to `ask`, it approves up to `max_gpu_hours` in all.

    `behind_test` makes one checkpoint of the two, and queues production without waiting for the test job.
    """
    accepted: list[Offer] = []

    def submit(*stages: Stage) -> bool:
        offers = list(filter(None, (offer(run, program, cluster, stage) for stage in stages)))
        new = [each for each in offers if not each.approved]
        for each in offers:
            if not (ask and each in new):
                say(f"{each.text()}\nScript: {each.script}")
        if ask is None:
            accepted.extend(new)
            check_cap(sum(each.gpu_hours for each in accepted), max_gpu_hours)
        elif new and not ask(new):
            return False
        for each in new:
            approve(each, "at the checkpoint" if ask else "by --non-interactive")
        for each in offers:
            say(_submitted(each, jobs.submit(run, cluster, each)))
        return True

    before = standing(run)
    if before.configs and not before.todo:
        return status(run)
    if behind_test:
        if not submit("test", "production"):
            return None
    else:
        if not submit("test"):
            return None
        if jobs.wait(run, on_status, test_only=True).test:
            say(verdict(run))
        if not submit("production"):
            return None
    if wait:
        final = jobs.wait(run, on_status)
        if final.test and final.test.state == "failed" and not final.complete:
            verdict(run)
        final.require_complete()
        return final
    now = status(run)
    if now.test and now.test.state in ("queued", "running"):
        say("Production is queued behind the test job, and starts only if that passes.")
    say("The jobs go on without this command. Follow them with `status`. When they are done, `analyze` makes the fits.")
    return now


def _submitted(offer: Offer, job_ids: list[str]) -> str:
    what = "the test job" if offer.stage == "test" else "production"
    if not job_ids:
        return f"Another command has just submitted {what}."
    return f"Submitted {what}: job{'s' if len(job_ids) > 1 else ''} {', '.join(job_ids)}."
