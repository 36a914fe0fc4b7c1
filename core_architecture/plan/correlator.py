"""What two- and three-point functions share: a source, a sink, and the spin, momenta and Wilson line between them."""

from __future__ import annotations

import itertools
from typing import Annotated, Any, ClassVar, Literal

from pydantic import NonNegativeInt, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan import walls
from core_architecture.plan.brackets import bracket_momenta, check_momenta
from core_architecture.plan.dirichlet import source_time
from core_architecture.plan.disconnected import has_diagrams
from core_architecture.plan.ends import SHAPES, Placement, Sink, Source, SpinText, smearing_parameters
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import LinkSmearing, Smearing, WilsonLine, path_steps
from core_architecture.plan.hadron_pairs import check_pair
from core_architecture.plan.identity import Identity, identity_of, spin_identity
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.noise import VolumeNoise
from core_architecture.plan.shape import Site
from core_architecture.plan.sloppy import Sloppy
from core_architecture.plan.static import Static
from core_architecture.plan.twists import in_order
from core_architecture.plan.valence import Valence
from core_architecture.plan.walls import AT_REST, Momentum

MAX_ROWS = 4096
Momenta = Annotated[list[Momentum], one_to(2048), Distinct]


class Correlator(Valence):
    """`gi` is averaged over i = x, y, z, with the same i wherever it stands, unless `spin` is set."""

    source: Source
    sink: Sink
    pairs: Literal["diagonal", "matrix"] = "diagonal"
    """The n-th sink operator with the n-th source operator, or each with each."""
    projectors: Annotated[list[SpinText], one_to(32), Distinct] | None = None
    """P in Tr[P C], for baryons only. The default is P+."""
    spin: Literal["1/2", "3/2"] | None = None
    """For baryon operators with `gi`: sum_ij Tr[P Pi_ij <O_j Obar_i>], with Pi = gi gj / 3 or delta_ij - gi gj / 3."""
    momenta: Momenta = [AT_REST]
    """The sink's, in units of 2 pi / L."""
    line: WilsonLine | None = None
    derivative_links: LinkSmearing | None = None
    """Those of every Dx, Dy, Dz and Dt."""
    smear_first: bool = False
    """The source is smeared and then differentiated, as in Chroma. By default it is the conjugate of such a sink."""
    times: Annotated[list[NonNegativeInt], one_to(4096), Distinct] | None = None
    """The values of t or tau to keep. The default is all."""
    static: Static | None = None
    sloppy: Sloppy | None = None
    disconnected: VolumeNoise | None = None
    """The noise of the loops of its disconnected diagrams, which the plan then gains. `corr` stays connected."""

    time_axis: ClassVar[str]

    @property
    def placement(self) -> Placement:
        return self.source

    @property
    def fermionic(self) -> bool:
        return parse_operator(self.sink.operators[0]).fermionic

    @property
    def spin_projectors(self) -> list[str]:
        """The projector axis: empty for an even number of quark fields."""
        return (self.projectors or ["P+"]) if self.fermionic else []

    @property
    def operator_pairs(self) -> list[tuple[str, str]]:
        """(sink, source), in the order of the result's axes."""
        if self.pairs == "matrix":
            return list(itertools.product(self.sink.operators, self.source.operators))
        return list(zip(self.sink.operators, self.source.operators, strict=True))

    @property
    def operators(self) -> list[str]:
        return self.source.operators + self.sink.operators

    @property
    def has_derivative(self) -> bool:
        return any(parse_operator(text).has_derivative for text in self.operators + self.insertions)

    def derivative_dressing(self, operator: str, at_source: bool = True) -> tuple[LinkSmearing | None, bool]:
        """An operator with a derivative is one interpolator only where these agree."""
        if not parse_operator(operator).has_derivative:
            return None, False
        return self.derivative_links, self.smear_first and at_source

    @property
    def smearings(self) -> list[Smearing]:
        return [end.smearing for end in (self.source, self.sink) if end.smearing]

    @property
    def static_flavours(self) -> set[str]:
        return set(self.static.flavours) if self.static else set()

    @property
    def ends(self) -> dict[str, Source | Sink]:
        return {"source": self.source, "sink": self.sink}

    @property
    def wall_momenta(self) -> dict[str, dict[str, Momentum]]:
        """For each end with quark momenta, those of its fields that move."""
        found = {}
        for name, end in self.ends.items():
            momenta = {field: walls.momentum_of(end.quark_momenta, field) for field in walls.fields_in(end.operators)}
            found[name] = {field: k for field, k in momenta.items() if any(k)}
        return {name: moving for name, moving in found.items() if moving}

    @property
    def source_momenta(self) -> list[Momentum]:
        return self.momenta

    @property
    def quarks(self) -> list[str]:
        """A flavour that stands in a current alone could only form a loop."""
        return in_order(map(self.quark, self.flavours - self.static_flavours))

    @property
    def row_labels(self) -> list[str]:
        choices = itertools.product(self.operator_pairs, self.spin_projectors or [""], self.insertions or [""])
        rows = [(sink, source * (self.pairs == "matrix"), *others) for (sink, source), *others in choices]
        varying = [column for column in zip(*rows, strict=True) if len(set(column)) > 1]
        return [" with ".join(f"`{column[row]}`" for column in varying) for row in range(len(rows))]

    @property
    def is_gauge_invariant(self) -> bool:
        linked = not (self.line and self.line.unit)
        return super().is_gauge_invariant and self.source.local and self.sink.local and linked

    @property
    def noise_moves(self) -> bool:
        """Whether the source is a noise wall that may have momentum."""
        noisy = self.source.noise and not self.source.local
        return bool(noisy) and {*self.momenta, *getattr(self, "transfers", ())} != {AT_REST}

    @property
    def is_connected_part(self) -> bool:
        return has_diagrams(self.source.operators, self.sink.operators, self.insertions)

    def in_the_mean(self) -> Correlator:
        """A noise wall's is the point source's."""
        point = self.source.model_copy(update={"shape": "point"})
        return self.model_copy(update={"source": point}) if self.source.noise else self

    def bracket(self, place: str, between: str = "") -> str:
        """The expectation value in the definition, with the sink at a place."""
        if not self.fermionic:
            return f"<O({place}) {between}O'^dag(x0)>"
        if self.spin:
            return f"sum_ij Tr[P Pi_ij <O_j({place}) {between}Obar'_i(x0)>]"
        return f"Tr[P <O({place}) {between}Obar'(x0)>]"

    @property
    def ingredients(self) -> str:
        lists = {"O": self.sink.operators, "O'": self.source.operators, "J": self.insertions, "P": self.spin_projectors}
        parts = [f"{symbol} = {alternatives(texts)}" for symbol, texts in lists.items() if texts]
        if self.spin:
            parts.append(f"Pi_ij = {'delta_ij - ' * (self.spin == '3/2')}gi gj / 3")
        elif any(map(has_index, itertools.chain(*lists.values()))):
            parts.append("averaged over i = x, y, z")
        if self.source.noise:
            parts.append(f"the mean over x0 on its slice estimated with {self.source.noise.group} noise")
        return f"with {'; '.join(parts)}."

    def identity(self) -> Identity:
        return super().identity() | {
            "source": self.source.identity(),
            "sink": self.sink.identity(),
            "sloppy": identity_of(self.sloppy),
            "disconnected": identity_of(self.disconnected),
            "pairs": self.pairs,
            "projectors": list(map(spin_identity, self.spin_projectors)),
            "spin": self.spin,
            "momenta": self.momenta,
            "line": identity_of(self.line),
            "derivative_links": identity_of(self.derivative_links),
            "smear_first": self.smear_first or None,
            "times": self.times,
            "static": identity_of(self.static),
            "quark_momenta": self.wall_momenta or None,
        }

    def corrections(self, ensemble: Ensemble) -> Identity:
        crosses = self.line and self.line.leaves_its_slice and ensemble.boundary_sign < 0
        return {"line takes the boundary's sign": True} if crosses else {}

    def channel_axes(self) -> Axes:
        axes: Axes = {
            "sink_operator": self.sink.operators,
            "source_operator": self.source.operators if self.pairs == "matrix" else [],
            "projector": self.spin_projectors,
        }
        return {axis: labels for axis, labels in axes.items() if labels}

    def path_axes(self) -> Axes:
        return {"displacement": self.line.paths} if self.line else {}

    @property
    def windows(self) -> Axes:
        return {self.time_axis: self.times} if self.times else {}

    def parameters(self) -> dict[str, Any]:
        paths = [list(path_steps(path)) for path in self.line.paths] if self.line else None
        ends = self.source.parameters() | smearing_parameters("sink", self.sink.smearing)
        ends |= self.sloppy.parameters() if self.sloppy else {}
        ends |= self.source.noise.parameters() if self.source.noise else {}
        for end, moving in self.wall_momenta.items():
            ends |= {f"wave_{end}_{field}": walls.wave_of(field, k) for field, k in moving.items()}
        if momenta := bracket_momenta(self.sink.operators):
            ends["bracket_momenta"] = list(map(list, momenta))
        return ends | {"fermionic": self.fermionic, "times": self.times, "paths": paths}

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        check_times("The time", self.times or [], ensemble.dims)
        if self.sloppy:
            self.sloppy.check(ensemble, self.quarks, len(self.source.sites(ensemble.dims)))
        if self.line:
            self.line.check(self.gauge_fixing.gauge if self.gauge_fixing else ensemble.gauge_fixed)
        if self.source.quark_momenta or self.sink.quark_momenta:
            self._check_walls()
        rows = len(self.operator_pairs) * len(self.spin_projectors or [1]) * len(self.insertions or [1])
        if rows > MAX_ROWS:
            raise Refusal(
                f"It has {rows:,} combinations of operators, projectors and currents.",
                f"Split it into measurements of at most {MAX_ROWS:,}.",
            )

    def _check_walls(self) -> None:
        if self.source.noise:
            raise Refusal("A noise wall can't be combined with quark momenta.", "Give the hadron's `momentum`.")
        for name, end in self.ends.items():
            walls.check_wall(name, end.quark_momenta, end.operators)
        start, finish = (walls.totals(end.quark_momenta, end.operators)[0] for end in self.ends.values())
        if not self.sink.local and self.momenta != [finish]:
            mend = "Leave out `momentum`, which follows from the wall."
            raise Refusal(f"The sink's quarks add up to the momentum {finish}, and it can have no other.", mend)
        if SHAPES[self.source.shape].summed:
            walls.check_source_momenta(start, self.source_momenta)

    def check_dirichlet(self, dims: Site) -> None:
        source_time(self.source, dims)
        if self.line and self.line.has_time_links:
            raise Refusal("A line with steps in time would cross the Dirichlet boundary.", "Keep it in space.")

    @model_validator(mode="after")
    def _check_static(self) -> Correlator:
        static = self.static_flavours
        inserted = set().union(*(parse_operator(text).flavours for text in self.insertions))
        bilinears = [one for text in self.operators for one in parse_operator(text).bilinears]
        differentiated = {one.quark for one in bilinears if one.forward}
        differentiated |= {one.antiquark for one in bilinears if one.backward}
        rules = (
            (static & differentiated, "a derivative can't act on a static quark; let it act on the other field alone"),
            (static - self.flavours, "a static flavour stands in none of its operators"),
            (not self.quarks, "all its quarks are static, which makes it a Wilson loop or a constant"),
            (static & self.twists.keys(), "a static quark can't be twisted"),
            (static & inserted, "a static quark can only be a spectator, and can't stand in a current"),
            (not (self.source.local and self.sink.local), "a static quark needs a point source and a point sink"),
            (self.momenta != [AT_REST], "a static quark stays on its site, so the hadron has no momentum"),
        )
        for broken, cause in rules if static else ():
            if broken:
                raise ValueError(cause)
        return self

    @model_validator(mode="after")
    def _check_ends(self) -> Correlator:
        currents, shape = self.insertions, self.sink.shape
        sinks = list(map(parse_operator, self.sink.operators))
        sources = list(map(parse_operator, self.source.operators))
        carriers = list(map(parse_operator, currents)) or sinks
        local = sources + sinks if currents else sources
        for sink, source in itertools.product(self.sink.operators, self.source.operators):
            check_pair(sink, source)
        check_momenta(self.sink.operators, self.momenta)
        apart = any(operator.bracketed for operator in sinks)
        rules = (
            (apart and currents, "only a two-point function's sink can have brackets with momenta"),
            (apart and self.disconnected, "beside brackets with momenta, disconnected diagrams need distillation"),
            (apart and not self.sink.local, "each bracket is summed by itself, so the sink can't be a wall"),
            (apart and (self.source.noise or self.source.quark_momenta or self.static),
             "brackets with momenta need a plain point or wall source, with no noise, quark momenta or static quark"),
            (apart and (self.line or self.has_derivative),
             "beside brackets with momenta, a Wilson line or a derivative needs distillation"),
            (self.pairs == "diagonal" and len(sinks) != len(sources),
             "the two ends list different numbers of operators; set `pairs: matrix`"),
            (len({operator.fermionic for operator in sinks + sources}) > 1,
             "baryon and meson operators can't meet in one correlator, which would be exactly zero"),
            (self.projectors and not self.fermionic, "`projectors` need operators with an open spin index"),
            (self.spin and not (self.fermionic and all(map(has_index, self.operators))),
             "`spin` needs baryon operators with `gi` at both ends, such as (u C gi u) u"),
            (self.spin and any(map(has_index, currents + self.spin_projectors)),
             "with `spin`, only the source and the sink may hold `gi`"),
            (any(operator.displaced for operator in local),
             "W may stand in the sink of a two-point function or in a current, and nowhere else"),
            (any(operator.conserved for operator in sinks + sources), "the conserved current can only be a current"),
            (self.line and not all(operator.displaced for operator in carriers),
             "with `line`, each sink operator or current needs a W, as in `dbar g5 W u`"),
            (not self.line and any(operator.displaced for operator in carriers), "W needs `line` to give its paths"),
            (self.smear_first and not (self.source.smearing and any(operator.has_derivative for operator in sources)),
             "`smear_first` needs a smeared source with a derivative"),
            (self.derivative_links and not self.has_derivative, "`derivative_links` need a derivative, such as Dz"),
            (self.line and self.line.unit and self.line.links, "a line with `unit: true` has no links to smear"),
            (any(end.quark_momenta and not SHAPES[end.shape].summed for end in self.ends.values()),
             "quark momenta need a wall"),
            (not self.sink.local and not self.sink.quark_momenta and self.momenta != [AT_REST],
             f"a {shape} sink has zero momentum, unless its quarks are given momenta"),
            (not self.sink.local and self.line and not currents, f"a {shape} sink can't carry a Wilson line"),
        )  # fmt: skip
        for broken, cause in rules:
            if broken:
                raise ValueError(cause)
        for ends, *others in itertools.product(self.operator_pairs, self.spin_projectors or ["1"], currents or ["1"]):
            if sum(map(has_index, [*ends, *others])) == 1:
                raise ValueError("`gi` stands once only, so its i has no partner; choose gx, gy or gz")
        return self

    def companions(self) -> list[dict[str, Any]]:
        if self.disconnected:
            raise ValueError("disconnected diagrams are built for two- and three-point functions only")
        return []

    @model_validator(mode="after")
    def _check_companions(self) -> Correlator:
        self.companions()
        return self


def check_times(name: str, times: list[int], dims: Site) -> None:
    if times and max(times) >= dims[3]:
        raise Refusal(
            f"{name} {max(times)} lies outside a lattice of {dims[3]} time slices.",
            f"Keep it below {dims[3]}, or choose another --ensemble.",
        )


def alternatives(texts: list[str]) -> str:
    return " | ".join(texts[:16]) + (f" | ... ({len(texts)} in all)" if len(texts) > 16 else "")
