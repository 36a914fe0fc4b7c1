"""The one interface to a run's folder: what is asked, what has been accepted or has passed, and what is done."""

from core_architecture.store.files import write_atomically
from core_architecture.store.folder import RunFolder

__all__ = ["RunFolder", "write_atomically"]
