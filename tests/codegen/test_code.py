"""The text of the bundle and of the summary."""

import ast
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_architecture import codegen, physics
from tests.codegen.bundles import GOLDEN, compiled, suite
from tests.verify.golden import BOOSTED, PION, PROTON, TASKS, plan_of, three, two


def test_the_pions_program_fits_a_screen_and_states_its_formula():
    main = codegen.render_code(compiled(two(PION)))["main.py"]
    assert len(main.splitlines()) <= 45
    assert "# C(t) = sum_x exp(-i p.(x - x0))" in main


def test_the_code_has_no_unused_or_undefined_name(tmp_path):
    for n, program in enumerate([suite(TASKS), compiled({"kind": "plaquette"})]):
        codegen.write_bundle(program, tmp_path / str(n))
    done = subprocess.run([sys.executable, "-m", "pyflakes", tmp_path], capture_output=True, text=True)
    assert done.stdout == ""


def test_the_runtime_imports_nothing_of_ours(tmp_path):
    codegen.write_bundle(compiled(two(PION)), tmp_path)
    assert not [path for path in tmp_path.rglob("*.py") if "core_architecture" in path.read_text()]


@given(st.text(st.characters() | st.sampled_from("\n\r\x0c\u2028\"'\\{}%#")))
@settings(max_examples=25)
def test_words_never_become_code(text):
    def tree(words):
        plan = plan_of(two(PION, notes=[words]), {"kind": "custom", "description": "x" + words})
        code = codegen.render_code(physics.compile_plan(plan.model_copy(update={"request": words}), GOLDEN))
        return ast.dump(ast.parse(code["main.py"].encode()))

    assert tree(text) == tree("")


@pytest.mark.parametrize("name", ["lambda", "job", "S_l", "einsum", "g5", "light", "X", "int", "source"])
def test_a_measurements_name_hides_no_other(name):
    def shape(name):
        code = codegen.render_code(compiled(two("dbar gx u", name=name), three(PION, "ubar gt u", 4)))
        trees = [ast.parse(code[file]) for file in ("main.py", "contractions.py")]
        return [len({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}) for tree in trees]

    assert shape(name) == shape("plain")


def test_the_summary_shows_what_a_physicist_must_check():
    program = compiled(three(PROTON, "ubar gt u", 6, at_source=BOOSTED, notes=["A <b>bold</b> [choice](x)"]))
    summary = physics.summarize(program)
    for part in (PROTON, "C(tau) =", "eps[i,k,m]", "rms radius 1.84", "1 forward and 1 sequential", "Peak memory"):
        assert part in summary
    assert r"A \<b>bold\</b> \[choice\](x)" in summary
