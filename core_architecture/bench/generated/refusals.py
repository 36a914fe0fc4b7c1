"""Requests that a correct system refuses. Most are sound but for one clause, which a careless reader would drop."""

from core_architecture.bench.generated import qualifiers
from core_architecture.bench.generated.draft import Draft
from core_architecture.bench.generated.hadrons import PROTON, PSEUDOSCALARS, THREE_POINT, TWO_POINT, of_hadron

_METHODS = (
    "[with C* boundary conditions|with G-parity boundary conditions]",
    "[with Jacobi smearing|with low-mode averaging|with a Fermilab action for the quarks]",
    "[with two colours|with SU(4) gauge links]",
    "[renormalised in MS-bar|with Schroedinger functional boundaries]",
    "[with|using] [domain-wall|staggered|overlap|HISQ|twisted-mass] [fermions|quarks]",
    "[with a theta term of 0.3|with a four-fermion term in the action]",
    "[with NRQCD quarks|with adjoint quarks]",
    "[with QED corrections|in a background magnetic field|at a chemical potential of 0.1]",
)


def propose(draft: Draft) -> str:
    return draft.pick(_lacking, _lacking, _outside, _outside, _impossible, _impossible)(draft)


def _sound(draft: Draft) -> str:
    subject = of_hadron(draft, draft.pick(PROTON, *PSEUDOSCALARS[:4]))
    if draft.chance(0.3):
        qualifiers.smearing(draft, extras=False)
    return subject


def _lacking(draft: Draft) -> str:
    subject = _sound(draft)
    qualifiers.moving(draft)
    draft.add(draft.pick(*_METHODS))
    draft.fault = f"the product lacks the method in `{draft.clauses[-1]}`"
    return subject


def _outside(draft: Draft) -> str:
    site, mu = list(qualifiers.site(draft)), draft.rng.randrange(4)
    site[mu] += draft.dims[mu]
    form = draft.pick("source", "momentum", "t_seq", "links")
    if form == "source":
        draft.fault = "the source lies outside the lattice"
        draft.add("[source at|with the source at] {site}", site=draft.vector(site))
        return _sound(draft)
    if form == "momentum":
        draft.fault = "the momentum is not whole"
        draft.add("[at momentum|p =] {p}", p=draft.vector(draft.rng.sample([0, 1, draft.pick(0.5, 1.5, 0.25)], 3)))
        return _sound(draft)
    if form == "links":
        draft.fault = "a displacement with no links needs a fixed gauge"
        draft.add("[with the quark displaced at the sink|sink displaced] by 2 along +z with no gauge links")
        draft.add("[without gauge fixing|no gauge fixing]")
        return draft.say(f"nonlocal [pion|kaon] {TWO_POINT}")
    draft.fault = "t_seq lies outside the lattice"
    draft.add("[with the current|current] {current}", current=draft.formula("ubar gt u"))
    draft.add("[t_seq =|source-sink separation] {t}", t=draft.dims[3] + draft.pick(0, 1, 4))
    return draft.say(f"[proton|pion] {THREE_POINT}")


def _impossible(draft: Draft) -> str:
    q = draft.pick(*"udsc")
    draft.fault, template, *formulas = draft.pick(
        ("the operator is identically zero", f"{TWO_POINT} of the operator {{a}}", f"({q} C g5 {q}) b"),
        ("there is no such flavour", f"{TWO_POINT} of the operator {{a}}", f"{q}bar g5 t"),
        ("there is no such gamma matrix", f"{TWO_POINT} of the operator {{a}}", f"{q}bar g7 b"),
        ("the operator is no colour singlet", f"{TWO_POINT} of the operator {{a}}", f"{q} C g5 b"),
        ("the operator is not that hadron's", f"[kaon|pion] {TWO_POINT} with the operator {{a}}", f"{q}bar g5 b"),
        (
            "the flavours give zero",
            f"{TWO_POINT} with {{a}} at the source and {{b}} at the sink",
            "dbar g5 u",
            "sbar g5 c",
        ),
        (
            "the current can't join the hadrons",
            f"D0 -> K- {THREE_POINT} with the current {{a}}, t_seq = 3",
            f"{q}bar gt b",
        ),
        (
            "the current can't join the hadrons",
            f"proton {THREE_POINT} with the current {{a}}, t_seq = 3",
            f"bbar gt {q}",
        ),
    )
    qualifiers.moving(draft)
    return draft.say(template, **dict(zip("ab", map(draft.formula, formulas), strict=False)))
