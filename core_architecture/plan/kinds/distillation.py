"""C(t) = <O(t0 + t) O'(t0)^dag>, with V V^dag q for each quark field, and both ends summed over their slices"""

from __future__ import annotations

import itertools
from typing import Annotated, Any, ClassVar, Literal

from pydantic import NonNegativeInt, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.basis import Basis
from core_architecture.plan.brackets import bracket_momenta, check_momenta, terms_of
from core_architecture.plan.clauses.basis import listing, subjects_or_pairs
from core_architecture.plan.clauses.correlator import BETWEEN, write_subjects
from core_architecture.plan.clauses.wording import Head, Wording
from core_architecture.plan.correlator import AT_REST, MAX_ROWS, Momenta, alternatives, check_times
from core_architecture.plan.documents import Model
from core_architecture.plan.ends import EndOperators, SpinText
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import WilsonLine, path_steps
from core_architecture.plan.identity import Identity, identity_of, operator_identity, spin_identity
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.laplacian import Distilled, Slices
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.operators import MASS_OF, QUARKS
from core_architecture.plan.quantities import distillation as quantities
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import Flavour

MAX_FIELDS = 6
Diagrams = Literal["all", "connected", "direct", "annihilation", "loops"]


class DistilledSink(Model):
    operators: EndOperators


class DistilledSource(Slices):
    operators: EndOperators
    """Written as they annihilate the hadron, like the sink's; the conjugate is taken for you."""


