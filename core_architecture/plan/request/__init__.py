"""The request language: `[name:] head; clause; clause`, one measurement a line. docs/requests.md is its reference."""

from core_architecture.plan.request.feedback import apply_feedback, gives
from core_architecture.plan.request.reader import read_request
from core_architecture.plan.request.recognition import is_clauses, is_request
from core_architecture.plan.request.writer import reference, write_request

__all__ = ["apply_feedback", "gives", "is_clauses", "is_request", "read_request", "reference", "write_request"]
