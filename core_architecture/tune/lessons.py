"""What the analyst has said of trials, with their lineage. Later campaigns on the same question read it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core_architecture.paths import user_config_dir
from core_architecture.store.files import read_record, write_record

MAX_SHOWN = 12


@dataclass(frozen=True)
class Lessons:
    topic: str
    """Equal for campaigns that vary the same things towards the same goal."""
    campaign: Path

    @property
    def _folder(self) -> Path:
        return user_config_dir() / "lessons" / _digest(self.topic)

    @property
    def _prefix(self) -> str:
        return _digest(str(self.campaign.resolve()))

    def keep(self, number: str, **lesson: Any) -> None:
        """A file for each, so that campaigns may run side by side."""
        write_record(self._folder / f"{self._prefix}.{number}.json", {"topic": self.topic, **lesson})

    def of_other_campaigns(self) -> list[dict[str, Any]]:
        paths = [path for path in self._folder.glob("*.json") if not path.name.startswith(self._prefix)]
        latest = sorted(paths, key=lambda path: path.stat().st_mtime)[-MAX_SHOWN:]
        return [
            lesson for lesson in map(read_record, latest) if {"about", "lineage", "result", "lesson"} <= set(lesson)
        ]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
