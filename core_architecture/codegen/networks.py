"""The DIAGRAMS of contractions.py, as lines of Python."""

from collections.abc import Iterator

from core_architecture.codegen.notation import number
from core_architecture.graph.distillation import Networks
from core_architecture.graph.schedule import Block
from core_architecture.runtime.networks import Diagrams, Sparse


def diagrams_of(program: Block) -> dict[str, list[str]]:
    """The arguments of each, by its title."""
    nodes = [node for (node, _), _ in program.walk() if isinstance(node, Networks)]
    return {node.title: list(_arguments(node.diagrams)) for node in nodes}


def _arguments(diagrams: Diagrams) -> Iterator[str]:
    yield f"vectors={diagrams.vectors},"
    yield "vertices={"
    for name, (singlets, momentum, spin) in diagrams.vertices.items():
        yield f'    "{name}": Vertex({singlets!r}, {momentum}, {_sparse(spin)}),'
    yield "},"
    yield "sums=["
    for n, terms in enumerate(diagrams.sums):
        yield f"    [  # {n}"
        for coefficient, networks in terms:
            quoted = ", ".join(f'"{network}"' for network in networks)
            yield f"        ({number(coefficient)}, [{quoted}]),"
        yield "    ],"
    yield "],"
    yield "rows=["
    for row in diagrams.rows:
        yield f"    [{', '.join(f'({n}, {_sparse(closing)})' for n, closing in row)}],"
    yield "],"


def _sparse(entries: Sparse) -> str:
    return "{" + ", ".join(f'"{index}": {number(complex(value))}' for index, value in entries.items()) + "}"
