"""Two-point functions whose sink is the operator that is measured: <0|J|hadron> needs a local J.

Smearing, a boost or a wall belongs to the interpolator. On J it would change the matrix element itself.
"""

import re

import numpy as np

from core_architecture.plan.ends import Sink, Source
from core_architecture.plan.fields import Smearing
from core_architecture.plan.gamma import G5, G_MU
from core_architecture.plan.language import parse_operator
from core_architecture.plan.walls import Momentum, fields_in, momentum_of

SMEARED_CURRENT = (
    "The sink is smeared or a wall, so it is not the local current: this gives no decay constant, PCAC mass or "
    "distribution amplitude. For those, dress only the source."
)
_MATRICES = {
    "P": [G5],
    "A_t": [G_MU[3] @ G5],
    "A_i": [gamma @ G5 for gamma in G_MU[:3]],
    "V_i": list(G_MU[:3]),
}
_NAMED = re.compile(r"decay_?const|pcac|distribution_?amp|tmd_?w|(^|_)(lc)?da(_|$)", re.IGNORECASE)


def dressing(end: Source | Sink) -> tuple[str, Smearing | None, dict[str, Momentum]]:
    """With the momenta of a wall's moving fields."""
    momenta = {field: momentum_of(end.quark_momenta, field) for field in fields_in(end.operators)}
    return end.shape, end.smearing, {field: k for field, k in momenta.items() if any(k)}


def is_local(end: Source | Sink) -> bool:
    return end.local and end.smearing is None


def current_of(text: str) -> str | None:
    """`P`, `A_t`, `A_i` or `V_i`, for one such bilinear at one point. A phase in front makes no difference."""
    first, *others = parse_operator(text).terms
    if others or len(first.fields) != 2 or parse_operator(text).displaced or parse_operator(text).has_derivative:
        return None
    spin = first.coefficient * parse_operator(text).bilinears[0].spin
    for name, matrices in _MATRICES.items():
        if any(np.allclose(spin, phase * matrix) for matrix in matrices for phase in (1, -1, 1j, -1j)):
            return name
    return None


def axial_sinks(source: Source, sink: Sink) -> list[str]:
    """The axial currents that stand at the sink alone, and so are no part of a basis of interpolators."""
    return [text for text in sink.operators if current_of(text) in ("A_t", "A_i") and text not in source.operators]


def names_a_matrix_element(name: str) -> bool:
    """Whether a measurement's name calls it a decay constant, a PCAC mass or a distribution amplitude."""
    return bool(_NAMED.search(name))
