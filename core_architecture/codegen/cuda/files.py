"""kernels.cu, and kernels.json, which tells the runtime what each kernel reads and gives."""

import itertools
import json
from typing import Any

from jinja2 import Template

from core_architecture.codegen.cuda.kernels import Kernel, kernels_of
from core_architecture.codegen.names import Names
from core_architecture.graph.contractions import Contraction
from core_architecture.plan.model import Plan


def cuda_files(passes: list[list[Contraction]], plan: Plan, names: Names, template: Template) -> dict[str, str]:
    manifest: dict[str, list[dict[str, Any]]] = {}
    sections, numbers = [], itertools.count(1)
    for contractions in passes:
        functions = list(map(names.function, contractions))
        # The number keeps a measurement's name from being one of C++'s.
        kernels = [_view(kernel, f"k{next(numbers)}_{functions[0]}", names) for kernel in kernels_of(contractions)]
        sections.append((contractions, functions, kernels))
        if kernels:
            manifest[" ".join(functions)] = [
                {key: k[key] for key in ("name", "fields", "sites", "rows")} for k in kernels
            ]
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in manifest.items())
    return {"kernels.cu": template.render(sections=sections, plan=plan), "kernels.json": f"{{\n{lines}\n}}\n"}


def _view(kernel: Kernel, name: str, names: Names) -> dict[str, Any]:
    graph, layout = kernel.graph, kernel.layout
    fields = [names[S] for S in graph.inputs]
    groups = []
    for operation, nodes in (item for operations in layout.rounds for item in operations.items()):
        table = [
            f"{{{{{_double(w.real)}, {_double(w.imag)}}}, {layout.places[n]}, "
            f"{{{', '.join(kernel.operand(value, fields) for value in factors)}}}}},"
            for n in nodes
            for w, factors in graph.nodes[n].products
        ]
        groups.append((operation, table))
    counts = itertools.accumulate((len(graph.nodes[n].products) for n in kernel.order), initial=0)
    return {
        "name": name,
        "fields": fields,
        "sites": layout.sites,
        "rows": list(kernel.results),
        "layout": layout,
        "groups": groups,
        "starts": list(counts),
        "results": [layout.place(value) for value in kernel.results.values()],
    }


def _double(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0") if abs(value) < 1e6 else repr(float(value))
