"""Small files that many commands read and write at once."""

import uuid
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """A reader, also on another node, sees the old file or the new one."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        scratch.write_text(text, encoding="utf-8")
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
