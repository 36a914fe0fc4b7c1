"""What the rehearsal said of each version of the run's code."""

import json
import shutil
from pathlib import Path

from core_architecture.runtime.provenance import code_digest, read_code
from core_architecture.store.files import read_bytes
from core_architecture.store.folder import RunFolder
from core_architecture.store.spares import read_either, write_twice


def read_verdicts(path: Path) -> dict[str, bool] | None:
    try:
        return dict(json.loads(read_bytes(path)))
    except (ValueError, TypeError):
        return None


def verdicts_of(run: RunFolder) -> dict[str, bool]:
    """For each code's digest, whether it passed."""
    return read_either(run.verdicts_file, read_verdicts) or {}


def record_verdict(run: RunFolder, code: str, passed: bool, wrong: bool) -> None:
    """Only `wrong` numbers revoke a pass, so that a rehearsal that runs out of time or memory voids no work."""
    verdicts = verdicts_of(run)
    if wrong or not verdicts.get(code):
        write_twice(run.verdicts_file, json.dumps(verdicts | {code: passed}, indent=1) + "\n")


def job_has_passed(run: RunFolder) -> bool:
    return verdicts_of(run).get(code_digest(read_code(run.job)), False)


def void_rehearsal(run: RunFolder) -> None:
    """An earlier pass must not speak for other code."""
    shutil.rmtree(run.rehearsal, ignore_errors=True)
    for report in (run.rehearsal_record, run.rehearsal_report):
        report.unlink(missing_ok=True)
