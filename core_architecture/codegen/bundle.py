"""Renders a program's code, and writes the folder that runs without this package."""

import itertools
import json
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core_architecture.codegen.cuda.files import cuda_files
from core_architecture.codegen.functions import Module
from core_architecture.codegen.names import Names
from core_architecture.codegen.networks import diagrams_of
from core_architecture.codegen.script import comment, quotation, script_of
from core_architecture.graph.program import Program
from core_architecture.paths import DATA
from core_architecture.plan.job import Layout, describe_job
from core_architecture.runtime.provenance import code_digest, read_code, sealed
from core_architecture.store import write_atomically

_PACKAGE = Path(__file__).resolve().parents[1]


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(DATA / "templates" / "bundle"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # each is rendered once, so folding its constants costs more than it saves
    )
    environment.filters |= {"comment": comment, "quotation": quotation}
    return environment


@lru_cache(1)
def render_code(program: Program) -> dict[str, str]:
    plan, passes, names = program.plan, program.passes, Names(program.plan, program.ensemble)
    script = script_of(program.schedule, names)
    module = Module(list(itertools.chain(*passes)), plan, names)
    diagrams = diagrams_of(program.schedule)
    return {
        "main.py": templates().get_template("main.py.j2").render(plan=plan, script=script, names=names),
        "contractions.py": templates().get_template("contractions.py.j2").render(module=module, diagrams=diagrams),
        **cuda_files(program, names, templates().get_template("kernels.cu.j2")),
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
