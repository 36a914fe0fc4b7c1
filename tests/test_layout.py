"""Imports point one way."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "core_architecture"
STAGES = {"planner", "executor", "llm", "codegen", "runtime", "cpu", "verify", "cluster", "analysis"}
ABOVE = {"cli", "orchestrator", "bench"}
FORBIDDEN = {
    **dict.fromkeys(STAGES, ABOVE),
    "orchestrator": {"cli", "bench"},
    "bench": {"cli"},
    "store": ABOVE | (STAGES - {"runtime"}) | {"wick", "graph", "physics"},
    "plan": ABOVE | STAGES | {"wick", "store"},
    "wick": ABOVE | STAGES,
    "verify": ABOVE | {"wick", "codegen"},
    "runtime": ABOVE | STAGES | {"plan", "store", "wick", "errors", "paths"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                first, *rest = ".".join(filter(None, [getattr(node, "module", ""), alias.name])).split(".")
                if first == PACKAGE.name and rest:
                    yield rest[0]


@pytest.mark.parametrize("folder", sorted(FORBIDDEN))
def test_imports_point_down(folder):
    paths = list((PACKAGE / folder).rglob("*.py"))
    assert paths
    assert not [(path.name, name) for path in paths for name in imported(path) if name in FORBIDDEN[folder]]
