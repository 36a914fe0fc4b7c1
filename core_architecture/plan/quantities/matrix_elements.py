"""Currents by name: their flavours, their Dirac structures, and the polarisations in which a baryon feels them."""

import re
from fractions import Fraction

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.spin import EACH, UNPOLARISED, Polarisation, projector
from core_architecture.plan.clauses.states import change, numbers
from core_architecture.plan.gamma import GAMMAS
from core_architecture.plan.language import parse_operator, parse_spin

Weights = dict[tuple[str, str], Fraction]
"""The coefficient of abar G b, for each (a, b)."""

FLAVOURS = ("isovector", "isoscalar", "electromagnetic", "each", *"udscb")
STRUCTURES = ("scalar", "pseudoscalar", "vector", "axial", "tensor", "conserved")
_CHARGES = {"u": Fraction(2, 3), "c": Fraction(2, 3), "d": Fraction(-1, 3), "s": Fraction(-1, 3), "b": Fraction(-1, 3)}
_RANKS = ("scalar", "vector", "tensor", "axial", "pseudoscalar")
_PLANES = ("xy", "xz", "yz", "xt", "yt", "zt")


def bilinear(antiquark: str, matrix: str, quark: str) -> str:
    is_sum = re.search(r"[+-] |^-", re.sub(r"\(.*\)|P[+-]", "", matrix))
    inner = "" if matrix == "1" else f"({matrix}) " if is_sum else f"{matrix} "
    return f"{antiquark}bar {inner}{quark}"


def current(weights: Weights, matrix: str) -> str:
    terms = []
    for (antiquark, quark), weight in weights.items():
        factor = f"{abs(weight)} " * (abs(weight) != 1)
        terms.append(f"{'+-'[weight < 0]} {factor}{bilinear(antiquark, matrix, quark)}")
    return re.sub(r"^\+ |(?<=^-) ", "", " ".join(terms))


def gammas_of(structure: str, components: str) -> list[str]:
    """A tensor's components are its planes, or for one direction the plane across it."""
    if structure in ("scalar", "pseudoscalar"):
        return ["1" if structure == "scalar" else "g5"]
    if structure == "tensor":
        across = {"x": ["yz"], "y": ["zx"], "z": ["xy"], "t": _PLANES[3:]}
        planes = _PLANES if components == "xyzt" else [plane for mu in components for plane in across[mu]]
        return [f"sigma_{plane}" for plane in planes]
    return [{"vector": f"g{mu}", "axial": f"g{mu} g5", "conserved": f"V{mu}"}[structure] for mu in components]


def structures_of(text: str) -> set[str]:
    found = set()
    for one in parse_operator(text).bilinears:
        if one.derivatives:
            continue
        ranks = {_RANKS[n.bit_count()] for n, gamma in enumerate(GAMMAS) if abs(np.vdot(gamma, one.spin)) > 1e-9}
        found |= ranks if one.conserved is None else {"vector", "conserved"}
    return found


def flavour_weights(draft: Draft, source: str, sink: str, structure: str | None, charged: bool) -> list[Weights]:
    """One for each current. With `charged`, the default is the electromagnetic current."""
    made = change(source, sink)
    if made:
        if sorted(made.values()) != [-1, 1]:
            raise Refusal(f"No current turns `{source}` into `{sink}`.", "A current changes one quark at most.")
        new, old = sorted(made, key=lambda flavour: -made[flavour])
        if set(draft.values.get("flavours", [])) <= {new, old, *["isovector"] * ({new, old} == set("ud"))}:
            draft.take("flavours")
        elif "flavours" in draft.own:
            raise draft.refusal(
                "flavours", f"Only {new}bar G {old} turns `{source}` into `{sink}`.", "Name no flavour."
            )
        return [{(new, old): Fraction(1)}]
    valence = sorted(parse_operator(source).flavours, key="udscb".index)
    sums: dict[str, list[dict[str, Fraction | int]]] = {
        "isovector": [{"u": 1, "d": -1}],
        "isoscalar": [{"u": 1, "d": 1}],
        "electromagnetic": [{flavour: _CHARGES[flavour] for flavour in valence}],
        "each": [{flavour: 1} for flavour in valence],
    }
    asked = draft.take("flavours") or ["electromagnetic" if charged else _usual_flavours(source, structure)]
    found = [one for name in asked for one in sums.get(name, [{name: 1}])]
    if not (draft.has("disconnected") or all(set(one) & set(valence) for one in found)):
        cause = f"That current meets no valence quark of `{source}`, so it has only disconnected diagrams."
        mend = f"Add `with disconnected diagrams`, or ask for a current of {' or '.join(valence)}."
        raise draft.refusal("flavours", cause, mend)
    return [{(flavour, flavour): Fraction(weight) for flavour, weight in one.items()} for one in found]


def _usual_flavours(source: str, structure: str | None) -> str:
    parsed, counts = parse_operator(source), numbers(source)
    if structure == "conserved" or parsed.flavours != {"u", "d"} or counts.get("u", 0) == counts.get("d", 0):
        return "each"
    return "isoscalar" if structure == "scalar" and not parsed.fermionic else "isovector"  # G parity forbids u - d


def polarisations_for(currents: list[str]) -> list[Polarisation]:
    """Those in which a baryon at rest feels these currents."""
    spins = [one.spin for text in currents for one in parse_operator(text).bilinears]

    def feels(polarisation: Polarisation) -> bool:
        matrix = parse_spin(projector("P+", *polarisation))
        return any(abs(np.trace(matrix @ spin)) > 1e-9 for spin in spins)

    return list(filter(feels, [UNPOLARISED, *EACH]))
