"""The folders that a plan saves fields to, and loads them from. They change no number, so no fingerprint holds them."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

Saved = Literal["propagators", "light", "strange", "charm", "bottom", "gauge_fields"]
"""A flavour stands for its propagators, and rules over `propagators`."""
GAUGE_FIELDS: Saved = "gauge_fields"
MAX_PATH = 3000  # bytes, which leaves room for a file's name


def _absolute(folder: str) -> str:
    """A job starts elsewhere, and no shell reads its paths."""
    if not (folder.strip() and folder.isprintable() and len(folder.encode()) <= MAX_PATH):
        raise ValueError(f"a folder's name is printable text of 1 to {MAX_PATH:,} bytes")
    if os.path.expanduser(folder).startswith("~") or set(folder) & set("${}"):
        raise ValueError("write the folder out, with no $VARIABLE, {cfg} or unknown ~user")
    return _from_here(folder)


def _from_here(folder: str) -> str:
    return str(Path(os.path.expanduser(folder)).absolute())


def spelling_in(text: str, folder: str) -> str | None:
    """How a text names the folder, in quotes or as a word with a slash, if it does."""
    quoted = re.findall("[\"'`\u201c]([^\"'`\u201d\n]+)", text)
    paths = [word.strip("\"'`(),;:").removesuffix(".") for word in text.split() if "/" in word]
    return next((name for name in quoted + paths if name.isprintable() and _from_here(name) == folder), None)


def _in_lower_case(folders: Any) -> Any:
    if not isinstance(folders, dict):
        return folders
    lower = {str(key).lower(): folder for key, folder in folders.items()}
    if len(lower) != len(folders):
        raise ValueError("a key stands twice")
    return lower


Folder = Annotated[str, AfterValidator(_absolute)]
Folders = Annotated[dict[Saved, Folder], BeforeValidator(_in_lower_case)]


def in_words(saved: str) -> str:
    return saved.replace("_", " ") if saved in ("propagators", GAUGE_FIELDS) else f"{saved} propagators"
