"""kernels.cu, and kernels.json, which tells the runtime what each kernel reads and gives."""

import itertools
import json
from typing import Any

from jinja2 import Template

from core_architecture.codegen.cuda.kernels import Kernel, column_products, kernels_of
from core_architecture.codegen.names import Names
from core_architecture.graph.program import Program

_OPEN_LEGS = {"name": "k_open_legs", "fields": ["left", "right"], "sites": 8, "rows": list(range(48 * 48))}
"""The kernel of open_legs.cu. Its sums are too many for a table in shared memory."""


def cuda_files(program: Program, names: Names, template: Template) -> dict[str, str]:
    sections, numbers = [], itertools.count(1)
    for contractions in program.passes:
        functions = list(map(names.function, contractions))
        # The number keeps a measurement's name from being one of C++'s.
        kernels = [
            _view(kernel, f"k{next(numbers)}_{functions[0]}", [names[S] for S in kernel.graph.inputs])
            for kernel in kernels_of(contractions)
        ]
        sections.append((contractions, functions, kernels))
    if "column_products" in program.products:
        sections.append(([], ["column_products"], [_view(column_products(), "k_column_products", ["left", "right"])]))

    manifest: dict[str, list[dict[str, Any]]] = {}
    for _, functions, kernels in sections:
        if kernels:
            manifest[" ".join(functions)] = [{key: k[key] for key in _OPEN_LEGS} for k in kernels]
    if "open_legs" in program.products:
        manifest["open_legs"] = [_OPEN_LEGS]
    code = template.render(sections=sections, plan=program.plan, open_legs="open_legs" in program.products)
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in manifest.items())
    return {"kernels.cu": code, "kernels.json": f"{{\n{lines}\n}}\n"}


def _view(kernel: Kernel, name: str, fields: list[str]) -> dict[str, Any]:
    graph, layout = kernel.graph, kernel.layout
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
