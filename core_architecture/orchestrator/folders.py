"""What is known of the folders of saved fields before a job waits in the queue."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from core_architecture.errors import Refusal
from core_architecture.orchestrator.run import Run
from core_architecture.physics.files import files_to_load, traffic_of
from core_architecture.runtime.gauge.storage import Fault
from core_architecture.runtime.records import record_in, why_missing
from core_architecture.text import size_text


def check_folders(run: Run, configs: Sequence[str], warn: Callable[[str], None]) -> None:
    """Only the job reads a whole file, and so only it finds a flipped bit, or a field of other links."""
    for traffic in traffic_of(run.program):
        if traffic.saves and configs:
            _check_room(Path(traffic.folder), traffic.bytes * len(configs), warn)
    for config in configs if run.program.plan.load else ():
        for path, record in files_to_load(run.program, run.extension.job, config):
            try:
                if not path.exists():
                    mend = "Ask for what was saved, save it first, or leave out that configuration with --configs."
                    raise Refusal(f"The saved field {why_missing(path, record)}", mend)
                if config == configs[0]:
                    record_in(path)
            except (Fault, OSError) as error:
                cause = error.cause if isinstance(error, Fault) else error.strerror
                raise Refusal(f"The saved field {path} can't be read: {cause}.", "Mend it, or save it again.") from None


def _check_room(folder: Path, needed: float, warn: Callable[[str], None]) -> None:
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)):
        raise Refusal(
            f"Nothing can be saved to {folder}: {existing} is no folder that you may write to.", "Name another."
        )
    if needed > (free := shutil.disk_usage(existing).free):
        warn(f"The saved fields take {size_text(needed)}, but the disk of {folder} has {size_text(free)} free.")
