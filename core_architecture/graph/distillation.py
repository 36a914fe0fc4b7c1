"""Distillation's nodes. Their arrays are kept on disk, so all but the eigenvectors hold no memory between steps."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import ClassVar

from core_architecture.graph.contractions import Output, Phases
from core_architecture.graph.links import SmearedLinks
from core_architecture.graph.node import Code, Node, Number
from core_architecture.graph.quarks import Solve
from core_architecture.graph.scopes import Samples
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.runtime.networks import Diagrams

COLOUR_VECTOR = 1 / 48  # in propagators
_SOLVES, _CORRELATORS = "runtime.distillation.solves", "runtime.distillation.correlators"


class LaplacianLinks(SmearedLinks):
    """The rehearsal takes fewer steps."""

    steps: Number

    in_words: ClassVar[str] = "the links of distillation's Laplacian"

    def variable(self, code: Code) -> str:
        return "laplacian_links"

    def lines(self, code: Code) -> list[str]:
        copy, smear = super().lines(code)
        return [copy, smear.replace(f"({self.smearing.steps},", f"({code[self.steps]},")]


class Eigenvectors(Node):
    """V(t), the lowest of minus the spatial Laplacian on each slice"""

    links: Node
    count: int
    eigenvectors_from: str | None
    perambulators_from: str | None

    def variable(self, code: Code) -> str:
        return "V"

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = {code.use(f'{_SOLVES}.Eigenvectors')}(job, {code[code.users[0]]}, {code[self.links]})"]

    @property
    def size(self) -> float:
        return self.count * COLOUR_VECTOR

    @property
    def scratch(self) -> float:
        """The eigensolver's Krylov space."""
        return 0 if self.eigenvectors_from else (self.count + max(self.count, 32) + 2) * COLOUR_VECTOR

    def flops(self, dims: Site) -> float:
        return 0 if self.eigenvectors_from else 2000 * (self.count + 16) ** 2


class Perambulator(Solve):
    """V(t)^dag D^-1 V(t0), from a sample's slice, or with no samples from every slice"""

    source: Eigenvectors
    samples: Samples | None = None

    in_words: ClassVar[str] = "perambulators"

    @property
    def only_checks(self) -> bool:
        return bool(self.source.perambulators_from)

    @property
    def is_forward(self) -> bool:
        return True

    def lines(self, code: Code) -> list[str]:
        arguments = f"{code[self.source]}, {code[self.dirac]}, {self.dirac.entry(code)}, {code[self.links]}"
        if self.samples:
            return [f"{code.use(f'{_SOLVES}.perambulator')}({arguments}, {code[self.samples]}[3])"]
        return [f"{code.use(f'{_SOLVES}.all_perambulators')}({arguments})"]

    @property
    def size(self) -> float:
        return 0

    @property
    def scratch(self) -> float:
        return 2


def solves_for(steps: Mapping[Perambulator, int], dims: Site) -> dict[Node, int]:
    """Of twelve columns, for nodes that are made so often. No slice is solved for twice."""
    slices: dict[object, int] = defaultdict(int)
    counts: dict[Node, int] = {}
    for node, repeats in sorted(steps.items(), key=lambda step: step[0].samples is not None):
        key = node.source, node.dirac
        new = min(repeats if node.samples else dims[3], dims[3] - slices[key])
        slices[key] += new
        counts[node] = math.ceil(new * (1 if node.only_checks else 4 * node.source.count) / 12)
    return counts


class Networks(Output):
    """Evaluates diagrams that stand in contractions.py under its title."""

    diagrams: Diagrams

    @property
    def title(self) -> str:
        return self.measurement

    def table(self, code: Code) -> str:
        return f'{code.use("contractions")}.DIAGRAMS["{self.title}"]'


class Vacuum(Networks):
    """<O(t)> on every slice"""

    vectors: Eigenvectors
    perambulators: tuple[Perambulator, ...]

    @property
    def title(self) -> str:
        return f"{self.measurement} vacuum"

    def lines(self, code: Code) -> list[str]:
        arguments = f"{code[code.users[0]]}, {self.table(code)}, {code[self.vectors]}"
        return [f"{code.use(f'{_CORRELATORS}.add_vacuum')}({arguments})"]

    def flops(self, dims: Site) -> float:
        return self.diagrams.order.flops / math.prod(dims[:3])


class Correlate(Networks):
    """Adds the matrix products of its diagrams to a measurement."""

    vectors: Eigenvectors
    samples: Samples
    after: tuple[Node, ...]
    """The perambulators, and any vacuum values."""
    repeats: int
    """For its momenta and paths."""

    def comments(self, users: Sequence[Measurement]) -> list[str]:
        return [users[0].definition, users[0].ingredients]

    def lines(self, code: Code) -> list[str]:
        arguments = code[code.users[0]], self.table(code), code[self.vectors], f"{code[self.samples]}[3]"
        return [f"{code.use(f'{_CORRELATORS}.add_diagrams')}({', '.join(arguments)})"]

    def flops(self, dims: Site) -> float:
        return self.repeats * self.diagrams.order.flops / math.prod(dims[:3])


class Norms(Output):
    """Adds sum |tau|^2 on each slice to a measurement."""

    vectors: Eigenvectors
    samples: Samples
    perambulator: Perambulator

    def lines(self, code: Code) -> list[str]:
        arguments = f"{code[code.users[0]]}, {code[self.vectors]}, {code[self.samples]}[3]"
        return [f"{code.use(f'{_CORRELATORS}.add_norms')}({arguments})"]


class Brackets(Networks):
    """Adds the rows whose sinks have brackets, from a point or a wall."""

    rows: tuple[int, ...]
    phases: Phases
    fields: tuple[tuple[str, Node], ...]
    """Each field of the sink, such as dbar, with its propagator."""

    def comments(self, users: Sequence[Measurement]) -> list[str]:
        return [users[0].definition, users[0].ingredients]

    def lines(self, code: Code) -> list[str]:
        (m,) = code.users
        arguments = self.table(code), code[self.phases], *(f"{name}={code[S]}" for name, S in self.fields)
        rows = f", rows={list(self.rows)}" * (len(self.rows) < len(m.row_labels))
        return [
            f"sums = {code.use('runtime.brackets.sum_brackets')}({', '.join(arguments)})",
            f"{code[m]}.add(sums{rows})",
        ]

    def flops(self, dims: Site) -> float:
        return sum(100 * 12 ** len(block.at_source) for block in self.diagrams.lines)
