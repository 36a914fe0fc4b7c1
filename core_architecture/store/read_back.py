"""request.txt: the plan in the request language. A file of that name that we did not write is the user's, and stays."""

from core_architecture.errors import Refusal
from core_architecture.plan.documents import read_text
from core_architecture.plan.model import Plan
from core_architecture.plan.request import gives, write_request
from core_architecture.store.files import read_bytes
from core_architecture.store.folder import RunFolder
from core_architecture.store.spares import spare_of, write_twice


def save_read_back(run: RunFolder, plan: Plan) -> None:
    if not _is_users(run):
        write_twice(run.request_file, write_request(plan))


def asks_for_another_plan(run: RunFolder, plan: Plan) -> bool:
    """Whether the user's own request.txt says something else than the plan, which rules."""
    if not _is_users(run):
        return False
    try:
        text = read_text(run.request_file).strip()
    except Refusal:
        return True
    return text != plan.request and not gives(text, plan, lambda name: run.ensemble())


def _is_users(run: RunFolder) -> bool:
    """The spare is what we last wrote."""
    return run.request_file.exists() and read_bytes(run.request_file) not in (
        b"",
        read_bytes(spare_of(run.request_file)),
    )
