"""What a schedule costs on one configuration. Solves and fields are counted; operations are rough."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from core_architecture.graph.distillation import Perambulator, solves_for
from core_architecture.graph.loops import Batches
from core_architecture.graph.node import Loop, Node
from core_architecture.graph.noise import SourceMomenta
from core_architecture.graph.quarks import Solve
from core_architecture.graph.schedule import Block, Free, Make, Users
from core_architecture.graph.scopes import Samples
from core_architecture.graph.waves import Waves, tour_of
from core_architecture.plan.job import Cost
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site


class Solves(NamedTuple):
    node: Solve
    users: Users
    repeats: int
    sloppy: int = 0
    """Those of its repeats that stop at the loose tolerance of all-mode averaging."""


def repeats_of(program: Block, dims: Site) -> list[tuple[Make, int]]:
    """Each step, with how often it is taken."""
    turns, steps = _Turns(dims), list(program.walk())
    toured: dict[Node, int] = {}
    for (node, users), _ in steps:
        if isinstance(node, Waves):
            toured |= tour_of(users, [step for step, loops in steps if node in loops]).solves
    return [(step, toured.get(step.node, turns.count(loops, step.users))) for step, loops in steps]


def solves_of(program: Block, dims: Site) -> list[Solves]:
    steps = [Solves(node, users, n) for (node, users), n in repeats_of(program, dims) if isinstance(node, Solve)]
    distilled = solves_for({node: n for node, _, n, _ in steps if isinstance(node, Perambulator)}, dims)
    sloppy, counted = _Turns(dims, only_sloppy=True), []
    for node, users, repeats, _ in steps:
        if isinstance(node, Perambulator):
            counted.append(Solves(node, _readers(node, steps, program.users), distilled[node]))
        elif any(getattr(m, "sloppy", None) for m in users):
            counted.append(Solves(node, users, repeats, sloppy.count(node.scope, users)))
        else:
            counted.append(Solves(node, users, repeats))
    return [step for step in counted if step.repeats]


def _readers(node: Perambulator, steps: list[Solves], everyone: Users) -> Users:
    """A quark's perambulators are kept on disk, for all measurements on the same vectors."""
    alike = [step for step in steps if (step.node.source, step.node.dirac) == (node.source, node.dirac)]
    names = {m.name for step in alike for m in step.users}
    return [m for m in everyone if m.name in names]


def cost_of(program: Block, dims: Site) -> Cost:
    turns, flops, sources = _Turns(dims), 0.0, 0
    for (node, users), loops in program.walk():
        flops += turns.count(loops, users) * node.flops(dims)
        sources += _samples(node, users, dims) if isinstance(node, Samples) else 0
    by_quark, forward, noisy, columns = Counter[str](), 0, 0, 0
    for node, users, repeats, _ in solves_of(program, dims):
        if isinstance(node.loop, Batches):
            noisy += repeats
            columns += node.loop.columns(_samples(node.loop, users, dims), dims)
        by_quark[node.dirac.quark] += repeats
        forward += repeats if node.is_forward else 0
    return Cost(
        solves=dict(by_quark),
        forward=forward,
        sequential=by_quark.total() - forward,
        peak_propagators=_peak(program, 0),
        output_bytes=sum(_output_bytes(m, dims) for m in program.users),
        sources=sources,
        site_flops=flops,
        noise_solves=noisy,
        noise_columns=columns,
    )


def _samples(loop: Samples, users: Users, dims: Site) -> int:
    return len({turn for m in users for turn in loop.turns(m, dims)})


class _Turns:
    """How often nested loops turn for some measurements. Each turns once for whatever any of them needs."""

    def __init__(self, dims: Site, only_sloppy: bool = False) -> None:
        self._dims, self._only_sloppy = dims, only_sloppy
        self._known: dict[object, int] = {}

    def count(self, loops: Sequence[Loop], users: Users) -> int:
        key = (*loops, *(m.name for m in users))
        if key not in self._known:
            self._known[key] = self._count(loops, users) if loops else 1
        return self._known[key]

    def _turns(self, loop: Loop, m: Measurement) -> Sequence[Hashable]:
        if self._only_sloppy and isinstance(loop, Samples):
            return loop.sloppy_turns(m, self._dims)
        return loop.turns(m, self._dims)

    def _count(self, loops: Sequence[Loop], users: Users) -> int:
        wanted_by: dict[Hashable, list[int]] = defaultdict(list)
        for n, m in enumerate(users):
            for turn in self._turns(loops[0], m):
                wanted_by[turn].append(n)
        if isinstance(loops[0], SourceMomenta):
            inner = ([loops[0].narrowed(users[n], turn) for n in group] for turn, group in wanted_by.items())
            return sum(_Turns(self._dims).count(loops[1:], narrowed) for narrowed in inner)
        groups = Counter(map(tuple, wanted_by.values()))
        total = 0
        for group, turns in groups.items():
            total += loops[0].iterations(turns, self._dims) * self.count(loops[1:], [users[n] for n in group])
        return total


def _peak(block: Block, alive: float) -> float:
    alive += block.loop.held if block.loop else 0
    if isinstance(block.loop, Waves):
        alive += tour_of(block.users, [step for step, _ in block.walk()]).held
    peak = alive
    for step in block.steps:
        if isinstance(step, Make):
            alive += step.node.size
            peak = max(peak, alive + step.node.scratch)
        elif isinstance(step, Free):
            alive -= sum(node.size for node in step.nodes)
        else:
            peak = max(peak, _peak(step, alive))
    return peak


def _output_bytes(m: Measurement, dims: Site) -> int:
    numbers = math.prod(map(len, m.stored_axes(dims).values()))
    axes, exact = m.axes(dims), m.parameters().get("exact_sources", 0)
    reduced = [axis for axis in ("source", "hit") if axis in m.reduce]
    each = numbers * math.prod(len(axes[axis]) for axis in reduced)  # the samples' own numbers are kept too
    if exact:
        numbers = 3 * numbers + each + each * exact // len(axes["source"])
    elif reduced:
        numbers += each
    numbers += math.prod(map(len, m.vacuum_axes(dims).values())) if m.vacuum_axes(dims) else 0
    return 16 * numbers + 8192
