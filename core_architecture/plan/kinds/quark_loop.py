"""L(t) = - sum_d eta_d^dag [ slice t: exp(i q.x) G ] S eta_d, whose mean is sum_x exp(i q.x) <qbar G q (x, t)>"""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import NonNegativeInt, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON, SUMS, common
from core_architecture.plan.clauses.derivatives import DERIVATIVE_LINKS, derivative_links
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.lines import LINES, can_carry_line, displaced, wilson_line
from core_architecture.plan.clauses.momenta import momenta_form, read_momenta, write_momenta
from core_architecture.plan.clauses.noise import WALL_FORM, hits_and_dilution, volume_clauses, volume_noise
from core_architecture.plan.clauses.quark_flow import QUARK_FLOW, quark_flow
from core_architecture.plan.clauses.spin import GAMMAS, read_gammas
from core_architecture.plan.clauses.states import State, operator
from core_architecture.plan.clauses.valence import TWIST, flavours_of, twists
from core_architecture.plan.clauses.values import wholes
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording, setting
from core_architecture.plan.correlator import AT_REST, Momenta, check_times
from core_architecture.plan.ends import OperatorText
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import LinkSmearing, WilsonLine, path_steps
from core_architecture.plan.identity import Identity, identity_of, operator_identity
from core_architecture.plan.language import parse_operator
from core_architecture.plan.loops import check_loop, leaves_slice
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.noise import VolumeNoise
from core_architecture.plan.quantities.two_point import with_gammas
from core_architecture.plan.quark_flow import QuarkFlow
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import in_order
from core_architecture.plan.valence import Valence


class QuarkLoop(Valence):
    """L(t) = sum_x exp(i q.x) <J(x, t)>, estimated with noise. Times and phases count from the origin."""

    kind: Literal["quark_loop"] = "quark_loop"
    currents: Annotated[list[OperatorText], one_to(256), Distinct]
    """Sums of bilinears, each of one flavour."""
    noise: VolumeNoise = VolumeNoise()
    slices: Annotated[list[NonNegativeInt], one_to(1024), Distinct] | None = None
    """The noise is zero on all other time slices, and only these are measured. The default is all."""
    transfers: Momenta = [AT_REST]
    line: WilsonLine | None = None
    derivative_links: LinkSmearing | None = None
    flow: QuarkFlow | None = None
    """Of the noise and the solution alike."""

    @property
    def has_derivative(self) -> bool:
        return any(parse_operator(text).has_derivative for text in self.currents)

    @property
    def flavours(self) -> set[str]:
        return flavours_of(self.currents)

    @property
    def definition(self) -> str:
        return "L(t) = - sum_d sum_x exp(i q.x) eta_d^dag(x, t) G [S eta_d](x, t)"

    @property
    def ingredients(self) -> str:
        listed = " | ".join(self.currents[:16]) + " | ..." * (len(self.currents) > 16)
        return f"with qbar G q = {listed}; eta_d the diluted parts of {self.noise.group} noise."

    def remarks(self) -> list[str]:
        return ["no vacuum value is subtracted, and a product of two loops must use different hits"]

    def identity(self) -> Identity:
        return super().identity() | {
            "currents": list(map(operator_identity, self.currents)),
            "noise": self.noise.identity(),
            "slices": self.slices,
            "flow": identity_of(self.flow),
            "transfers": self.transfers,
            "line": identity_of(self.line),
            "derivative_links": identity_of(self.derivative_links),
        }

    def axes(self, dims: Site) -> Axes:
        return {
            "hit": list(range(self.noise.hits)),
            **({"probe": list(range(self.noise.probes))} if self.noise.probes else {}),
            "current": self.currents,
            "q": self.transfers,
            **({"displacement": self.line.paths} if self.line else {}),
            **(self.flow.axes() if self.flow else {}),
            "t": list(range(dims[3])),
        }

    @property
    def windows(self) -> Axes:
        return {"t": self.slices} if self.slices else {}

    def parameters(self) -> dict[str, Any]:
        paths = [list(path_steps(path)) for path in self.line.paths] if self.line else None
        flow = self.flow.parameters() if self.flow else {}
        return self.noise.parameters() | flow | {"times": self.slices, "paths": paths}

    @property
    def quarks(self) -> list[str]:
        return in_order(map(self.quark, self.flavours))

    @property
    def row_labels(self) -> list[str]:
        return [f"`{text}`" for text in self.currents] if len(self.currents) > 1 else [""]

    @property
    def is_gauge_invariant(self) -> bool:
        """Only its mean over the noise is."""
        return False

    def check(self, ensemble: Ensemble) -> None:
        super().check(ensemble)
        check_times("The time slice", self.slices or [], ensemble.dims)
        self.noise.check(ensemble.dims)
        if self.gauge_fixing:
            raise Refusal(
                "A loop can't be checked in a gauge that the job fixes: each hit would depend on the colour "
                "rotations that the fixing leaves free.",
                "Write `no gauge fixing`; its mean is the same. For `no links`, take an ensemble with `gauge_fixed`.",
            )
        if self.flow:
            self.flow.check(ensemble)
        if self.line:
            self.line.check(ensemble.gauge_fixed)

    @model_validator(mode="after")
    def _check_currents(self) -> QuarkLoop:
        if self.derivative_links and not self.has_derivative:
            raise ValueError("`derivative_links` need a derivative, such as Dz")
        if self.flow and self.slices:
            raise ValueError("the flow spreads the quark fields over time, so it needs volume noise")
        if self.flow:
            self.flow.check_operators(self.currents, self.line, self.derivative_links)
        for text in self.currents:
            check_loop(text, self.line is not None, self.quark)
            if self.slices and leaves_slice(text):
                raise ValueError(f"`{text}` has its antiquark on the next slice too, so it needs volume noise")
        return self


