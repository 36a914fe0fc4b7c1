"""G(p', p) = (1/V) sum_xyz exp(-i p'.x) S_a(x, z) exp(i (p' - p).z) G S_b(z, y) exp(i p.y), for abar G b"""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON, SUMS, common
from core_architecture.plan.clauses.derivatives import DERIVATIVE_LINKS, derivative_links
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.lines import LINES, can_carry_line, displaced, wilson_line
from core_architecture.plan.clauses.spin import GAMMAS, read_gammas
from core_architecture.plan.clauses.states import State, operator
from core_architecture.plan.clauses.valence import TWIST, flavours_of, inherited, twists
from core_architecture.plan.clauses.values import counted, vectors
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording, setting
from core_architecture.plan.ends import OperatorText
from core_architecture.plan.fields import LinkSmearing, WilsonLine, path_steps
from core_architecture.plan.identity import Identity, identity_of, operator_identity
from core_architecture.plan.kinds.momentum_propagator import FOUR_MOMENTA, four_momenta
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.operators import MASS_OF
from core_architecture.plan.plane_waves import MATRIX_AXES, FourMomenta, FourMomentum, PlaneWaves
from core_architecture.plan.quantities.renormalisation_constants import set_defaults
from core_architecture.plan.quantities.two_point import with_gammas
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import UNTWISTED, check_links, quark_name


class Vertex(PlaneWaves):
    """A bilinear's connected Green function between two quarks, as a 12 x 12 matrix in Landau gauge."""

    kind: Literal["vertex"] = "vertex"
    currents: Annotated[list[OperatorText], one_to(256), Distinct]
    """Each a bilinear, or a sum of some with the same two flavours."""
    outgoing: FourMomenta | None = None
    """p', one for each of `momenta`. The default is p."""
    line: WilsonLine | None = None
    derivative_links: LinkSmearing | None = None

    @property
    def momentum_pairs(self) -> list[tuple[FourMomentum, FourMomentum]]:
        """(p, p')"""
        return list(zip(self.momenta, self.outgoing or self.momenta, strict=True))

    @property
    def has_transfer(self) -> bool:
        return self.outgoing not in (None, self.momenta)

    @property
    def solved_momenta(self) -> list[FourMomentum]:
        return list(dict.fromkeys(self.momenta + (self.outgoing or [])))

    @property
    def flavours(self) -> set[str]:
        return set().union(*(parse_operator(text).flavours for text in self.currents))

    @property
    def has_derivative(self) -> bool:
        return any(parse_operator(text).has_derivative for text in self.currents)

    @property
    def definition(self) -> str:
        return "G(p', p) = (1/V) sum_xyz exp(-i p'.x) S_a(x, z) exp(i (p' - p).z) G S_b(z, y) exp(i p.y)"

    @property
    def ingredients(self) -> str:
        return f"with abar G b = {' | '.join(self.currents[:16])}{' | ...' * (len(self.currents) > 16)}."

    @property
    def row_labels(self) -> list[str]:
        return [f"`{text}`" for text in self.currents] if len(self.currents) > 1 else [""]

    def remarks(self) -> list[str]:
        singlet = any(not parse_operator(text).terms[0].flavour_numbers for text in self.currents)
        return super().remarks() + ["the bilinear's own quark loop is left out"] * singlet

    def identity(self) -> Identity:
        return super().identity() | {
            "currents": list(map(operator_identity, self.currents)),
            "outgoing": self.outgoing if self.has_transfer else None,
            "line": identity_of(self.line),
            "derivative_links": identity_of(self.derivative_links),
        }

    def axes(self, dims: Site) -> Axes:
        """With a transfer, a label of p holds p and then p'."""
        labels = [p + out if self.has_transfer else p for p, out in self.momentum_pairs]
        paths = {"displacement": self.line.paths} if self.line else {}
        return {"current": self.currents, "p": labels, **paths, **MATRIX_AXES}

    def parameters(self) -> dict[str, Any]:
        paths = [list(path_steps(path)) for path in self.line.paths] if self.line else None
        return super().parameters() | {"outgoing": [list(out) for _, out in self.momentum_pairs], "paths": paths}

    @model_validator(mode="after")
    def _check_keys(self) -> Vertex:
        if self.outgoing and len(self.outgoing) != len(self.momenta):
            raise ValueError("the lists of incoming and outgoing four-momenta differ in length")
        if self.derivative_links and not self.has_derivative:
            raise ValueError("`derivative_links` need a derivative, such as Dz")
        if self.line and self.line.unit and self.line.links:
            raise ValueError("a line with `unit: true` has no links to smear")
        for text in self.currents:
            _check_bilinear(text, self.line is not None)
        check_links(self.currents, self.twist)
        return self


