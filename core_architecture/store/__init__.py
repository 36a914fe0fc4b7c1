"""The one interface to a run's folder. No state of it is a dead end: `status` names damage, and `resume` mends it.

what is asked       folder (the files' names, the plan and the settings), read_back, bundle, extension
what has passed     progress, frozen, verdicts, authorship, ledger
what is done        done, integrity; the pieces and result files themselves belong to the runtime
what went wrong     damage, spares, drafts
"""

from core_architecture.store.files import write_atomically
from core_architecture.store.folder import RunFolder

__all__ = ["RunFolder", "write_atomically"]
