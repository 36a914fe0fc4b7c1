"""The one checkpoint, before the first trial: the space, the goal and the most that the campaign can cost."""

from __future__ import annotations

from core_architecture.cluster.consent import check_cap
from core_architecture.cluster.local import estimate_minutes
from core_architecture.errors import Refusal
from core_architecture.orchestrator.run import Run
from core_architecture.orchestrator.session import Session
from core_architecture.orchestrator.user import Checkpoint, Declined
from core_architecture.physics.files import traffic_of
from core_architecture.plan.request import write_request
from core_architecture.text import counted
from core_architecture.tune import sharing
from core_architecture.tune.laboratory import Laboratory, most_gpu_hours, most_hours
from core_architecture.tune.match import Match
from core_architecture.tune.outcome import most_fresh_runs


def approve(lab: Laboratory, session: Session, uses_model: bool, spent: float) -> float:
    """Returns the GPU hours that the campaign may take in all, of which `spent` are gone."""
    if lab.is_match:
        Match(lab.space, lab.goals).check(lab.campaign.budget.trials)
    examples, budget, user = lab.examine(), lab.campaign.budget, session.user
    first, dearest = lab.run(examples[0]), max(map(lab.run, examples), key=most_hours)
    again = most_fresh_runs(lab)
    each = max(most_gpu_hours(lab.run(values)) for values in examples)
    reserve = again * max(each, most_gpu_hours(lab.run(examples[0], fresh=True))) if again else 0.0
    least = reserve + each * (2 ** len(lab.goals) if lab.is_match else 1)
    if budget.gpu_hours and least > budget.gpu_hours:
        raise Refusal(
            f"One trial could cost {each:,.1f} GPU hours, and a result {least:,.1f}, which is over the budget.",
            "Raise budget.gpu_hours, or shorten cluster.time.",
        )
    hours = min(budget.trials * each + reserve + spent, budget.gpu_hours or float("inf"))

    lines = [f"Ensemble: {first.scope}, on the cluster {first.cluster.name}, {lab.at_once} at once."]
    lines += [f"Vary {name}: {variable}" for name, variable in lab.space.variables.items()]
    lines += [f"Goal: {', and '.join(map(str, lab.goals))}", "A trial, for example:"]
    lines += [f"  {line}" for line in write_request(first.program.plan).splitlines()]
    lines += [f"Model: {session.client.describe('researcher')}."] if uses_model else []
    if saver := sharing.saving(lab, examples[0]):
        sizes = [traffic.text(len(saver.ensemble.configs)) for traffic in traffic_of(saver.program)]
        lines += [f"Disk space, until the campaign ends: {size}." for size in sizes]
    runs = counted(budget.trials, "trial") + (f", and {counted(again, 'run')} on fresh data" if again else "")
    lines.append(f"At most {runs}: {_cost(dearest, budget.trials + again, hours)}")
    for warning in first.program.warnings:
        user.warn(warning)

    if user.attended:
        if user.decide(Checkpoint("\n".join([*lines, "", "Start?"]), ("accept", "quit"))).action != "accept":
            raise Declined
        return hours
    user.tell("\n".join(lines))
    check_cap(hours, session.workflow.max_gpu_hours)
    return hours


def _cost(run: Run, count: int, gpu_hours: float) -> str:
    cluster = run.cluster
    if cluster.scheduler == "slurm":
        most = (
            f"{gpu_hours:,.1f} GPU hours"
            if cluster.gpus
            else f"{count * most_hours(run) * cluster.cores:,.1f} core hours"
        )
        return f"{most}, if every job runs to its time limit."
    if cluster.gpus:
        return "on this machine's GPUs, with no time limit."
    return f"about {count * estimate_minutes(run.program, cluster, len(run.ensemble.configs)):,.1f} minutes here."
