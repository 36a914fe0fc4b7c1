"""Who wrote each file of job/, and for what. The record lies beside job/, where no sandboxed program can reach it."""

from pydantic import Field, ValidationError

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model, read_text
from core_architecture.store.files import write_atomically
from core_architecture.store.folder import RunFolder

MAIN, CUSTOM = "main.py", "custom.py"
RECORD = "authorship.json"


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


def _stored(run: RunFolder) -> Authorship:
    path = run.path / RECORD
    try:
        return Authorship.model_validate_json(read_text(path)) if path.exists() else Authorship()
    except ValidationError:
        raise Refusal(
            f"{path} is damaged, or from a newer release.", "Restore it, or start again in a new run folder."
        ) from None


def written_files(run: RunFolder) -> list[str]:
    """The code that job/ was last given."""
    return [MAIN, *_stored(run).files]


def read_authorship(run: RunFolder) -> Authorship:
    record = _stored(run)
    # The compiler never writes a custom step, so one of unknown origin is trusted no more than a model's.
    files = {CUSTOM: Origin(by_model=True), **record.files}
    return record.model_copy(update={"files": {name: files[name] for name in files if (run.job / name).exists()}})


def update_authorship(run: RunFolder, **changes: object) -> None:
    record = read_authorship(run).model_copy(update=changes)
    write_atomically(run.path / RECORD, record.model_dump_json(indent=2) + "\n")
