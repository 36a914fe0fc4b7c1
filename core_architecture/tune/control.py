"""Who drives a campaign, and `status` and `cancel` on it. One command drives it at a time, by the runs' own ledger."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from core_architecture.cluster import jobs
from core_architecture.cluster.status import status
from core_architecture.errors import Failure, Refusal
from core_architecture.store import RunFolder, ledger
from core_architecture.tune.record import CampaignFolder, Trial


class Cancelled(Exception):
    """Its trials stay as they are, for `resume`."""


@contextmanager
def driving(folder: CampaignFolder) -> Iterator[ledger.Entry]:
    run = RunFolder(folder.path)
    earlier = ledger.entries(run)
    is_free = not any(entry.attended for entry in earlier)
    entry = ledger.claim(run, earlier[-1] if earlier else None, "tune", {"tasks": "tune\n"}) if is_free else None
    if entry is None:
        raise Refusal("This campaign is already under way.", "Follow it with `status`, or `cancel` it.")
    try:
        with entry.attending():
            yield entry
    except Cancelled:
        raise Failure("The campaign was cancelled.", "Finished trials are kept, and `resume` goes on.") from None
    finally:
        entry.end()


def drivers(folder: CampaignFolder) -> list[ledger.Entry]:
    return [entry for entry in ledger.entries(RunFolder(folder.path)) if entry.attended]


def progress_of(folder: CampaignFolder, trial: Trial) -> str:
    run = folder.run(trial)
    return status(run).summary() if run.exists() else "not yet written"


def cancel(folder: CampaignFolder) -> list[str]:
    """Stops the loop and its trials' jobs. The loop may be just about to submit one, so this waits for it to end."""
    stopped = []
    for driver in drivers(folder):
        driver.mark("cancelled")
        stopped.append(f"the loop on {driver.record['host']}")
    deadline = time.monotonic() + jobs.CANCEL_SECONDS
    while True:
        is_last = not drivers(folder) or time.monotonic() > deadline
        for run in filter(RunFolder.exists, map(folder.run, folder.read().pending)):
            stopped += jobs.cancel(run)
        if is_last:
            return list(dict.fromkeys(stopped))
        time.sleep(0.5)
