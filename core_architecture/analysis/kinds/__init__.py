"""The analysis of each kind of measurement that has more to give than its means: `analyze(finding, data, m, study)`."""

import importlib.util
from types import ModuleType

from core_architecture.analysis.kinds import means
from core_architecture.plan.kinds import kind_file


def analysis_of(kind: str) -> ModuleType:
    return kind_file(__name__, kind) if importlib.util.find_spec(f"{__name__}.{kind}") else means
