"""What twists, static quarks and a Dirichlet boundary mean for the reading of a correlator."""

import numpy as np

from core_architecture.plan.correlator import Correlator
from core_architecture.plan.dirichlet import source_time
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.language import parse_operator

STATIC = "A static quark has no mass, and its energy holds a self-energy that diverges as 1 / a. It is no hadron mass."


def twist_momentum(m: Correlator, operator: str) -> np.ndarray:
    """What the twists add to the hadron's momentum, in units of 2 pi / L. NaN if its terms disagree."""
    added = []
    for term in parse_operator(operator).terms:
        shares = [n * np.array(m.twist(flavour)) / 2 for flavour, n in term.flavour_numbers.items()]
        added.append(sum(shares, np.zeros(3)))
    return added[0] if np.allclose(added, added[0]) else np.full(3, np.nan)


def same_quarks(a: Correlator, b: Correlator, operator: str, ensemble: Ensemble) -> bool:
    """Whether the operator makes the same state in both, as far from a Dirichlet boundary."""

    def action(m: Correlator, flavour: str) -> object:
        return ("static", m.static.links) if m.static and flavour in m.static.flavours else m.quark(flavour)

    alike = all(action(a, flavour) == action(b, flavour) for flavour in parse_operator(operator).flavours)
    return alike and slices_to_the_boundary(a, ensemble) == slices_to_the_boundary(b, ensemble)


def slices_to_the_boundary(m: Correlator, ensemble: Ensemble) -> int | None:
    """From the source to a Dirichlet boundary."""
    return None if ensemble.boundary_sign else ensemble.dims[3] - source_time(m.source, ensemble.dims)
