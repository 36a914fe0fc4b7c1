"""What does not vary is computed once: the first trial saves its fields, and trials that need the same load them."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from core_architecture.errors import Refusal
from core_architecture.orchestrator.run import Run
from core_architecture.physics.files import files_to_load
from core_architecture.plan.model import Plan
from core_architecture.tune.interpolators import Interpolator
from core_architecture.tune.laboratory import Laboratory
from core_architecture.tune.record import Values


def saving(lab: Laboratory, values: Values) -> Run | None:
    """The first trial's run, if it makes fields that a trial at other values could load."""
    ranged = {name: v for name, v in lab.space.free.items() if not isinstance(v, Interpolator)}
    other = lab.space.at({name: 0.75 if v.place(values[name]) < 0.5 else 0.25 for name, v in ranged.items()})
    common = []
    for field in _shared(lab, lab.run(values).program.plan):
        with suppress(Refusal):  # a source that no file can record
            own, needed = (_files(_with(lab, one, "load", [field]), 1) for one in (values, other))
            common += [field] if needed and needed <= own else []
    return _with(lab, values, "save", common) if common else None


def loading(lab: Laboratory, values: Values) -> Run | None:
    """A later trial's run, if all that it would load is there."""
    fields = _shared(lab, lab.run(values).program.plan)
    for some in (fields, *([field] for field in fields)) if fields and lab.folder.shared.exists() else ():
        with suppress(Refusal):
            paths = _files(run := _with(lab, values, "load", some))
            if paths and all(path.exists() for path in paths):
                return run
    return None


def _files(run: Run, most_configs: int | None = None) -> set[Path]:
    job, configs = run.extension.job, run.ensemble.configs[:most_configs]
    return {path for config in configs for path, _ in files_to_load(run.program, job, config)}


def _shared(lab: Laboratory, plan: Plan) -> list[str]:
    """Nothing where time is the goal, since only the first trial would pay. The action's own smearing is quicker
    to do again than to read."""
    if lab.is_timed or plan.folders:
        return []
    if lab.campaign.share is not None:
        return list(lab.campaign.share)
    keys = plan.model_dump_json(include={"measurements"}, exclude_none=True)
    return ["gauge_fields"] if 'links":' in keys or '"gauge_fixing":' in keys else []


def _with(lab: Laboratory, values: Values, verb: str, fields: list[str]) -> Run:
    plan = lab.run(values).program.plan.model_copy(update={verb: dict.fromkeys(fields, str(lab.folder.shared))})
    return lab.compile(plan, values, fresh=False)
