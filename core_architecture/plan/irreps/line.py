"""From a line with quantum numbers to its measurements: a correlator matrix for each row and equivalent frame."""

import re
from fractions import Fraction

from core_architecture.errors import Refusal
from core_architecture.plan.basis import MAX_SQUARE, Basis
from core_architecture.plan.clauses.common import common
from core_architecture.plan.clauses.distillation import diagrams, distilled
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.momenta import momenta_up_to
from core_architecture.plan.clauses.wording import Entry
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.irreps.channel import Channel, channel_of, charges, is_fermion, isospins, own_g_parity
from core_architecture.plan.irreps.group import frames
from core_architecture.plan.irreps.hadrons import Named, hadrons_in
from core_architecture.plan.irreps.little_groups import little_group
from core_architecture.plan.irreps.projection import projected
from core_architecture.plan.irreps.writing import operators_of
from core_architecture.plan.operators import Momentum
from core_architecture.plan.request.statements import validated

_USUAL_SQUARE = 2


def matrices(draft: Draft) -> list[Entry]:
    basis, total = _basis(draft)
    channel = channel_of(basis, total)
    shared = distilled(draft) | diagrams(draft) | draft.given("times") | {"pairs": draft.take("pairs", "matrix")}
    if not projected(channel).operators:
        raise _empty(channel)
    size = little_group(channel.frame).rows(channel.irrep)
    rows = list(dict.fromkeys(draft.take("basis.row", range(1, size + 1))))
    totals = [total] if draft.take("one_frame") else list(dict.fromkeys([total, *frames(channel.frame)]))
    if len(rows) * len(totals) > 1:
        count = len(rows) * len(totals)
        draft.note(f"Basis: {count} equivalent rows and frames are measured; `row 1; this frame only` takes one.")
    entries = []
    for frame in totals:
        for row in rows:
            own = validated(Basis, basis.model_dump() | {"row": row}, draft)
            operators = list(operators_of(channel_of(own, frame), frame, row))
            ends = {"source": shared["source"] | {"operators": operators}, "sink": {"operators": operators}}
            entry = common(draft, _name(own, frame, size), ["source"]) | shared | ends
            entries.append(entry | {"momenta": [frame], "basis": own})
    return entries


def _basis(draft: Draft) -> tuple[Basis, Momentum]:
    if not draft.has("subject"):
        raise Refusal("A basis is the same at both ends.", "Write `two-point of pi pi`, and add others `with rho`.")
    systems = list(map(hadrons_in, draft.take("subject") + draft.take("basis.hadrons", [])))
    total, max_square = _momenta(draft, any(len(system) == 2 for system in systems))
    isospin = _isospin(draft, systems[0])
    irrep, conjugation = _irrep(draft.take("basis.irrep"), total)
    entry = {
        "hadrons": list(dict.fromkeys(" ".join(one.name for one in system) for system in systems)),
        "isospin": str(isospin),
        "irrep": irrep,
        "max_square": max_square,
        "derivatives": draft.take("basis.derivatives"),
        "g_parity": {1: "+", -1: "-", None: None}[_g_parity(draft, systems[0], isospin, conjugation)],
    }
    return validated(Basis, entry, draft), total


def _momenta(draft: Draft, pairs: bool) -> tuple[Momentum, int | None]:
    """The total, and the bound on each hadron's p^2."""
    total, listed = draft.take("total"), draft.values.get("momenta")
    if not pairs and listed and len(listed) > 1 and "momenta" not in draft.own:
        return total or AT_REST, None  # a bound after `all:` is for other lines
    draft.take("momenta")
    if not pairs and listed and len(listed) == 1 and total in (None, listed[0]):
        return listed[0], None
    total = total or AT_REST
    if not listed:
        usual = max(_USUAL_SQUARE, sum(n * n for n in total))
        if pairs:
            draft.note(f"Basis: each hadron of a pair has p^2 <= {usual}.")
        return total, usual if pairs else None
    square = sum(n * n for n in listed[-1])
    if not pairs or square > MAX_SQUARE or listed != momenta_up_to(square):
        cause = f"A basis has one total momentum, and for pairs of hadrons a bound on p^2 of at most {MAX_SQUARE}."
        raise draft.refusal("momenta", cause, "Write `total momentum (0,0,1)`, and for pairs `p^2 <= 2`.")
    return total, square


def _isospin(draft: Draft, system: list[Named]) -> Fraction:
    choices = [Fraction(n, 2) for n in isospins(system)]
    if draft.has("basis.isospin"):
        return draft.take("basis.isospin")
    if len(choices) > 1:
        mend = f"Add one of {', '.join(f'`isospin {choice}`' for choice in choices)}."
        raise Refusal("These hadrons can have several isospins.", mend)
    return choices[0]


def _irrep(text: str, total: Momentum) -> tuple[str, int | None]:
    """Its usual name, and the C that may follow its parity, as in T1--."""
    name = re.sub(r"[ _^]", "", text)
    name = name[0].upper() + name[1:].lower()
    if found := re.fullmatch(r"(\w\d?[+-])([+-])", name):
        return found[1], int(f"{found[2]}1")
    name = re.sub("g$", "+", re.sub("u$", "-", name))
    return "E" if name == "E2" and any(total) else name, None


def _g_parity(draft: Draft, system: list[Named], isospin: Fraction, conjugation: int | None) -> int | None:
    """G = C (-1)^I"""
    neutral = [sign * (-1) ** int(isospin) for sign in (conjugation, draft.take("c_parity")) if sign]
    asked = {*neutral, draft.take("g_parity")} - {None}
    if len(asked) > 1:
        raise Refusal("Its G- and C-parities contradict each other, since G = C (-1)^I.", "Give one of them.")
    if asked:
        return asked.pop()
    own = own_g_parity(system)
    if not own and not any(charges(system)):
        draft.note("Basis: it holds both G-parities; `G-parity +` or `C-parity -` takes one.")
    return own


def _empty(channel: Channel) -> Refusal:
    names = little_group(channel.frame).irreps(is_fermion(hadrons_in(channel.hadrons[0])))
    others = [name for name in names if projected(channel._replace(irrep=name)).operators]
    mend = f"These hadrons have {', '.join(others)}." if others else "Check the isospin and the G-parity."
    more = " A higher bound on p^2 may give more." * (channel.max_square is not None)
    return Refusal(f"Every operator of this basis vanishes in {channel.irrep}.", mend + more)


def _name(basis: Basis, total: Momentum, rows: int) -> str:
    hadrons = re.sub("[^A-Za-z0-9]", "", basis.hadrons[0].replace("*", "star"))[:16]
    parts = [hadrons, f"I{basis.isospin.replace('/', '_')}", basis.irrep]
    parts += ["P" + "".join(map(str, total))] * any(total) + [f"row{basis.row}"] * (rows > 1)
    return "_".join(parts).replace("+", "p").replace("-", "m")
