"""Spin: a baryon's projectors, and the direction of `gi`."""

import re
from typing import Any

import numpy as np

from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.values import counted
from core_architecture.plan.clauses.wording import Clause, setting
from core_architecture.plan.gamma import GAMMA_NAMES, GT, Matrix
from core_architecture.plan.language import has_index, parse_operator, parse_spin, tidy
from core_architecture.plan.operators import Baryon, Bilinear, Singlet

Polarisation = tuple[str, str]
"""(none, difference, up or down; a direction such as +z)."""
GAMMAS = "(gammas matrices:OPERATORS | all 16 gammas)"
UNPOLARISED = ("none", "")
EACH = [("difference", f"+{axis}") for axis in "xyz"]


def spin_matrices(texts: list[str]) -> list[str]:
    for text in texts:
        parse_spin(text)
    return list(map(tidy, texts))


def read_gammas(values: Keys) -> list[str]:
    return spin_matrices(values["matrices"]) if "matrices" in values else list(GAMMA_NAMES)


def _at_ends(values: Keys) -> Keys:
    return {f"{end}.gammas": read_gammas(values) for end in ("source", "sink") if values.get("end", end) == end}


END_GAMMAS = Clause(f"[end:(source|sink)] {GAMMAS}", "sink gammas g5, gt g5 | all 16 gammas", sets=_at_ends)


def _polarised(values: Keys) -> Keys:
    return {"polarisations": [(values.get("how", "difference"), values.get("way", "+z"))]}


def _write_projectors(m: Any) -> str | None:
    projectors = m.spin_projectors
    return f"{counted('projector', 'projectors', projectors)} {', '.join(projectors)}" if projectors else None


SPIN = [
    Clause(
        "projectors matrices:OPERATORS",
        "projector P+ i g5 gz",
        _write_projectors,
        lambda values: {"projectors": spin_matrices(values["matrices"])},
    ),
    Clause("parity:(positive|negative) parity", "negative parity"),
    Clause(
        "(polarised along way:WAY | spin how:(up|down) [along way:WAY])",
        "polarised along z | spin up along x",
        sets=_polarised,
    ),
    Clause(
        "(unpolarised | averaged over polarisations)", "unpolarised", sets=setting({"polarisations": [UNPOLARISED]})
    ),
    Clause("each polarisation [separately]", "each polarisation", sets=setting({"polarisations": EACH})),
    Clause("spin spin:(1/2|3/2)", "spin 3/2", lambda m: m.spin and f"spin {m.spin}"),
    Clause("no spin projection", "no spin projection", sets=setting({"spin": None})),
]


def projector(parity: str, how: str, way: str) -> str:
    if how == "none":
        return parity
    # The spin is i g5 gk gt, so on the lower components i g5 gk is minus the spin.
    sign = "+-"[(way[0] == "-") ^ (how == "down") ^ (parity == "P-")]
    return f"{sign.strip('+')}{parity} i g5 g{way[1]}" if how == "difference" else f"{parity} (1 {sign} i g5 g{way[1]})"


def projectors(draft: Draft, operators: list[str], needed: list[Polarisation]) -> list[str]:
    """Of baryons. `needed` are the polarisations to take if the line gives none."""
    if {draft.one_of("projectors", key) for key in ("parity", "polarisations")} == {"projectors"}:
        return draft.take("projectors")
    parity = draft.take("parity")
    positive = not parity or (parity == "positive") == (_own_parity(draft, operators) > 0)
    polarisations = draft.take("polarisations") or needed or [UNPOLARISED]
    return [projector("P+" if positive else "P-", *polarisation) for polarisation in polarisations]


def polarise(draft: Draft, groups: list[list[str]], fermionic: bool) -> None:
    """Gives each `gi` the directions that are asked for, or all three if it has no partner. Else it is a mean."""
    indexed = [group for group in groups if any(map(has_index, group))]
    asked = draft.take("polarisations", []) if indexed and not fermionic else []
    if any(how in ("up", "down") for how, _ in asked):
        raise draft.refusal("polarisations", "A boson has no spin up or down here.", "Write `polarised along z`.")
    axes = [way[1] for _, way in asked if way]
    if not asked and len(indexed) == 1:
        draft.note("Operator: gi has no partner, so gx, gy and gz are stored side by side.")
        axes = list("xyz")
    for group in indexed if axes else []:
        group[:] = dict.fromkeys(re.sub(r"\bgi\b", f"g{axis}", text) for text in group for axis in axes)


def _own_parity(draft: Draft, operators: list[str]) -> int:
    terms = [term for text in operators for term in parse_operator(text).terms]
    signs = {int(np.prod(list(map(_parity, term.factors)))) for term in terms}
    moving = any(any(bracket.momentum) for term in terms for bracket in term.brackets)
    if moving or signs not in ({1}, {-1}):
        raise draft.refusal(
            "parity", "The operators have no common parity.", "Write the projector, as in `projector P-`."
        )
    return signs.pop()


def _parity(singlet: Singlet) -> int:
    """Under q -> gt q. It is 0 for a mixture."""
    if isinstance(singlet, Bilinear):
        return _sign(singlet.spin, GT) * (-1) ** sum(mu < 3 for mu in singlet.derivatives)
    if isinstance(singlet, Baryon):
        return _sign(singlet.inner, GT.T) * _sign(singlet.outer, GT)
    return _parity(singlet.left) * _sign(singlet.spin, GT.T) * _parity(singlet.right)


def _sign(matrix: Matrix, left: Matrix) -> int:
    image = left @ matrix @ GT
    return 1 if np.allclose(image, matrix) else -1 if np.allclose(image, -matrix) else 0