def _check_bilinear(text: str, lined: bool) -> None:
    parsed = parse_operator(text)
    if any(len(term.fields) != 2 for term in parsed.terms):
        raise ValueError(f"`{text}` is not a bilinear")
    if len({term.fields for term in parsed.terms}) > 1:
        raise ValueError(f"the terms of `{text}` have different quarks on their legs; list them one by one")
    if has_index(text):
        raise ValueError("`gi` has no partner here; choose gx, gy or gz")
    if any(bilinear.displaced != lined for bilinear in parsed.bilinears):
        raise ValueError(f"with `line`, each term of `{text}` needs a W" if lined else "W needs `line` for its paths")


def _in_and_out(values: Keys) -> Keys:
    """One momentum goes with each of the other side's."""
    incoming, outgoing = values["incoming"], values["outgoing"]
    if len(incoming) == 1 or len(outgoing) == 1:
        incoming, outgoing = incoming * len(outgoing), outgoing * len(incoming)
    return {"four-momenta": incoming, "outgoing": outgoing}


def _write_in_and_out(m: Vertex) -> str | None:
    if not m.has_transfer:
        return None
    return (
        f"four-{counted('momentum', 'momenta', m.momenta)} in {vectors(m.momenta)} and out {vectors(m.outgoing or [])}"
    )


def _expand(draft: Draft) -> list[Entry]:
    currents = draft.take("currents")
    if draft.take("gammas"):
        currents = with_gammas(State(currents), draft.take("gammas")).operators
    entry: Entry = {"momenta": four_momenta(draft), "outgoing": draft.take("outgoing")}
    if can_carry_line(currents) and draft.take("line.paths"):
        currents = list(map(displaced, currents))
        entry["line"] = wilson_line(draft, draft.take("line.paths"))
    elif any(parse_operator(text).displaced for text in currents):
        raise Refusal("The W needs its paths.", "Add a clause such as `lines z = 0..8`.")
    entry |= {"currents": currents} | derivative_links(draft, currents, entry.get("line"))
    entry |= twists(draft, flavours_of(currents))
    name = "_".join(parse_operator(currents[0]).terms[0].fields)
    entry |= common(draft, f"{name}_vertex", ["current", "p", *["displacement"] * ("line" in entry)])
    return [entry, *(_legs(entry) if draft.take("legs") else [])]


def _constants(draft: Draft) -> list[Entry]:
    set_defaults(draft)
    vertex, *legs = _expand(draft)
    return [vertex | {"name": "renormalisation_constants"}, *legs]


def _legs(entry: Entry) -> list[Entry]:
    """The propagators that amputate it."""
    used = [flavour for flavour in reversed(MASS_OF) if flavour in flavours_of(entry["currents"])]
    by_quark = {quark_name(flavour, entry["twists"].get(flavour, UNTWISTED)): flavour for flavour in used}
    momenta = list(dict.fromkeys(entry["momenta"] + (entry["outgoing"] or [])))
    shared = {"kind": "momentum_propagator", "auxiliary": True, "gauge_fixing": entry["gauge_fixing"]}
    legs = [{"name": f"{q}_momentum_propagator", "flavour": q, **inherited(entry, {q})} for q in by_quark.values()]
    return [shared | leg | {"momenta": momenta} for leg in legs]


WORDING = Wording(
    [
        Head(
            "(vertex | vertices) [function] of of:OPERATORS",
            "vertex of ubar gz g5 d",
            _expand,
            lambda values: {"currents": list(map(operator, values["of"]))},
        ),
        Head(
            "renormalisation constants [of of:OPERATORS]",
            "renormalisation constants",
            _constants,
            lambda values: {"currents": list(map(operator, values["of"]))} if values else {},
            "renormalisation_constants",
        ),
    ],
    [
        replace(FOUR_MOMENTA, write=lambda m: not m.has_transfer and FOUR_MOMENTA.write(m)),
        Clause(
            "four-momentum in incoming:FOURVECTORS [,] [and] out outgoing:FOURVECTORS",
            "four-momentum in (1,1,0,0.5) and out (0,1,1,0.5)",
            _write_in_and_out,
            _in_and_out,
        ),
        Clause(GAMMAS, "gammas gt, gz g5 | all 16 gammas", sets=lambda values: {"gammas": read_gammas(values)}),
        *LINES,
        DERIVATIVE_LINKS,
        TWIST,
        Clause("with [its] [momentum] propagators", "with its propagators", sets=setting({"legs": True})),
        SUMS,
        *COMMON,
    ],
    lambda m: f"vertex of {', '.join(m.currents)}",
)
