"""What a saved field's file records: the `identity()` of its node, with those of all that it is made from."""

import dataclasses
from collections.abc import Callable, Collection
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.graph.node import Node, Number
from core_architecture.graph.quarks import Dirac
from core_architecture.graph.scopes import Gauge, Samples
from core_architecture.graph.walls import SinkWalls
from core_architecture.plan.identity import pruned

Open = Number | Samples | SinkWalls | Dirac
"""What job.json decides: a number, a source's position, a quark's parameters."""
_KNOWN_TO_THE_JOB: dict[type, set[str]] = {Gauge: {"fixing"}, Samples: {"gauge", "shape"}, Dirac: {"quark"}}


def stated(value: Any, fill: Callable[[Open], Any]) -> Any:
    """As JSON, with what `fill` gives for each open value. The job adds the gauge file, its fixing and the lattice."""
    if isinstance(value, Node) and type(value) in _KNOWN_TO_THE_JOB:
        _refuse_unstated(value, _KNOWN_TO_THE_JOB[type(value)])
        return fill(value) if isinstance(value, Samples | Dirac) else "gauge"
    if isinstance(value, Number | SinkWalls):
        return fill(value)
    if isinstance(value, Node):
        return stated(_identity(value), fill)
    if isinstance(value, dict):
        return pruned({key: stated(item, fill) for key, item in value.items()})
    if isinstance(value, tuple | list):
        return [stated(item, fill) for item in value]
    return stated(value.identity(), fill) if hasattr(value, "identity") else value


def _identity(node: Node) -> dict[str, Any]:
    """An inherited one would pass a new kind of field off as its parent's."""
    identity = node.identity() if "identity" in vars(type(node)) else None
    if identity is None:
        raise _unrecordable(node.in_words)
    given = list(identity.values())
    names = [field.name for field in dataclasses.fields(node)]
    _refuse_unstated(node, [name for name in names if any(getattr(node, name) is value for value in given)])
    return identity


def _refuse_unstated(node: Node, names: Collection[str]) -> None:
    for field in dataclasses.fields(node):
        if field.name not in names and getattr(node, field.name) != field.default:
            raise _unrecordable(f"the `{field.name}` of {node.in_words}")


def _unrecordable(what: str) -> Refusal:
    return Refusal(
        f"Its fields can't be saved or loaded, since a file has no record of {what}.",
        "Measure it in a run of its own, with no `save` and no `load`.",
    )
