"""A program that was edited, or that a model wrote, beside the compiler's."""

import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.job import Layout
from core_architecture.plan.model import Plan
from core_architecture.runtime.agreement import agreement
from core_architecture.runtime.gauge import write_ildg
from core_architecture.runtime.provenance import read_code
from core_architecture.store import RunFolder, write_atomically
from core_architecture.verify.field import ROUGH, tiny_fields
from core_architecture.verify.process import SECONDS, Wrap, start, tiny_job
from core_architecture.verify.report import Outcome


def compare_programs(
    run: RunFolder, compiled: Path, plan: Plan, ensemble: Ensemble, layout: Layout, wrap: Wrap | None
) -> Outcome:
    """Runs job/ and the bundle in `compiled` on this tiny plan, side by side."""
    job, links = tiny_job(plan, ensemble, layout, run.custom_code(), [], [ROUGH]), tiny_fields(ensemble)[ROUGH]
    lattice = f"a {' x '.join(map(str, ensemble.dims))} lattice"
    with ExitStack() as running:
        processes = {}
        for name, bundle in (("The program", run.job), ("The compiler's program", compiled)):
            folder = Path(tempfile.mkdtemp(dir=compiled.parent))
            write_ildg(folder / f"{ROUGH}.lime", links)
            processes[name] = running.enter_context(start(bundle, job, folder, [], wrap))
        for name, process in processes.items():
            if trouble := process.trouble(SECONDS):
                return Outcome("failed", f"{name} did not finish on {lattice}.", [trouble])
    deviation, problems = agreement(job, *(process.results for process in processes.values()))
    if problems:
        detail = f"On {lattice}, with longer lists, the numbers are not the compiler's."
        return Outcome("failed", detail, problems, wrong=True)
    return Outcome("passed", f"On {lattice}, with longer lists, the numbers agree to {max(deviation, 1e-16):.0e}.")


def keep_compiled(run: RunFolder, code: dict[str, str]) -> None:
    """For the comparison on the first real source. A queued job may be reading it, so files are replaced singly."""
    if code.keys() != read_code(run.compiled).keys():
        shutil.rmtree(run.compiled, ignore_errors=True)
    for name, text in code.items():
        (run.compiled / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(run.compiled / name, text)
