"""Who wrote each file of job/, and for what. The record lies beside job/, where no sandboxed program can reach it."""

from pathlib import Path

from pydantic import Field, ValidationError

from core_architecture.plan.documents import Model
from core_architecture.plan.identity import digest
from core_architecture.runtime.provenance import code_digest, read_code
from core_architecture.store.bundle import written_job
from core_architecture.store.files import read_record
from core_architecture.store.folder import RunFolder
from core_architecture.store.progress import steps_of
from core_architecture.store.spares import read_either, write_twice

MAIN, CUSTOM = "main.py", "custom.py"


class Origin(Model):
    tasks: list[str] = []
    """Digests of what the file was written for. custom.py has one for each step."""
    compiled: str | None = None
    """A digest of the compiler's version, which tells a file that nobody has changed."""
    by_model: bool = False
    """It stays so after a person's edits."""
    accepted: bool = True
    """False for a draft that has not passed its checks and its critique."""


class Authorship(Model):
    version: int = Field(1, ge=1, le=1)
    files: dict[str, Origin] = {}
    permitted: str | None = None
    """A digest of the model's code that a person has allowed to run with no sandbox."""

    @property
    def by_model(self) -> list[str]:
        return sorted(name for name, origin in self.files.items() if origin.by_model)


def read_origins(path: Path) -> Authorship | None:
    try:
        return Authorship.model_validate(record) if (record := read_record(path)) else None
    except ValidationError:
        return None


def written_files(run: RunFolder) -> list[str]:
    """The code that job/ was last given."""
    return [MAIN, *_stored(run).files]


def read_authorship(run: RunFolder) -> Authorship:
    record = _stored(run)
    # The compiler never writes a custom step, so one of unknown origin is trusted no more than a model's.
    files = {CUSTOM: Origin(by_model=True), **record.files}
    return record.model_copy(update={"files": {name: files[name] for name in files if (run.job / name).exists()}})


def is_as_compiled(run: RunFolder) -> bool:
    """Whether the code is what the compiler wrote, in whichever release."""
    return code_digest(read_code(run.job)) == (written_job(run) or {}).get("compiled_code")


def update_authorship(run: RunFolder, **changes: object) -> None:
    record = read_authorship(run).model_copy(update=changes)
    write_twice(run.authorship_file, record.model_dump_json(indent=2) + "\n")


def _stored(run: RunFolder) -> Authorship:
    record = read_either(run.authorship_file, read_origins)
    if record is None and steps_of(run).job_written:
        return _recovered(run)
    return record or Authorship()


def _recovered(run: RunFolder) -> Authorship:
    """The record is lost. Unless the code is still the compiler's, a model may have written main.py."""
    if not is_as_compiled(run):
        return Authorship(files={MAIN: Origin(tasks=["unknown"], by_model=True)})
    code = read_code(run.job)
    code.pop(CUSTOM, None)
    return Authorship(files={name: Origin(tasks=["unknown"], compiled=digest(text)) for name, text in code.items()})
