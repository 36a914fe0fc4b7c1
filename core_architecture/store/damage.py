"""What is damaged in a run's bookkeeping and its job, and the mending of that and of its result files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from core_architecture.store import ledger
from core_architecture.store.authorship import read_authorship, read_origins, update_authorship
from core_architecture.store.bundle import written_job
from core_architecture.store.drafts import move_to_drafts
from core_architecture.store.files import is_wrecked, write_atomically, writing
from core_architecture.store.folder import RunFolder
from core_architecture.store.integrity import damaged_results
from core_architecture.store.progress import read_steps, steps_of
from core_architecture.store.spares import spare_of, usable
from core_architecture.store.verdicts import read_verdicts
from core_architecture.text import listing


class Damage(NamedTuple):
    path: Path
    mend: Callable[[], object]

    def text(self) -> str:
        return f"{self.path} is {'damaged' if self.path.exists() else 'lost'}"


def damage_in(run: RunFolder) -> Iterator[Damage]:
    """Reading copes with each of these: it takes the spare, or does without."""
    for path in (run.state_file, run.plan_file):
        if usable(path) != path:
            yield Damage(path, partial(_restore, run, path))
    records = {run.progress_file: read_steps, run.verdicts_file: read_verdicts, run.authorship_file: read_origins}
    for path, read in records.items():
        if read(path) is not None:
            continue
        if read(spare_of(path)) is not None:
            yield Damage(path, partial(_restore, run, path))
        elif path == run.authorship_file and steps_of(run).job_written:
            yield Damage(path, partial(update_authorship, run))
        elif path.exists():
            yield Damage(path, partial(_discard, run, path))
    if not written_job(run) and (run.job_file.exists() or (run.job.exists() and steps_of(run).job_written)):
        yield Damage(run.job_file, partial(_discard, run, run.job_file))
    for path in (run.job / name for name in read_authorship(run).files):
        if is_wrecked(path):
            yield Damage(path, partial(_discard, run, path))
    for path in ledger.damaged_files(run):
        yield Damage(path, partial(ledger.give_up, path))


def mend_records(run: RunFolder) -> list[str]:
    """Returns what it did. What it takes away is due again, so the run then goes on as after an interruption."""
    said = []
    with writing(run.path):
        for damage in damage_in(run):
            said.append(f"{damage.text()}, and is being mended.")
            damage.mend()
    return said


def set_results_aside(run: RunFolder) -> list[str]:
    """The job does so too, but not a job of the first release, which knows no checksums."""
    if not run.exists():
        return []
    ensemble = run.ensemble()
    files = run.result_files(ensemble.name)
    listed = [files[config] for config in ensemble.configs if config in files]
    damaged = damaged_results(run, listed, thorough=True)
    if not damaged:
        return []
    from core_architecture.runtime.damage import set_aside

    with writing(run.results):
        places = list(map(set_aside, damaged))
    names = listing([f"{path.name} ({why})" for path, why in damaged.items()])
    return [f"Damaged, and now in {places[0].parent}: {names}."]


def _discard(run: RunFolder, path: Path) -> None:
    if path.exists():
        move_to_drafts(run, path)


def _restore(run: RunFolder, path: Path) -> None:
    _discard(run, path)
    write_atomically(path, spare_of(path).read_text(encoding="utf-8"))
