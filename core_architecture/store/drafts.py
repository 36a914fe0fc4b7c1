"""A run's drafts/, where a file goes that must make way, and that may hold a person's or a model's work."""

import itertools
from pathlib import Path

from core_architecture.store.folder import RunFolder


def move_to_drafts(run: RunFolder, path: Path) -> Path:
    home = next(home for home in (run.job, run.path, run.submissions.parent) if path.is_relative_to(home))
    like = run.drafts / path.relative_to(home)
    like.parent.mkdir(parents=True, exist_ok=True)
    paths = (like.with_suffix(f".{n}{like.suffix}") for n in itertools.count(1))
    return path.rename(next(free for free in paths if not free.exists()))
