"""A plan in the request language, with its defaults written out, and the table of the language itself."""

from collections import defaultdict

from core_architecture.plan.clauses.settings import SETTINGS
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.plan.request.grammar import WORDINGS
from core_architecture.plan.request.text import RESERVED


def write_request(plan: Plan) -> str:
    """It reads back, on any ensemble, as a plan of the same meaning and names."""
    settings = [text for clause in SETTINGS for text in clause.written(plan)]
    lines = [f"all: {'; '.join(settings)}"] * bool(settings)
    for n, m in enumerate(plan.measurements):
        lines += [write_line(m), *(f"# {text}" for text in WORDINGS[m.kind].comments(m, plan.measurements[:n]))]
    return "\n".join(lines) + "\n"


def write_line(m: Measurement) -> str:
    wording = WORDINGS[m.kind]
    name = f'"{m.name}"' if m.name.lower() in RESERVED else m.name
    clauses = [text for clause in wording.clauses for text in clause.written(m)]
    return f"{name}: {'; '.join([wording.write(m), *clauses])}"


def reference() -> str:
    """An example of every head, and of every clause under the kinds that take it."""
    rows = ["Heads:"]
    takers: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for kind, wording in WORDINGS.items():
        name = kind.replace("_", " ")
        rows.append(f"  {name}: {' | '.join(example for head in wording.heads for example in head.examples)}")
        for clause in wording.clauses:
            takers[clause.examples].append(name)
    groups: dict[str, list[str]] = defaultdict(list)
    for examples, kinds in takers.items():
        groups["any" if len(kinds) == len(WORDINGS) else ", ".join(kinds)] += examples
    groups["the whole plan, after `all:`"] = [example for clause in SETTINGS for example in clause.examples]
    rows += ["Clauses:", *(f"  {kinds}: {' | '.join(examples)}" for kinds, examples in groups.items())]
    return "\n".join(rows)
