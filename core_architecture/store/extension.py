"""A run that has results may gain configurations, sources and measurements, and may lose or change none."""

import json
from collections.abc import Iterator
from pathlib import Path

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.model import Plan
from core_architecture.runtime.positions import positions_on
from core_architecture.runtime.stamp import STAMP_BYTES
from core_architecture.store.folder import RunFolder

_MEND = "Choose another --run-dir. To extend this run, ask for all that it holds, unchanged, and for the rest."


def refuse_foreign_files(folder: RunFolder, plan_file: Path | None) -> None:
    if folder.path.exists() and not folder.path.is_dir():
        raise Refusal(f"{folder.path} is a file.", "Give --run-dir a folder.")
    for path in () if folder.exists() else (folder.plan_file, folder.summary_file, folder.job):
        if path.exists() and not (plan_file and path.resolve() == plan_file.resolve()):
            raise Refusal(f"{path} is not from a run, and would be overwritten.", "Choose another --run-dir.")


def with_measured_configs(folder: RunFolder, ensemble: Ensemble) -> Ensemble:
    """Also with those of the run's configurations that have a result, which would else drop out of the analysis."""
    files = {path.name for path in folder.results.glob("*.h5")}
    if not (files and folder.exists()):
        return ensemble
    asked = set(ensemble.configs)
    kept = [name for name in folder.ensemble().configs if name not in asked and f"{ensemble.name}.{name}.h5" in files]
    return ensemble.model_copy(update={"configs": kept + ensemble.configs})


def check_extension(folder: RunFolder, plan: Plan, ensemble: Ensemble) -> None:
    """The job refuses to overwrite a result too. Here it is known before the run's plan is replaced."""
    files = list(_one_of_each_job(folder))
    if not files:
        return
    from core_architecture.runtime.results import BrokenResultFile, ResultFileError, read_results

    wanted = describe_job(plan, ensemble, Layout(), folder.custom_code())["measurements"]
    for path in files:
        try:
            results = read_results(path)
        except BrokenResultFile:
            continue
        except ResultFileError as error:
            raise Refusal(str(error)) from None
        holds = f"{folder.path} holds results"
        if results.attrs["ensemble"] != ensemble.name:
            raise Refusal(f"{holds} on the ensemble {results.attrs['ensemble']}, not {ensemble.name}.", _MEND)
        for name, stored in results.measurements.items():
            if name not in wanted:
                raise Refusal(f"{holds} of `{name}`, which this plan lacks.", _MEND)
            if stored.attrs["fingerprint"] != wanted[name]["fingerprint"]:
                what = "code in custom.py" if plan[name].own_code else "operators"
                raise Refusal(f"{holds} of `{name}` with other {what}, kinematics, masses, action or tolerance.", _MEND)
            sources = positions_on(wanted[name], results.attrs["config"], ensemble.dims)
            for site in map(tuple, stored.attrs["source_positions"].tolist()):
                if site not in sources:
                    raise Refusal(f"{holds} of `{name}` from a source at {site}, which this plan lacks.", _MEND)


def _one_of_each_job(folder: RunFolder) -> Iterator[Path]:
    """Whole files with the same digest in their stamps hold the same measurements."""
    seen = set()
    for path in folder.results.glob("*.h5"):
        try:
            with path.open("rb") as file:
                stamp = json.loads(file.read(STAMP_BYTES))
            key = path.name.split(".")[0], stamp["digest"], stamp["bytes"] == path.stat().st_size
        except (OSError, ValueError, KeyError, TypeError):
            key = path.name, "", False
        if key not in seen:
            seen.add(key)
            yield path
