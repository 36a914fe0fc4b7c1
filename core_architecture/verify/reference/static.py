"""A static quark's lines, each from its own product of links:

S(x0 + t, x0) = P+ W(x0 + t, x0)            S(x0, x0 + t) = P- W(x0, x0 + t)
"""

import numpy as np

from core_architecture.plan.gamma import P_MINUS, P_PLUS
from core_architecture.plan.shape import Site
from core_architecture.plan.static import Static
from core_architecture.plan.twists import UNTWISTED
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.lattice import dagger, in_dirac_basis


def static_propagator(static: Static, field: Background, x0: Site, anti: bool) -> np.ndarray:
    """S(x, x0), or S(x0, x)^T for an antiquark."""
    x, y, z, start = x0
    dims = field.ensemble.dims
    links = field.signed_links(static.links, UNTWISTED)[3, :, z, y, x]
    spin = in_dirac_basis(P_MINUS).T if anti else in_dirac_basis(P_PLUS)
    quarks = np.zeros((*dims[::-1], 3, 48), complex)
    line = np.eye(3, dtype=complex)
    for t in np.roll(range(dims[3]), -start):
        quarks[t, z, y, x] = np.kron(line.T if anti else line, spin).reshape(3, 48)
        line = line @ links[t] if anti else dagger(links[t]) @ line
    return quarks
