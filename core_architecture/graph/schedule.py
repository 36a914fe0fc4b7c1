"""The order of work. It is greedy: each node is made when it is first needed, and freed after its last use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core_architecture.graph.contractions import Output
from core_architecture.graph.node import Loop, Node
from core_architecture.graph.quarks import Dirac
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.plan.operators import QUARKS
from core_architecture.plan.twists import mass_of

Users = list[Measurement]


class Make(NamedTuple):
    node: Node
    users: Users


class Free(NamedTuple):
    nodes: list[Node]


class Block(NamedTuple):
    """A loop with its body, or with no loop the whole program."""

    loop: Loop | None
    users: Users
    steps: list[Make | Free | Block]

    def walk(self, outer: tuple[Loop, ...] = ()) -> Iterator[tuple[Make, tuple[Loop, ...]]]:
        """Each node that is made, in order, with the loops that it stands in."""
        loops = (*outer, self.loop) if self.loop else outer
        for step in self.steps:
            if isinstance(step, Block):
                yield from step.walk(loops)
            elif isinstance(step, Make):
                yield step, loops


def schedule(outputs: Sequence[Output], plan: Plan) -> Block:
    return _block(list(outputs), (), plan.measurements)


def _block(outputs: list[Output], scope: tuple[Loop, ...], measurements: Users) -> Block:
    loop = scope[-1] if scope else None
    names: dict[Node, set[str]] = {}
    tasks: dict[Node, list[Output]] = {}
    for output in outputs:
        inner = output.scope[len(scope) :]
        tasks.setdefault(inner[0] if inner else output, []).append(output)
        for node in output.ancestry:
            names.setdefault(node, set()).add(output.measurement)

    def users(wanted: set[str]) -> Users:
        return [m for m in measurements if m.name in wanted]

    steps: list[Make | Block] = []
    last_use: dict[Node, int] = {}
    for task, served in sorted(tasks.items(), key=lambda task: _turn(*task)):
        needed = _ancestry(served)
        for node in needed:
            if node.loop == loop and not node.inline and node not in last_use:
                last_use[node] = len(steps)
                last_use |= {read: len(steps) for read in node.reads if read.loop == loop}
                steps.append(Make(node, users(names[node])))
        if isinstance(task, Loop):
            for node in needed:
                if node.loop and node.loop.depth >= task.depth:
                    last_use |= {read: len(steps) for read in node.reads if read.loop == loop}
            steps.append(_block(served, (*scope, task), measurements))

    spent: dict[int, list[Node]] = {}
    for node, position in last_use.items():
        if node.is_freed:
            spent.setdefault(position, []).append(node)
    return Block(loop, users({output.measurement for output in outputs}), _with_frees(steps, spent))


def _with_frees(steps: list[Make | Block], spent: dict[int, list[Node]]) -> list[Make | Free | Block]:
    """A pass and the lines that take its sums stay together."""
    body: list[Make | Free | Block] = []
    waiting: list[Node] = []
    for position, step in enumerate(steps):
        follows = isinstance(step, Make) and step.node.leader is not step.node
        if waiting and not follows:
            body.append(Free(waiting))
            waiting = []
        body.append(step)
        waiting += spent.get(position, [])
    return [*body, Free(waiting)] if waiting else body


def _ancestry(outputs: list[Output]) -> list[Node]:
    nodes: dict[Node, None] = {}
    for output in outputs:
        nodes |= dict.fromkeys(output.ancestry)
    return list(nodes)


def _turn(task: Node, outputs: list[Output]) -> tuple[bool, bool, int]:
    """Finish with each quark before a heavier one is solved for."""
    holds_one = any(loop.comes_last for output in outputs for loop in output.scope)
    return isinstance(task, Loop) and task.comes_last, holds_one, max(map(_heaviest, outputs))


def _heaviest(output: Output) -> int:
    masses = [mass_of(node.quark) for node in output.ancestry if isinstance(node, Dirac)]
    return max(map(QUARKS.index, masses), default=-1)
