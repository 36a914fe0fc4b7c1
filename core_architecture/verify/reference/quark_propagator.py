"""Tr [ G S(x0 + r, x0) ], with the phases of the boundaries for the way from x0 to x0 + r"""

from typing import Any

import numpy as np

from core_architecture.plan.kinds.quark_propagator import QuarkPropagator
from core_architecture.plan.language import parse_spin
from core_architecture.plan.shape import ORIGIN, Site
from core_architecture.plan.twists import twisted_boost
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.correlator import sources_on
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lattice import in_dirac_basis
from core_architecture.verify.scale import Scale

# Each component is odd, so it has a sign on a side of 4, and takes both signs. In time they cross both ends.
_OFFSETS = [(1, -1, 1, 3), (-1, 1, 1, -3), (1, 1, -1, 1), (3, 0, 2, 0), (0, -3, 0, 2)]


def estimate(m: QuarkPropagator, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    blocks = np.array([_at_offsets(m, field, x0) for x0 in sources_on(m.source, field.ensemble.dims, cfg)])
    spins = np.array([in_dirac_basis(parse_spin(text)) for text in m.projectors])
    corr = np.einsum("gts,xrasat->xgr", spins, blocks)
    size = np.einsum("g,xr->xgr", abs(spins).max(axis=(1, 2)), abs(blocks).sum(axis=(2, 3, 4, 5)) / 12)
    return Estimate(corr, size).folded(list(matrices.values()))


def shrink(m: QuarkPropagator, scale: Scale) -> dict[str, Any]:
    """The source's own site alone needs no gauge, and Coulomb gauge needs its slice."""
    timed = any(offset[3] for offset in m.offsets)
    offsets = [] if m.offsets == [ORIGIN] else [(x, y, z, t * timed) for x, y, z, t in _OFFSETS]
    return {"source": scale.source(m.source), "offsets": [*offsets, ORIGIN]}


def _at_offsets(m: QuarkPropagator, field: Background, x0: Site) -> np.ndarray:
    """[offset, colour, spin, colour, spin]"""
    dims, twist, smearing = field.ensemble.dims, m.twist(m.flavour), m.source.smearing
    boost = twisted_boost(smearing, m.flavour, False, twist)
    propagator = field.propagator(m.quark(m.flavour), False, x0, m.source.shape, smearing, boost)
    windings, sites = np.divmod(np.add(x0, m.offsets), dims)
    signs = field.ensemble.boundary_sign ** abs(windings[:, 3])
    phases = np.exp(1j * np.pi * np.divide(m.offsets, dims)[:, :3] @ twist)
    x, y, z, t = sites.T
    return ((signs * phases)[:, None, None] * propagator[t, z, y, x]).reshape(-1, 3, 4, 3, 4)
