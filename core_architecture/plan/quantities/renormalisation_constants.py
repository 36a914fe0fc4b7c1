"""What `renormalisation constants` sets, where its line is silent: all vertices and their legs, in Landau gauge."""

import math

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import GAMMA_NAMES
from core_architecture.plan.plane_waves import FourMomentum

MAX_USUAL = 8


def set_defaults(draft: Draft) -> None:
    ensemble = draft.ensemble()
    if ensemble and ensemble.anisotropy:
        cause = "On an anisotropic lattice, space and time have constants of their own, which are not built."
        raise Refusal(cause, "Write `vertex of ubar d; all 16 gammas; with its propagators` for the Green functions.")
    usual = {"currents": ["ubar d"], "gammas": list(GAMMA_NAMES), "legs": True}
    if not (ensemble and ensemble.gauge_fixed == "landau"):
        usual["gauge_fixing"] = {"gauge": "landau"}
    if ensemble and not draft.has("four-momenta"):
        usual["four-momenta"] = _diagonal(ensemble)
        draft.note("Four-momenta: near the diagonal, where lattice artefacts are least, with components up to pi / 2.")
    draft.values = usual | draft.values


def _diagonal(ensemble: Ensemble) -> list[FourMomentum]:
    shortest = min(ensemble.dims[:3])
    most = max(shortest // 4, 1)
    momenta = []
    for n in range(1, most + 1, math.ceil(most / MAX_USUAL)):
        x, y, z, t = (n * side / shortest for side in ensemble.dims)
        nt = math.ceil(t) - 0.5 if ensemble.boundary_sign < 0 else round(t)
        momenta.append((float(round(x)), float(round(y)), float(round(z)), float(nt)))
    return momenta
