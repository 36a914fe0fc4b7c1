"""Prose as a way into the request language. Each word is understood, is harmless filler, or stops the run.

`reading` finds the facts that the words state, `owners` and `sides` give each its smearing and its end, and `scope` its
subjects. `assembly` writes each subject's lines, which between them must honour every fact.
"""

from core_architecture.planner.builtin.request import plan_request, revise

__all__ = ["plan_request", "revise"]
