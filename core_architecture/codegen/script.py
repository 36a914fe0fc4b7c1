"""main.py: each step of the schedule as its node writes it, under a condition if only some measurements need it."""

import itertools
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from core_architecture.codegen.names import Names
from core_architecture.graph.node import Code
from core_architecture.graph.quarks import Dirac
from core_architecture.graph.schedule import Block, Free, Make, Users
from core_architecture.graph.scopes import Gauge
from core_architecture.text import one_line, shown_lines

WIDTH = 110
_INDENT = "    "


@dataclass(frozen=True)
class Script:
    setup: list[str]
    """The objects that are made once."""
    functions: dict[str, list[str]]
    """A body for each gauge."""


def comment(text: str, width: int = 100) -> str:
    """No character of a user's or a model's text can end the comment, or reorder what a reviewer sees."""
    lines = textwrap.wrap(one_line(text), width, break_on_hyphens=False, max_lines=12)
    return "\n".join(f"# {line}" for line in lines)


def quotation(text: str, most: int = 40) -> str:
    """A comment that keeps the text's own lines. The rest of a long one is indented under its start."""
    lines = shown_lines(text)
    quoted = ["#   " + comment(line)[2:].replace("\n# ", "\n#       ") for line in lines[:most]]
    return "\n".join(quoted + ["#   [...]"] * (len(lines) > most))


def script_of(program: Block, names: Names) -> Script:
    setup, functions = [], {}
    names.use("runtime.job.Job")
    for step in sorted(program.steps, key=lambda step: isinstance(step, Make) and isinstance(step.node, Dirac)):
        if isinstance(step, Make):
            setup += _written(step.node.lines, step.users, names)
        elif isinstance(step, Block) and isinstance(step.loop, Gauge):
            # A function's fields go when it returns.
            steps = step.steps[:-1] if isinstance(step.steps[-1], Free) else step.steps
            body = _written(step.loop.header, step.users, names) + _body(step._replace(steps=steps), names, set())
            functions[names.of(("function", step.loop), step.loop.function)] = _fitted(_indented(body))
    return Script(setup, functions)


def _written(write: Callable[[Code], list[str]], users: Users, names: Names) -> list[str]:
    names.users = users
    return write(names)


def _body(block: Block, names: Names, explained: set[tuple[str, ...]]) -> list[str]:
    users_of = {step.node: step.users for step in block.steps if isinstance(step, Make)}
    lines: list[str] = []
    guard = block.users  # who needs the last lines
    for step in block.steps:
        if isinstance(step, Free):
            own = [" = ".join([*(names[node] for node in step.nodes), "None"])]
            users = guard if all(users_of[node] == guard for node in step.nodes) else block.users
        elif isinstance(step, Make):
            own, users = _node(step, names, explained), users_of[step.node.leader]
        else:
            assert step.loop
            own = _written(step.loop.header, step.users, names) + _indented(_body(step, names, explained))
            users = block.users if step.loop.skips_finished else step.users
            lines += [""] if lines and step.loop.skips_finished else []
        if not own:
            continue
        if users != block.users:
            names.users = users
            lines += [f"if job.needs({names.listed()}):"] if users != guard else []
            own = _indented(own)
        lines += own
        guard = users
    return lines


def _node(step: Make, names: Names, explained: set[tuple[str, ...]]) -> list[str]:
    """Within a function, the same measurements have the same comment once."""
    texts = step.node.comments(step.users)
    said = (*texts, *(m.name for m in step.users))
    comments = [] if said in explained else [comment(text).splitlines() for text in texts]
    explained.add(said)
    return [*itertools.chain(*comments), *_written(step.node.lines, step.users, names)]


def _indented(lines: list[str]) -> list[str]:
    return [line and _INDENT + line for line in lines]


def _fitted(lines: list[str]) -> list[str]:
    """A long call has its arguments on lines of their own."""
    fitted = []
    for line in lines:
        head, _, rest = line.partition("(")
        arguments, _, tail = rest.rpartition(")")
        if len(line) <= WIDTH or line.lstrip().startswith("#") or not arguments or tail not in ("", ":"):
            fitted.append(line)
            continue
        margin = line[: len(line) - len(line.lstrip())]
        rows = [""]
        for argument in arguments.split(", "):
            if rows[-1] and len(margin + _INDENT + rows[-1] + argument) > WIDTH:
                rows.append("")
            rows[-1] += f"{argument}, "
        fitted += [f"{head}(", *(margin + _INDENT + row.rstrip() for row in rows)]
        fitted[-1] = fitted[-1].removesuffix(",")
        fitted.append(f"{margin}){tail}")
    return fitted
