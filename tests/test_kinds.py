"""A kind of measurement or source is three files of one name, and nothing else asks which kind it has."""

import ast
import inspect
import re
import textwrap
from pathlib import Path

import pytest

from core_architecture.plan.ends import SHAPES
from core_architecture.plan.kinds import kind_file, kind_names
from core_architecture.plan.quantities.names import QUANTITIES
from core_architecture.plan.registry import KINDS

PACKAGE = Path(__file__).parents[1] / "core_architecture"
MEASUREMENT = {"physics": ["lower"], "verify.reference": ["estimate"]}
SOURCE = {"physics": ["source", "sink", "positions", "SINK_FACTOR"], "verify.reference": ["eta", "sink", "sink_phases"]}


@pytest.mark.parametrize("kind", kind_names())
def test_each_kind_has_its_three_files(kind):
    for package, names in (SOURCE if kind in SHAPES else MEASUREMENT).items():
        path = PACKAGE / package.replace(".", "/") / f"{kind}.py"
        assert path.exists(), f"{path} is missing; see docs/architecture.md"
        module = kind_file(f"core_architecture.{package}", kind)
        assert [name for name in names if not hasattr(module, name)] == []


@pytest.mark.parametrize(("folder", "function"), [("physics", "lower|source"), ("verify/reference", "estimate|eta")])
def test_no_file_is_left_without_its_kind(folder, function):
    paths = (PACKAGE / folder).glob("[a-z]*.py")
    found = {path.stem for path in paths if re.search(rf"^def ({function})\(", path.read_text(), re.MULTILINE)}
    assert found == set(kind_names())


def test_each_quantity_has_its_analysis():
    assert {path.stem for path in (PACKAGE / "analysis/quantities").glob("[a-z]*.py")} == set(QUANTITIES)


@pytest.mark.parametrize("kind", KINDS)
def test_each_key_of_a_kind_is_in_its_identity(kind):
    """A key that is left out would let a changed plan reuse the results of the old one."""
    written = {node.value for node in identity_code(KINDS[kind]) if isinstance(node, ast.Constant)}
    no_number = {"basis", "name", "notes", "auxiliary", "fit", "quantities"} | (
        {"steps"} if "at" in written else set()
    )  # `at` says it all
    assert KINDS[kind].model_fields.keys() - written - no_number == set()


def identity_code(model):
    for owner in model.__mro__:
        if "identity" in vars(owner):
            yield from ast.walk(ast.parse(textwrap.dedent(inspect.getsource(owner.identity))))


def questions(path):
    """Each isinstance of a kind's class, and each comparison with a kind's name."""
    classes = {"Correlator", *(model.__name__ for model in KINDS.values())}
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("isinstance", "issubclass"):
            if classes & {name.id for name in ast.walk(node.args[1]) if isinstance(name, ast.Name)}:
                yield node
        elif isinstance(node, ast.Compare) and re.search(r"\b(kind|shape)\b", ast.unparse(node.left)):
            texts = {text.value for text in ast.walk(node) if isinstance(text, ast.Constant)}
            if texts & set(kind_names()):
                yield node


def test_nothing_else_asks_for_a_kind():
    # The prose reader and the task generator choose kinds. The CPU engine and job.json have names for sources.
    exempt = {"builtin", "generated", "cpu", "positions.py"}
    paths = [path for path in PACKAGE.rglob("*.py") if not exempt & set(path.relative_to(PACKAGE).parts)]
    assert [f"{path}:{node.lineno}" for path in paths for node in questions(path)] == []
