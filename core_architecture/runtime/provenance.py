"""What made a result: the seal on job.json's numbers, and the code's digest with the rehearsal's verdict on it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

VERDICTS = "verdicts.json"  # beside job/, so that it outlasts any bundle
_EDITED = "edited "
# They change no number beyond rounding. The gauge files are known by their checksums.
_FREE = {"generator", "configs", "gauge_file", "grid", "mrhs", "contractions", "max_iterations"}


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def sealed(job: dict[str, Any], custom_code: str) -> dict[str, Any]:
    """The fingerprints stand for the job's numbers and for custom.py, so none of them may change alone."""
    job = job | {"custom_code": text_digest(custom_code)}
    content = {key: job[key] for key in sorted(job.keys() - _FREE - {"compiled_code", "seal"})}
    content["quarks"] = {name: quark | {"multigrid": None} for name, quark in job["quarks"].items()}
    return job | {"seal": text_digest(json.dumps(content))}


def read_code(folder: Path, patterns: tuple[str, ...] = ("*.py", "kernels.*", "runtime/**/*.py")) -> dict[str, str]:
    """The files of a bundle that can take part in a measurement."""
    paths = {path.relative_to(folder).as_posix(): path for pattern in patterns for path in folder.glob(pattern)}
    return {
        name: path.read_text("utf-8-sig", "replace")
        for name, path in sorted(paths.items())
        if name != "timing.py" and path.suffix in (".py", ".cu", ".json") and "/." not in f"/{name}"
    }


def code_digest(files: Mapping[str, str]) -> str:
    return text_digest(json.dumps(sorted(files.items())))


def code_label(files: Mapping[str, str], job: dict[str, Any]) -> str:
    """What is stored with each source's numbers."""
    digest = code_digest(files)
    return digest if digest == job.get("compiled_code") else _EDITED + digest


def read_verdicts(run: Path) -> dict[str, bool]:
    """For each code's digest, whether it passed the rehearsal."""
    path = run / VERDICTS
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else {}


def read_compared(folder: Path) -> set[str]:
    """The measurements that a bundle's rehearsal found right. Not so a custom step, or one too faint to judge."""
    try:
        expected = json.loads((folder / "rehearsal" / "expected.json").read_text(encoding="utf-8"))
        return set(expected["measurements"]) - set(expected["unverified"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def joint_label(labels: Iterable[str]) -> str:
    """Of a source whose t_seq were measured by several versions of the code."""
    return ", ".join(sorted({one for label in labels for one in labels_in(label)}))


def labels_in(label: str) -> list[str]:
    return label.split(", ")


def has_passed(label: str, verdicts: Mapping[str, bool]) -> bool:
    return all(verdicts.get(one.removeprefix(_EDITED), False) for one in labels_in(label))


def is_trusted(label: str, verdicts: Mapping[str, bool]) -> bool:
    """The compiler's code counts until it fails the rehearsal, and any other once it has passed."""
    return all(verdicts.get(one.removeprefix(_EDITED), not one.startswith(_EDITED)) for one in labels_in(label))