def _on_slices(values: Keys) -> Keys:
    kernel = {key: values[key] for key in ("group", "seed") if key in values}
    return {"volume noise": kernel, "slices": values.get("times", [0])}


def _expand(draft: Draft) -> list[Entry]:
    currents = draft.take("currents")
    if draft.take("gammas"):
        currents = with_gammas(State(currents), draft.take("gammas")).operators
    entry = {"noise": volume_noise(draft), **draft.given("slices", "transfers")}
    if can_carry_line(currents) and draft.take("line.paths"):
        currents = list(map(displaced, currents))
        entry["line"] = wilson_line(draft, draft.take("line.paths"))
    elif any(parse_operator(text).displaced for text in currents):
        raise Refusal("The W needs its paths.", "Add a clause such as `lines z = 0..8`.")
    entry |= derivative_links(draft, currents, entry.get("line")) | twists(draft, flavours_of(currents))
    entry |= quark_flow(draft)
    probed = "probes" in entry["noise"]
    axes = ["hit", "current", "q", "t", *["displacement"] * ("line" in entry), *["probe"] * probed]
    flavours = "".join(sorted(parse_operator(currents[0]).flavours, key="udscb".index))
    entry |= common(draft, f"{flavours}_loop", axes)
    if probed and "probe" not in entry["reduce"] and not draft.take("each probe"):
        entry["reduce"]["probe"] = "mean"
    return [entry | {"currents": currents}]


WORDING = Wording(
    [
        Head(
            "quark-loops of of:OPERATORS",
            "quark loop of sbar s",
            _expand,
            lambda values: {"currents": list(map(operator, values["of"]))},
        )
    ],
    [
        Clause(GAMMAS, "gammas gt, gz g5 | all 16 gammas", sets=lambda values: {"gammas": read_gammas(values)}),
        *volume_clauses(lambda m: m.noise),
        Clause(WALL_FORM.replace("[wall [source]]", "wall [source]"), "Z2 noise wall at t = 4", sets=_on_slices),
        Clause(
            "[noise] on time-slices [t] slices:WHOLES",
            "noise on time slices 4, 8",
            lambda m: m.slices and f"noise on time slices {wholes(m.slices)}",
        ),
        *hits_and_dilution(lambda m: m.noise),
        Clause("seed seed:WHOLE", "seed 7"),
        Clause(
            "keep each [probing] vector",
            "keep each probing vector",
            lambda m: m.noise.probes and "probe" not in m.reduce and "keep each probing vector",
            setting({"each probe": True}),
        ),
        Clause(
            momenta_form("[momentum] transfer", "q"),
            "transfers (0,0,0), (0,0,1) | transfers with q^2 <= 2",
            lambda m: write_momenta("transfer", "transfers", "q", m.transfers),
            lambda values: {"transfers": read_momenta(values)},
        ),
        *LINES,
        DERIVATIVE_LINKS,
        TWIST,
        *QUARK_FLOW,
        SUMS,
        *COMMON,
    ],
    lambda m: f"quark loop of {', '.join(m.currents)}",
)
