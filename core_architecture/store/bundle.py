"""What job/ holds, and what the plan asks of it."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from core_architecture.plan.job import Layout, describe_job
from core_architecture.store.files import read_bytes
from core_architecture.store.folder import RunFolder

Job = dict[str, Any]
_NEEDED = {"digest", "ensemble", "dims", "gauge_file", "measurements", "configs"}


def written_job(run: RunFolder) -> Job | None:
    """job.json, unless it is missing or damaged."""
    try:
        job = dict(json.loads(read_bytes(run.job_file)))
    except (ValueError, TypeError):
        return None
    return job if job.keys() >= _NEEDED else None


def planned_job(run: RunFolder) -> Job:
    """What job.json would say of the plan as it stands, but for the layout."""
    plan = run.plan()
    return describe_job(plan, run.ensemble().with_quarks(plan.quarks), Layout(), run.custom_code())


def manifest(job: Path) -> str:
    """Every file of the bundle, as `sha256sum --check` reads them."""
    names = sorted(str(path.relative_to(job)) for path in job.rglob("*") if path.is_file())
    kept = (name for name in names if not re.search(r"(^|/)(__pycache__|\.)", name))
    return "".join(f"{hashlib.sha256((job / name).read_bytes()).hexdigest()}  {name}\n" for name in kept)


def manifest_digest(listed: str) -> str:
    return hashlib.sha256(listed.encode()).hexdigest()


def bundle_digest(job: Path) -> str:
    return manifest_digest(manifest(job))
