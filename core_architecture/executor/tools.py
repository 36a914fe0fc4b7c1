"""What a model may look up while it writes: the compiler's work, the runtime's source, PyQUDA's signatures, skills."""

from pathlib import Path

from core_architecture import physics, runtime
from core_architecture.errors import Refusal
from core_architecture.executor.static import table
from core_architecture.executor.workbench import Workbench
from core_architecture.llm import Tool
from core_architecture.llm.skills import list_skills, read_skill
from core_architecture.plan.documents import read_text, suggest
from core_architecture.store.authorship import MAIN


def executor_tools(bench: Workbench) -> list[Tool]:
    measurements = {m.name: m for m in bench.program.plan.measurements}
    compiled = {name: source.text for name, source in bench.compiled.items() if name in (MAIN, "contractions.py")}
    modules = {f"runtime/{path.name}": path for path in sorted(Path(runtime.__file__).parent.glob("[a-z]*.py"))}

    def read_source(file: str) -> str:
        if file in compiled:
            return compiled[file]
        if file not in modules:
            raise Refusal(f"There is no file `{file}`.", suggest(file, [*compiled, *modules]))
        return read_text(modules[file])

    def wick_terms(measurement: str) -> str:
        if (m := measurements.get(measurement)) is None:
            raise Refusal(f"The plan has no measurement `{measurement}`.", suggest(measurement, measurements))
        return "\n".join([m.formula, *physics.wick_terms(bench.program)[m.name]])

    return [
        Tool(
            "read_source",
            "The compiler's own version of a file for this plan, or a module of the bundle's runtime.",
            {"file": ", ".join([*compiled, *modules])},
            read_source,
        ),
        Tool("wick_terms", "The compiler's formula and Wick terms.", {"measurement": "its name"}, wick_terms),
        Tool("pyquda_signature", "PyQUDA's functions of one name.", {"name": "such as getClover"}, pyquda_signature),
        Tool(
            "read_skill",
            "A page of know-how.",
            {"name": ", ".join(skill.name for skill in list_skills("executor"))},
            lambda name: read_skill(name),
        ),
    ]


def pyquda_signature(name: str) -> str:
    found = table.functions_named(name.strip().rpartition(".")[2])
    if not found:
        raise Refusal(f"PyQUDA has no function, method or class `{name}`.", "See the skill pyquda-api.")
    return "\n".join(f"{full}{table.function(full)}" for full in found)
