"""A run with results may gain configurations, sources, hits, measurements and t_seq, and may lose or change none."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fingerprint import fingerprint
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.model import Plan
from core_architecture.runtime.earlier import EARLIER_LISTS, Lists, lists_text, read_lists
from core_architecture.runtime.positions import positions_on
from core_architecture.runtime.samples import hits_of
from core_architecture.runtime.stamp import read_stamp
from core_architecture.store.bundle import written_job
from core_architecture.store.files import write_atomically
from core_architecture.store.folder import RunFolder
from core_architecture.store.integrity import damaged_results

if TYPE_CHECKING:
    from core_architecture.runtime.results import Results

_MEND = "Choose another --run-dir. To extend this run, ask for all that it holds, unchanged, and for the rest."


def refuse_foreign_files(folder: RunFolder, plan_file: Path | None) -> None:
    if folder.path.exists() and not folder.path.is_dir():
        raise Refusal(f"{folder.path} is a file.", "Give --run-dir a folder.")
    for path in () if folder.has_begun() else (folder.plan_file, folder.summary_file, folder.job):
        if path.exists() and not (plan_file and path.resolve() == plan_file.resolve()):
            raise Refusal(f"{path} is not from a run, and would be overwritten.", "Choose another --run-dir.")


def with_measured_configs(folder: RunFolder, ensemble: Ensemble) -> Ensemble:
    """Also with those of the run's configurations that have a result, which would else drop out of the analysis."""
    measured = folder.result_files(ensemble.name).keys() - set(ensemble.configs)
    if not (measured and folder.exists()):
        return ensemble
    kept = [name for name in folder.ensemble().configs if name in measured]
    return ensemble.model_copy(update={"configs": kept + ensemble.configs})


class Extension:
    """A plan, on an ensemble with the plan's quarks, against what a run holds."""

    def __init__(self, run: RunFolder, plan: Plan, ensemble: Ensemble) -> None:
        self.run, self.plan, self.ensemble = run, plan, ensemble
        self.job = describe_job(plan, ensemble, Layout(), run.custom_code())
        self.entries = self.job["measurements"]

    @classmethod
    def of(cls, run: RunFolder) -> Extension:
        plan = run.plan()
        return cls(run, plan, run.ensemble().with_quarks(plan.quarks))

    def check(self) -> None:
        """The job refuses to overwrite a result too. Here it is known before the run's plan is replaced."""
        self._check_saving()
        for path, results in self._one_of_each_job():
            if conflict := self.conflict(results):
                stray = f"If {path.name} came from another run, move it away."
                raise Refusal(f"{self.run.path} holds results {conflict}.", f"{_MEND} {stray}")

    def _check_saving(self) -> None:
        """Finished work is not done again, so its fields would silently be missing."""
        earlier = (written_job(self.run) or self.job).get("folders", {})
        new = [folder for key, folder in (self.plan.save or {}).items() if earlier.get(key) != folder]
        if new and any(path.suffix in (".h5", ".npz") for path in self.run.results.rglob("*")):
            cause = f"{self.run.path} holds finished work, whose fields would not be saved to {new[0]}."
            raise Refusal(cause, "Choose another --run-dir.")

    def conflict(self, results: Results) -> str | None:
        if results.attrs["ensemble"] != self.ensemble.name:
            return f"on the ensemble {results.attrs['ensemble']}, not {self.ensemble.name}"
        for name, stored in results.measurements.items():
            if name not in self.entries:
                return f"of `{name}`, which this plan lacks"
            entry, t_seq = self.entries[name], stored.axes.get("t_seq", [])
            if stored.attrs["fingerprint"] == entry.get("replaces"):
                continue
            if stored.attrs["fingerprint"] not in (entry["fingerprint"], self.fingerprint_with(name, t_seq)):
                what = "code in custom.py" if self.plan[name].own_code else "operators"
                return f"of `{name}` with other {what}, kinematics, masses, action or tolerance"
            if dropped := [t for t in t_seq if t not in entry["axes"]["t_seq"]]:
                return f"of `{name}` at t_seq {dropped[0]}, which this plan lacks"
            sources = positions_on(entry, results.attrs["config"], self.ensemble.dims)
            for site in map(tuple, stored.attrs["source_positions"].tolist()):
                if site not in sources:
                    return f"of `{name}` from a source at {site}, which this plan lacks"
            if "samples" in stored.attrs and (hits := stored.attrs["samples"][:, 1].max() + 1) > len(hits_of(entry)):
                return f"of `{name}` with {hits} hits, which is more than this plan has"
        return None

    def fingerprint_with(self, name: str, t_seq: list[int]) -> str | None:
        """Of the measurement with this list in place of its own. None unless it keeps each t_seq's numbers apart."""
        entry = self.entries[name]
        if not t_seq or "t_seq" not in entry["axes"] or "t_seq" in entry["reduce"]:
            return None
        return fingerprint(self.plan[name].model_copy(update={"t_seq": t_seq}), self.ensemble)

    def record_earlier_lists(self) -> None:
        """Tells the job which results and pieces hold some of its t_seq. It must come before job.json is replaced.

        A fingerprint holds the whole list, and the job can't compute one.
        """
        if not (self.run.results.exists() and any("t_seq" in entry["axes"] for entry in self.entries.values())):
            return
        recorded, lists = read_lists(self.run.results), Lists()
        for found, t_seq in self._lists_in_use(recorded):
            for name, entry in self.entries.items():
                if found != entry["fingerprint"] and found == self.fingerprint_with(name, t_seq):
                    lists.setdefault(entry["fingerprint"], {})[found] = t_seq
        if recorded | lists != recorded:
            write_atomically(self.run.results / EARLIER_LISTS, lists_text(recorded | lists))

    def _lists_in_use(self, recorded: Lists) -> Iterator[tuple[str, list[int]]]:
        """Fingerprints, each with its t_seq. Pieces state neither, but were made for a job that did."""
        for earlier in recorded.values():
            yield from earlier.items()
        for entry in (written_job(self.run) or {}).get("measurements", {}).values():
            yield entry["fingerprint"], entry["axes"].get("t_seq", [])
        for _, results in self._one_of_each_job():
            for stored in results.measurements.values():
                yield stored.attrs["fingerprint"], stored.axes.get("t_seq", [])

    def _one_of_each_job(self) -> Iterator[tuple[Path, Results]]:
        """Sound files with the same digest in their stamps hold the same measurements."""
        paths = sorted(self.run.results.glob("*.h5"))
        if not paths:
            return
        from core_architecture.runtime.results import BrokenResultFile, ResultFileError, read_results

        damaged, seen = damaged_results(self.run, paths, thorough=False), set()
        for path in (path for path in paths if path not in damaged):
            try:
                like = path.name.split(".")[0], read_stamp(path).get("digest", path.name)
                if like not in seen:
                    yield path, read_results(path)
                    seen.add(like)
            except (FileNotFoundError, BrokenResultFile):
                continue
            except ResultFileError as error:
                raise Refusal(str(error)) from None