class Distillation(Distilled):
    """C(t) = <O(t0 + t) O'(t0)^dag>, with V V^dag q for each quark field, and both ends summed over their slices."""

    kind: Literal["distillation"] = "distillation"
    source: DistilledSource
    sink: DistilledSink
    pairs: Literal["diagonal", "matrix"] = "diagonal"
    projectors: Annotated[list[SpinText], one_to(32), Distinct] | None = None
    """P in Tr[P C], for baryons only. The default is P+."""
    open_spin: bool = False
    """Keeps <O_a Obar_b> as a 4 x 4 matrix, in place of projectors."""
    spin: Literal["1/2", "3/2"] | None = None
    momenta: Momenta = [AT_REST]
    """Of both ends. With brackets it is their total."""
    line: WilsonLine | None = None
    """The paths of each W, at either end. Its links are the vectors'."""
    times: Annotated[list[NonNegativeInt], one_to(4096), Distinct] | None = None
    diagrams: Annotated[list[Diagrams], one_to(5), Distinct] = ["all"]
    """The Wick terms to keep; several make an axis. `direct`: each line joins the two ends. `loops`: a line starts
    and ends on one operator or bracket. `annihilation`: the rest. `connected` is all but the loops."""
    unannihilated: Annotated[list[Flavour], Distinct] = []
    """Flavours whose lines must all join the two ends."""
    basis: Basis | None = None
    """The quantum numbers from which a request has built the operators. Leave it out of operators of your own."""

    time_axis: ClassVar[str] = "t"

    @property
    def definition(self) -> str:
        product = "O_j(t0 + t) Obar'_i(t0)" if self.spin else "O(t0 + t) Obar'(t0)"
        value = f"sum_ij Pi_ij <{product}>" if self.spin else f"<{product}>"
        if not self.fermionic:
            value = "<O(t0 + t) O'^dag(t0)>"
        return f"C(t) = {f'Tr[P {value}]' if self.spin_projectors else value}"

    @property
    def ingredients(self) -> str:
        lists = {"O": self.sink.operators, "O'": self.source.operators, "P": self.spin_projectors}
        parts = [f"{symbol} = {alternatives(texts)}" for symbol, texts in lists.items() if texts]
        if self.basis:
            channel = f"isospin {self.basis.isospin}, row {self.basis.row} of {self.basis.irrep}"
            parts = [f"O and O' among the {len(self.sink.operators)} of {', '.join(self.basis.hadrons)} in {channel}"]
        if self.spin:
            parts.append(f"Pi_ij = {'delta_ij - ' * (self.spin == '3/2')}gi gj / 3")
        elif any(map(has_index, self.operators + self.spin_projectors)):
            parts.append("averaged over i = x, y, z")
        parts.append("each operator or bracket summed over its slice with exp(-i p.x)")
        return f"with {'; '.join(parts)}; V V^dag q for each q, with {self.vectors.count} eigenvectors in V."

    @property
    def operators(self) -> list[str]:
        return self.source.operators + self.sink.operators

    @property
    def operator_pairs(self) -> list[tuple[str, str]]:
        """(sink, source), in the order of the result's axes."""
        if self.pairs == "matrix":
            return list(itertools.product(self.sink.operators, self.source.operators))
        return list(zip(self.sink.operators, self.source.operators, strict=True))

    @property
    def fermionic(self) -> bool:
        """Whether its operators have an open spin index."""
        return parse_operator(self.sink.operators[0]).fermionic

    @property
    def odd(self) -> bool:
        """Whether they have an odd number of quark fields, so that the time boundary's sign is removed."""
        return parse_operator(self.sink.operators[0]).odd

    @property
    def spin_projectors(self) -> list[str]:
        return (self.projectors or ["P+"]) if self.fermionic and not self.open_spin else []

    @property
    def quarks(self) -> list[str]:
        flavours = set().union(*(parse_operator(text).flavours for text in self.operators))
        return sorted({MASS_OF[flavour] for flavour in flavours}, key=QUARKS.index)

    @property
    def has_vacuum(self) -> bool:
        """Whether the diagrams that are kept let some operator have a vacuum value."""
        for term in terms_of(self.operators):
            if term.flavour_numbers or set(term.fields) & set(self.unannihilated):
                continue
            if {"all", "loops"} & set(self.diagrams) or (len(term.brackets) > 1 and self.diagrams != ["direct"]):
                return True
        return False

    def is_equivalent(self, other: Any) -> bool:
        """Whether both are rows of one basis in equivalent frames, and measured alike, so that their means agree."""
        return bool(self.basis and getattr(other, "basis", None)) and self._but_for_row() == other._but_for_row()

    def _but_for_row(self) -> tuple[Any, ...]:
        own = {"operators"}
        labels = {"name": True, "notes": True, "momenta": True, "basis": {"row"}, "source": own, "sink": own}
        return self.model_dump(exclude=labels), sorted(map(abs, self.momenta[0]))  # type: ignore[arg-type]

    def identity(self) -> Identity:
        source = self.source.identity() | {"operators": list(map(operator_identity, self.source.operators))}
        return super().identity() | {
            "source": source,
            "sink": {"operators": list(map(operator_identity, self.sink.operators))},
            "pairs": self.pairs,
            "projectors": list(map(spin_identity, self.spin_projectors)),
            "open_spin": self.open_spin,
            "spin": self.spin,
            "momenta": self.momenta,
            "line": identity_of(self.line),
            "times": self.times,
            "diagrams": self.diagrams,
            "unannihilated": sorted(self.unannihilated),
        }

    def axes(self, dims: Site) -> Axes:
        spins = list(range(4)) if self.open_spin else []
        channels: Axes = {
            "source": self.placement.sites(dims),
            "sink_operator": self.sink.operators,
            "source_operator": self.source.operators if self.pairs == "matrix" else [],
            "projector": self.spin_projectors,
            "sink_spin": spins,
            "source_spin": spins,
        }
        return {axis: labels for axis, labels in channels.items() if labels} | self._last_axes(dims)

    def vacuum_axes(self, dims: Site) -> Axes:
        """Of `vacuum`, if it has one: <O> of each sink, then <O'^dag> of each source. Its t counts from the origin."""
        operators = self.sink.operators + [f"({text})^dag" for text in self.source.operators]
        return {"operator": operators, **self._last_axes(dims)} if self.has_vacuum else {}

    def _last_axes(self, dims: Site) -> Axes:
        axes: Axes = {
            "diagram": list(self.diagrams) if len(self.diagrams) > 1 else [],
            "p": self.momenta,
            "displacement": self.line.paths if self.line else [],
            "t": list(range(dims[3])),
        }
        return {axis: labels for axis, labels in axes.items() if labels}

    @property
    def windows(self) -> Axes:
        return {"t": self.times} if self.times else {}

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | {
            "fermionic": self.odd,
            "times": self.times,
            "paths": [list(path_steps(path)) for path in self.line.paths] if self.line else None,
            "bracket_momenta": list(map(list, bracket_momenta(self.operators))),
        }

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        check_times("The time", self.times or [], ensemble.dims)
        if self.basis:
            from core_architecture.plan.irreps import description

            description.check(self.basis, self.momenta[0], [self.source.operators, self.sink.operators], ensemble.dims)
        rows = len(self.operator_pairs) * len(self.spin_projectors or [1])
        if rows > MAX_ROWS:
            cause = f"It has {rows:,} combinations of operators and projectors."
            raise Refusal(cause, f"Split it into measurements of at most {MAX_ROWS:,}.")

    @model_validator(mode="after")
    def _check_ends(self) -> Distillation:
        operators, terms = list(map(parse_operator, self.operators)), terms_of(self.operators)
        bilinears = [bilinear for operator in operators for bilinear in operator.bilinears]
        baryons = any(len(factor.fields) > 2 for term in terms for factor in term.factors)
        displaced = any(operator.displaced for operator in operators)
        rules = (
            (self.pairs == "diagonal" and len(self.sink.operators) != len(self.source.operators),
             "the two ends list different numbers of operators; set `pairs: matrix`"),
            (len({operator.odd for operator in operators}) > 1,
             "baryon and meson operators can't meet in one correlator, which would be exactly zero"),
            (len({operator.fermionic for operator in operators}) > 1,
             "some operators have an open spin index, and others are single components; write all in one way"),
            ((self.projectors or self.open_spin) and not self.fermionic,
             "projectors and open spin indices need operators with an open spin index"),
            (self.projectors and self.open_spin, "a projector closes the spin indices, so they can't stay open"),
            (self.spin and not (self.fermionic and all(map(has_index, self.operators))),
             "`spin` needs baryon operators with `gi` at both ends, such as (u C gi u) u"),
            (self.spin and any(map(has_index, self.spin_projectors)),
             "with `spin`, only the source and the sink may hold `gi`"),
            (any(len(term.fields) > MAX_FIELDS for term in terms),
             f"a distilled operator may have {MAX_FIELDS} quark fields at most: three mesons, or two baryons"),
            (baryons and self.vectors.count < 3, "a baryon of fewer than 3 vectors is exactly zero"),
            (any(operator.conserved for operator in operators), "the conserved current can only be a current"),
            (any(3 in bilinear.derivatives for bilinear in bilinears) or (self.line and self.line.has_time_links),
             "a distilled operator lies in one time slice, so it can't hold Dt or a line with steps in t"),
            (self.line and not displaced, "with `line`, an operator needs a W, as in `dbar g5 W u`"),
            (displaced and not self.line, "W needs `line` to give its paths"),
            (self.line and (self.line.links or self.line.unit), "a distilled line takes the links of the vectors"),
        )  # fmt: skip
        for broken, cause in rules:
            if broken:
                raise ValueError(cause)
        check_momenta(self.operators, self.momenta)
        for ends, projector in itertools.product(self.operator_pairs, self.spin_projectors or ["1"]):
            if sum(map(has_index, [*ends, projector])) == 1:
                raise ValueError("`gi` stands once only, so its i has no partner; choose gx, gy or gz")
        numbers = {text: {str(term.flavour_numbers) for term in terms_of([text])} for text in self.operators}
        for sink, source in self.operator_pairs:
            if not numbers[sink] & numbers[source]:
                raise ValueError(f"the flavours of `{source[:80]}` and `{sink[:80]}` differ, so this is exactly zero")
        return self


WORDING = Wording(
    [
        Head(
            f"distilled two-point [function] {BETWEEN}",
            "distilled two-point of pion",
            quantities.two_point,
            subjects_or_pairs,
        )
    ],
    quantities.CLAUSES,
    lambda m: f"two-point of {m.basis.hadrons[0]}" if m.basis else f"two-point {write_subjects(m)}",
    listing,
)
