"""A run's drafts/, where a file goes that a person or a model wrote and that must make way."""

import itertools
from pathlib import Path

from core_architecture.store.folder import RunFolder


def drafts_of(run: RunFolder) -> Path:
    return run.path / "drafts"


def move_to_drafts(run: RunFolder, path: Path) -> Path:
    like = drafts_of(run) / path.relative_to(run.job if path.is_relative_to(run.job) else run.path)
    like.parent.mkdir(parents=True, exist_ok=True)
    paths = (like.with_suffix(f".{n}{like.suffix}") for n in itertools.count(1))
    return path.rename(next(free for free in paths if not free.exists()))
