"""The compiler's front: each kind of measurement or source has a file here, which lowers it to the graph.

A measurement's file has `lower(m, ensemble)`, which returns its outputs. It may have `facts(m, dims)` for the summary,
and `cautions(m, ensemble)` for its warnings. A source's file has `source(samples)` and `sink(field)`.
"""

from core_architecture.graph.program import Program
from core_architecture.physics.compiler import compile_plan
from core_architecture.physics.summary import summarize
from core_architecture.physics.terms import wick_terms

__all__ = ["Program", "compile_plan", "summarize", "wick_terms"]
