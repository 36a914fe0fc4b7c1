"""The gradient flow of quark fields:  dV/dt = Z(V) V,  d chi/dt = Laplacian[V] chi  (arXiv:1302.5246, appendix D).

PyQUDA does not wrap `performGFlowQuda`, and QUDA's flow of the links hides the stages that the quarks need.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import cupy
import numpy as np
from pyquda_utils import core

from .boundaries import twisted
from .resident import load_links

# Z_i enters the exponent of stage i with the first number, and the exponent of the stage before with the second.
_LINK_STAGES = (1 / 4, 0.0), (8 / 9, -17 / 9), (3 / 4, -1.0)
_ORDER, _SQUARINGS = 12, 3  # exact to rounding up to a norm of 2.5, which no stable step reaches


def flow_times(
    propagators: Sequence[Any], links: Any, step: float, steps: Sequence[int], twists: Sequence[Sequence[float]] = ()
) -> Iterator[tuple[Any, ...]]:
    """Yields (n, V, chi, ...) after steps[n] steps. Each chi overwrites the last.

    `links` have the time boundary's sign. It cancels in each plaquette, so V keeps it and flows as without it.
    """
    fields, taken = [propagator.copy() for propagator in propagators], 0
    angles = [tuple(twist) for twist in twists] or [(0.0, 0.0, 0.0)] * len(fields)
    for wanted, n in sorted((wanted, n) for n, wanted in enumerate(steps)):
        for _ in range(wanted - taken):
            links = _step(fields, angles, links, step)
        taken = wanted
        yield n, links, *fields


def _step(fields: list[Any], twists: list[tuple[float, ...]], links: Any, step: float) -> Any:
    """Flows the fields in place, and returns the flowed links."""
    middles = [core.LatticePropagator(links.latt_info) for _ in fields]
    exponents: list[Any] = [0.0] * 4
    for stage, (own, carried) in enumerate(_LINK_STAGES):
        for twist in dict.fromkeys(twists):
            dirac = load_links(twisted(links, twist) if any(twist) else links)
            for field, middle, its_twist in zip(fields, middles, twists, strict=True):
                if its_twist == twist:
                    _quark_stage(stage, field, middle, dirac, step)
        flowed = links.copy()
        for mu in range(4):
            exponents[mu] = own * step * _force(links, mu) + carried * exponents[mu]
            flowed.data[mu] = _exponential(exponents[mu]) @ links.data[mu]
        links = flowed
    return links


def _quark_stage(stage: int, field: Any, middle: Any, dirac: Any, step: float) -> None:
    """`middle` keeps phi1, and `field` turns from phi0 to phi2 to the result, with L0 phi0 = 4 (phi1 - phi0)."""
    for column in np.ndindex(4, 3):
        phi = field.getFermion(*column)
        if stage == 0:
            middle.setFermion(phi + _laplacian(dirac, phi) * (step / 4), *column)
            continue
        phi1 = middle.getFermion(*column)
        if stage == 1:
            field.setFermion(phi + (phi - phi1 + _laplacian(dirac, phi1) * step) * (8 / 9), *column)
        else:
            field.setFermion(phi1 + _laplacian(dirac, phi) * (3 * step / 4), *column)


def _laplacian(dirac: Any, psi: Any) -> Any:
    """One Wuppertal step with alpha = 1 is (psi + its six neighbours in space) / 7, in a single kernel."""
    return dirac.wuppertalSmear(psi, 1, 1.0) * 7.0 + dirac.covDev(psi, 3) + dirac.covDev(psi, 7) - psi * 9.0


def _force(links: Any, mu: int) -> Any:
    """Z: the traceless anti-Hermitian part of (sum of staples) U^dag."""
    U, staples = links[mu], 0.0
    for nu in range(4):
        if nu != mu:
            near, far = links[nu].data, links[nu].shift(1, mu).data
            below = core.LatticeLink(links.latt_info, _dagger(near) @ U.data @ far)
            staples = staples + near @ U.shift(1, nu).data @ _dagger(far) + below.shift(1, nu + 4).data
    omega = staples @ _dagger(U.data)
    Z = (omega - _dagger(omega)) / 2
    return Z - Z.trace(axis1=-2, axis2=-1)[..., None, None] * cupy.eye(3) / 3


def _exponential(Z: Any) -> Any:
    one, small = cupy.eye(3, dtype=complex), Z / 2**_SQUARINGS
    result = one + small / _ORDER
    for k in range(_ORDER - 1, 0, -1):
        result = one + small @ result / k
    for _ in range(_SQUARINGS):
        result = result @ result
    return result


def _dagger(matrices: Any) -> Any:
    return matrices.conj().swapaxes(-1, -2)
