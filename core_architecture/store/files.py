"""Small files that many commands read and write at once."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from core_architecture.errors import Failure, Refusal

VERSION = 1


def write_atomically(path: Path, text: str) -> None:
    """A reader, also on another node, sees the old file or the new one. So does a copy made of hard links."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        scratch.write_text(text, encoding="utf-8")
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"Can't write {path}: {error.strerror}.", "Check its space and quota, then resume.") from None


def read_bytes(path: Path) -> bytes:
    """Empty if there is no such file."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise Failure(f"Can't read {path}: {error.strerror}.", "Check its permissions and its disk.") from None


def is_wrecked(path: Path) -> bool:
    """Whether a text is missing, or as a crash or a full disk leaves it. No editor saves such a file."""
    content = read_bytes(path)
    return not content or bytes(8) in content


def refuse_newer(path: Path, version: object) -> None:
    if str(version).isdecimal() and int(str(version)) > VERSION:
        raise Refusal(f"{path} is from a newer release.", "Use the release that made this run.")


def write_record(path: Path, data: dict[str, Any]) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps({"version": VERSION, **data}, indent=1) + "\n")


def read_record(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    try:
        data = dict(json.loads(read_bytes(path)))
    except (ValueError, TypeError):
        return {}
    refuse_newer(path, data.get("version"))
    return data if data.get("version") == VERSION else {}
