"""Fields of 12 x 12 matrices: sources, their solutions, and what is done to them before they are contracted."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from core_architecture.graph.contractions import Sequential
from core_architecture.graph.node import HOP, Code, Loop, Node, Number
from core_architecture.graph.scopes import Samples
from core_architecture.plan.gamma import DIRECTIONS
from core_architecture.plan.identity import Identity
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import UNTWISTED, Twist, mass_of, twist_of


class Dirac(Node):
    """The operator of a quark: a mass, a csw and a tolerance, all in job.json.

    It opens no scope, since leaving `useGauge` destroys a multigrid set-up. Each solve names its links instead.
    """

    quark: str

    def variable(self, code: Code) -> str:
        return mass_of(self.quark) + "_twisted" * self.is_twisted

    @property
    def is_twisted(self) -> bool:
        return any(twist_of(self.quark))

    def entry(self, code: Code) -> str:
        """Its parameters in main.py, such as job.light."""
        return code.of(("entry", self), "quark") if self.is_twisted else f"job.{self.quark}"

    def entry_lines(self, code: Code) -> list[str]:
        return [f'{self.entry(code)} = job.quarks["{self.quark}"]'] * self.is_twisted

    def lines(self, code: Code) -> list[str]:
        quark, anisotropy = self.entry(code), code.ensemble.anisotropy
        clover = f"clover_coeff_t={quark}.csw, clover_coeff_r={quark}.csw, "
        if anisotropy:  # PyQUDA divides by clover_coeff_r, so the Wilson action must leave it out
            clover = f"xi_0={quark}.xi_0, clover_coeff_t={quark}.csw, clover_coeff_r={quark}.csw_spatial, "
            clover *= bool(anisotropy.csw_temporal)
        lines = [
            *self.entry_lines(code),
            f"{code[self]} = core.getDirac(",
            f"    latt_info, {quark}.mass, {quark}.tolerance, job.max_iterations,",
            f"    {clover}multigrid={quark}.multigrid,",
            ")",
        ]
        if self.is_twisted or code.ensemble.t_boundary == "dirichlet":
            lines.append(f"{code.use('runtime.solver.keep_whole_links')}({code[self]})  # its links are not in SU(3)")
        return lines


class Field(Node):
    @property
    def size(self) -> float:
        return 1

    def flops(self, dims: Site) -> float:
        return HOP


class Source(Field):
    """Each kind of source has its own."""

    samples: Loop


class Solve(Field):
    """D^-1 source"""

    source: Node
    dirac: Dirac
    links: Node

    def identity(self) -> Identity:
        return {"kind": "propagator", "quark": self.dirac, "links": self.links, "source": self.source}

    @property
    def is_forward(self) -> bool:
        return not any(isinstance(node, Solve | Sequential) for node in self.ancestry[:-1])

    def variable(self, code: Code) -> str:
        return f"S_{self.dirac.quark[0]}" if self.is_forward else "X"

    def lines(self, code: Code) -> list[str]:
        arguments = code[self.dirac], code[self.source], self.dirac.entry(code), code[self.links]
        return [f"{code[self]} = {code.use('runtime.solver.solve')}({', '.join(arguments)})"]


class StaticLine(Field):
    """P+ U_t(x0 + t - 1)^dag ... U_t(x0)^dag above the source, and zero elsewhere"""

    samples: Samples
    links: Node

    def variable(self, code: Code) -> str:
        return "S_static"

    def lines(self, code: Code) -> list[str]:
        arguments = f"{code[self.links]}, {code[self.samples]}, job.t_boundary"
        return [f"{code[self]} = {code.use('runtime.sites.static_propagator')}({arguments})"]


class Smear(Field):
    """(1 + width^2 / (4 steps) Laplacian)^steps field"""

    field: Node
    links: Node
    width_and_steps: Number

    def identity(self) -> Identity:
        return {"kind": "Gaussian", "width_and_steps": self.width_and_steps, "links": self.links, "of": self.field}

    @property
    def on_one_slice(self) -> bool:
        """A whole propagator is left to QUDA, whose kernel moves less memory than CuPy does."""
        return isinstance(self.lineage[-1], Source | Sequential)

    def variable(self, code: Code) -> str:
        return "smeared_source" if self.field.inline else f"{code[self.field]}_smeared"

    def lines(self, code: Code) -> list[str]:
        if self.on_one_slice:
            smear = code.use("runtime.smearing.smear_source")
        else:
            smear = f"{code.use('pyquda_utils.source')}.gaussianSmear"
        return [f"{code[self]} = {smear}({code[self.field]}, {code[self.links]}, *{code[self.width_and_steps]})"]

    def flops(self, dims: Site) -> float:
        return HOP * (1 + 6 * self.width_and_steps.value[1] / (dims[3] if self.on_one_slice else 1))


class Shift(Field):
    """U_mu(x) field(x + mu), where mu + 4 is a step backwards"""

    field: Node
    links: Node
    mu: int

    def variable(self, code: Code) -> str:
        return f"D{DIRECTIONS[self.mu % 4]}_{code[self.field]}"

    def lines(self, code: Code) -> list[str]:
        shifted = code.use("runtime.quarks.shifted")
        return [f"{code[self]} = {shifted}({code[self.field]}, {code[self.links]}, {self.mu})"]


class Paths(Loop):
    """Each path of a Wilson line, along which the fields are shifted link by link, each with its quark's twist."""

    fields: tuple[Node, ...]
    links: Node
    paths: Number
    is_line: bool = True
    """If not, it only moves the fields, and no twist enters."""

    depth: ClassVar[int] = 5
    skips_finished: ClassVar[bool] = False

    def variable(self, code: Code) -> str:
        return "n"

    def header(self, code: Code) -> list[str]:
        displaced = ", ".join(code[Displaced(self, field)] for field in self.fields)
        fields = ", ".join(code[field] for field in self.fields)
        arguments = f"[{fields}], {code[self.links]}, {code[self.paths]}"
        twists = [_twist_carried_by(field) for field in self.fields if self.is_line]
        arguments += f", twists={twists}" * any(map(any, twists))
        walk = f"{code.use('runtime.quarks.wilson_lines')}({arguments})"
        return [f"for {code[self]}, {displaced} in {walk}:"]

    def turns(self, m: Measurement, dims: Site) -> Sequence[Hashable]:
        return range(len(self.paths.value))

    @property
    def arguments(self) -> list[str]:
        return ["path=n"]

    def flops(self, dims: Site) -> float:
        mean_length = sum(map(len, self.paths.value)) / len(self.paths.value)
        return HOP * len(self.fields) * mean_length


def _twist_carried_by(field: Node) -> Twist:
    operators = [dirac for node in field.ancestry for dirac in node.inputs if isinstance(dirac, Dirac)]
    return twist_of(operators[-1].quark) if operators else UNTWISTED


class Displaced(Node):
    """W(x, x + path) field(x + path). The loop over paths makes it."""

    paths: Paths
    field: Node

    def variable(self, code: Code) -> str:
        return f"W{code[self.field]}"

    @property
    def size(self) -> float:
        return 1
