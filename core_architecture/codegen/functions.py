"""The functions of contractions.py, as lines of Python."""

from collections import Counter
from dataclasses import dataclass, field, replace

from core_architecture.codegen.names import Names
from core_architecture.codegen.notation import array_code, number, signed_sum, spin_code
from core_architecture.graph.contractions import Contraction
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.wick.determinants import Determinant, End
from core_architecture.wick.terms import Route, Term

_SHARED = 3  # from so many terms on, their common product of propagators is formed once


@dataclass
class Function:
    contraction: Contraction
    measurement: Measurement
    name: str
    parameters: list[str]
    products: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each row's label, and the pieces of its sum."""


class Module:
    def __init__(self, contractions: list[Contraction], plan: Plan, names: Names) -> None:
        self._names = names
        self.matrices: dict[str, str] = {}
        self.ends: dict[str, dict[str, str]] = {}
        self.imports: set[str] = set()
        self.functions = [self._function(contraction, plan[contraction.measurement]) for contraction in contractions]

    def _function(self, contraction: Contraction, m: Measurement) -> Function:
        names = self._names
        function = Function(contraction, m, names.function(contraction), [names[S] for S in contraction.propagators])
        terms = [part for part in contraction.parts if isinstance(part, Term)]
        uses = Counter(_product(term) for term in terms if 0 < len(term.spins) <= 2 and not term.open)
        shared = {}
        for n, product in enumerate(product for product, count in uses.items() if count >= _SHARED):
            shared[product] = names.of(("product", n), "product")
            function.products[shared[product]] = self._einsum(product)

        labels = [""] if contraction.place == "source" else m.row_labels
        for row, expression in contraction.rows:
            pieces = [(part.coefficient, self._part(part, function.name, shared)) for part in expression]
            function.rows.append((labels[row].replace("`", ""), signed_sum(pieces)))
        return function

    def _part(self, part: Term | Determinant, owner: str, shared: dict[Term, str]) -> str:
        if isinstance(part, Determinant):
            self.imports |= {"End", "determinants"}
            ends = self._end(part.sink, f"{owner}_sink"), self._end(part.source, f"{owner}_source")
            return f"determinants([{', '.join(map(self._line, part.lines))}], {', '.join(ends)})"
        if not part.open and part.spins and (product := _product(part)) in shared:
            subscripts = ",".join([f"x{product.open}", *(indices for _, indices in part.spins)])
            return f'einsum("{subscripts}->x", {", ".join([shared[product], *self._matrices(part)])})'
        return self._einsum(part)

    def _einsum(self, term: Term) -> str:
        self.imports |= {"einsum", *["eps"] * len(term.epsilons)}
        lines = [self._line(line) for line, _ in term.lines]
        return f'einsum("{term.subscripts}", {", ".join(lines + self._matrices(term) + ["eps"] * len(term.epsilons))})'

    def _line(self, line: Route) -> str:
        return self._names[line.propagator] + ".conj()" * line.conjugate

    def _matrices(self, term: Term) -> list[str]:
        for spin, _ in term.spins:
            self.imports.add("gamma")
            self.matrices.setdefault(self._names.spin(spin), spin_code(spin))
        return [self._names.spin(spin) for spin, _ in term.spins]

    def _end(self, end: End, wanted: str) -> str:
        weights = (f"({r}, {component}, {monomial}, {number(w)})" for r, component, monomial, w in end.weights)
        arguments = {
            "bases": f"[{', '.join(map(array_code, end.bases))}]",
            "monomials": repr([list(components) for components in end.monomials]),
            "weights": f"[{', '.join(weights)}]",
        }
        if end.open_basis is not None:
            arguments["open_basis"] = array_code(end.open_basis)
        name = self._names.of(tuple(arguments.values()), wanted)
        self.ends[name] = arguments
        return name


def _product(term: Term) -> Term:
    """The term without its spin matrices, whose indices are left open."""
    indices = "".join(sorted(index for _, pair in term.spins for index in pair))
    return replace(term, coefficient=1, spins=(), open=indices)
