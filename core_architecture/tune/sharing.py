"""What does not vary is computed once: the first trial saves its fields, and trials that need the same load them."""

from __future__ import annotations

from contextlib import suppress

from core_architecture.errors import Refusal
from core_architecture.orchestrator.run import Run
from core_architecture.physics.files import files_to_load, traffic_of
from core_architecture.plan.model import Plan
from core_architecture.tune.laboratory import Laboratory
from core_architecture.tune.record import Values


def saving(lab: Laboratory, values: Values) -> Run | None:
    """The first trial's run, if it has anything to share."""
    with suppress(Refusal):  # a source that no file can record
        run = _with(lab, values, "save", _shared(lab, lab.run(values).program.plan))
        return run if run and traffic_of(run.program) else None
    return None


def loading(lab: Laboratory, values: Values) -> Run | None:
    """A later trial's run, if all that it would load is there."""
    fields = _shared(lab, lab.run(values).program.plan)
    for some in (fields, *([field] for field in fields)) if lab.folder.shared.exists() else ():
        with suppress(Refusal):
            if run := _with(lab, values, "load", some):
                job = run.extension.job
                paths = [path for config in run.ensemble.configs for path, _ in files_to_load(run.program, job, config)]
                if paths and all(path.exists() for path in paths):
                    return run
    return None


def _shared(lab: Laboratory, plan: Plan) -> list[str]:
    """Nothing where time is the goal, since only the first trial would pay. The action's own smearing is quicker
    to do again than to read."""
    if lab.is_timed or plan.folders:
        return []
    if lab.campaign.share is not None:
        return list(lab.campaign.share)
    keys = plan.model_dump_json(include={"measurements"}, exclude_none=True)
    return ["gauge_fields"] if 'links":' in keys or '"gauge_fixing":' in keys else []


def _with(lab: Laboratory, values: Values, verb: str, fields: list[str]) -> Run | None:
    if not fields:
        return None
    plan = lab.run(values).program.plan.model_copy(update={verb: dict.fromkeys(fields, str(lab.folder.shared))})
    return lab.compile(plan, values, fresh=False)
