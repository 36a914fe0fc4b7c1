"""Renders a program's code, and writes the folder that runs without this package."""

import json
import textwrap
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core_architecture.codegen.cuda.files import cuda_files
from core_architecture.codegen.formulas import definition, ingredients
from core_architecture.codegen.functions import Module
from core_architecture.codegen.names import Names
from core_architecture.codegen.program import Program
from core_architecture.codegen.steps import MASSES, passes
from core_architecture.paths import DATA
from core_architecture.plan.job import Layout, describe_job
from core_architecture.runtime.provenance import code_digest, read_code, sealed
from core_architecture.store import write_atomically
from core_architecture.text import one_line

_PACKAGE = Path(__file__).resolve().parents[1]
_HELPERS = {
    "observables": ("flow_history", "gauge_condition", "wilson_loops"),
    "quarks": ("boosted", "shifted", "wall_sum", "wilson_lines"),
    "solver": ("solve",),
}


def comment(text: str, width: int = 100) -> str:
    """No character of a user's or a model's text can end the comment, or reorder what a reviewer sees."""
    lines = textwrap.wrap(one_line(text), width, break_on_hyphens=False, max_lines=12)
    return "\n".join(f"# {line}" for line in lines)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(DATA / "templates" / "bundle"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"comment": comment, "kind": lambda step: type(step).__name__}
    environment.globals |= {"definition": definition, "ingredients": ingredients}
    return environment


def render_code(program: Program) -> dict[str, str]:
    names = Names(program.plan)
    module = Module([contraction for group in passes(program.stages) for contraction in group], names)
    context = {"plan": program.plan, "ensemble": program.ensemble, "stages": program.stages, "names": names}
    stages = templates().get_template("stages.py.j2").render(context)
    code = "\n".join(line for line in stages.splitlines() if not line.lstrip().startswith("#"))
    helpers = {home: [name for name in offered if f"{name}(" in code] for home, offered in _HELPERS.items()}
    masses = [mass for mass in MASSES if mass in program.cost.solves]
    main = (
        templates().get_template("main.py.j2").render(context, body=stages, code=code, helpers=helpers, masses=masses)
    )
    return {
        "main.py": main,
        "contractions.py": templates().get_template("contractions.py.j2").render(module=module),
        **cuda_files(passes(program.stages), names, templates().get_template("kernels.cu.j2")),
    }


def runtime_code() -> dict[str, str]:
    return read_code(_PACKAGE, ("runtime/**/*.py",))


def write_bundle(
    program: Program, folder: Path, layout: Layout | None = None, code: dict[str, str] | None = None
) -> None:
    """`code` replaces or adds files, such as main.py and custom.py. Other files in the folder stay."""
    compiled = runtime_code() | render_code(program)
    files = compiled | (code or {})
    custom = files.get("custom.py", "")
    job = sealed(describe_job(program.plan, program.ensemble, layout or Layout(), custom), custom)
    job["compiled_code"] = code_digest(compiled | ({"custom.py": custom} if custom else {}))
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, text)
    write_atomically(folder / "job.json", _compact_json(job) + "\n")


def _compact_json(value: object, indent: str = "") -> str:
    """A line for each key, however long its list."""
    if not (isinstance(value, dict) and value):
        return json.dumps(value)
    items = (f"{indent}  {json.dumps(key)}: {_compact_json(item, indent + '  ')}" for key, item in value.items())
    return "{\n" + ",\n".join(items) + f"\n{indent}}}"
