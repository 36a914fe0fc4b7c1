"""S(p), from the solution for a plane wave"""

from typing import Any

import numpy as np

from core_architecture.plan.kinds.momentum_propagator import MomentumPropagator
from core_architecture.plan.plane_waves import FourMomentum
from core_architecture.plan.shape import Site
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lattice import TO_DIRAC
from core_architecture.verify.scale import Scale


def estimate(m: MomentumPropagator, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    found = [project(from_wave(field, m.quarks[0], p), p, field.ensemble.dims) for p in m.momenta]
    return with_size(np.array(found)).folded(list(matrices.values()))


def shrink(m: MomentumPropagator, scale: Scale) -> dict[str, Any]:
    return {"momenta": scale.four_momenta(m.momenta)}


def plane_wave(p: FourMomentum, dims: Site) -> np.ndarray:
    """exp(i p.x) as [t, z, y, x]"""
    return np.exp(2j * np.pi * np.tensordot(np.divide(p, dims)[::-1], np.indices(dims[::-1]), 1))


def from_wave(field: Background, mass: str, p: FourMomentum) -> np.ndarray:
    source = np.multiply.outer(plane_wave(p, field.ensemble.dims), np.eye(12).reshape(3, 48))
    return field.solve(mass, False, source)


def project(quarks: np.ndarray, p: FourMomentum, dims: Site) -> np.ndarray:
    """The mean of exp(-i p.x) quarks(x), in the DeGrand-Rossi basis and with the index 3 spin + colour."""
    wave = plane_wave(p, dims)
    mean = np.tensordot(wave.conj(), quarks, 4).reshape(3, 4, 3, 4) / wave.size
    return np.einsum("ir,arbs,sj->iajb", TO_DIRAC, mean, TO_DIRAC).reshape(12, 12)


def with_size(corr: np.ndarray) -> Estimate:
    """Each entry's rounding is that of its matrix's largest."""
    return Estimate(corr, np.broadcast_to(abs(corr).max(axis=(-2, -1), keepdims=True), corr.shape))
