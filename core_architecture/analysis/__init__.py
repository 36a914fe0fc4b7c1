"""From correlators to numbers with errors, plots and a report.

analyze(path, out=None, boundary="auto") -> Analysis    fits one or more runs, or an outside file, and writes the files
summary(analysis)                                       what the terminal shows, for `rich.Console.print`
load(path) -> dict[str, Data]                           labelled arrays by measurement, for notebooks
"""

from core_architecture.analysis.data import Data
from core_architecture.analysis.export import read_observables
from core_architecture.analysis.findings import Analysis
from core_architecture.analysis.outside import Layout
from core_architecture.analysis.pipeline import analyze, load
from core_architecture.analysis.tables import summary

__all__ = ["Analysis", "Data", "Layout", "analyze", "load", "read_observables", "summary"]
