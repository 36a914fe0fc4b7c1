"""The run's spare/ holds a second copy of each small file that could not be made again."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from core_architecture.store.files import is_wrecked, write_atomically

T = TypeVar("T")


def spare_of(path: Path) -> Path:
    return path.parent / "spare" / path.name


def write_twice(path: Path, text: str) -> None:
    spare_of(path).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text)
    write_atomically(spare_of(path), text)


def usable(path: Path) -> Path:
    """For a file that users edit. A mistake in an edit is theirs to see, so the spare replaces only a wreck."""
    return spare_of(path) if is_wrecked(path) and not is_wrecked(spare_of(path)) else path


def read_either(path: Path, read: Callable[[Path], T | None]) -> T | None:
    """For a record of ours. `read` gives None for a file that is missing or damaged."""
    found = read(path)
    return read(spare_of(path)) if found is None else found
