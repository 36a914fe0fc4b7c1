"""A flowed bilinear is K^dag M[V] K, where chi = K q and V are the fields after the flow.

Programs flow the fields on both sides of M. Here one is flowed forwards, meets M, and returns by the adjoint flow.
With W0, W1 and W2 the links of a step's three stages, and L_i = step Laplacian[W_i], a step is

    phi1 = chi + L0 chi / 4        phi2 = chi + 8 L1 phi1 / 9 - 2 L0 chi / 9        chi' = phi1 + 3 L2 phi2 / 4
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from core_architecture.plan.quark_flow import QuarkFlow
from core_architecture.plan.twists import UNTWISTED, Twist
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.current import Insertion
from core_architecture.verify.reference.lattice import ahead, dagger, line, link
from core_architecture.verify.scale import Scale

Laplacian = Callable[[np.ndarray], np.ndarray]


class Flowed:
    """The sum over flow times, with these weights, of the insertion that `on` makes of the flowed links."""

    def __init__(
        self,
        flow: QuarkFlow,
        field: Background,
        twist: Callable[[str], Twist],
        weights: np.ndarray,
        on: Callable[[Background], Insertion],
    ) -> None:
        self._flow, self._field, self._twist, self._weights, self._on = flow, field, twist, weights, on
        self.flavours = on(field).flavours

    def apply(self, a: str, b: str, quarks: np.ndarray, transposed: bool) -> np.ndarray:
        """The transpose takes K^*, which is the flow on the conjugate links."""
        arriving, leaving = map(self._twist, (a, b) if transposed else (b, a))
        flowed = along_flow(self._flow, self._field, quarks, arriving, transposed)
        inserted = {}
        for n, weight, (links, chi) in zip(self._flow.at, self._weights, flowed, strict=True):
            if weight:
                inserted[n] = weight * self._on(links).apply(a, b, chi, transposed)
        total = inserted[max(inserted)]
        for n in range(max(inserted), 0, -1):
            total = _adjoint(total, *_laplacians(self._flow, self._field, n, leaving, transposed))
            total += inserted.get(n - 1, 0)
        return total


def along_flow(
    flow: QuarkFlow, field: Background, quarks: np.ndarray, twist: Twist = UNTWISTED, conjugate: bool = False
) -> list[tuple[Background, np.ndarray]]:
    """V and K q, at each of the flow's times."""
    kept = {0: quarks}
    for n in range(1, max(flow.at) + 1):
        quarks = _forwards(quarks, *_laplacians(flow, field, n, twist, conjugate))
        if n in flow.at:
            kept[n] = quarks
    return [(_stages(field, flow.model_dump_json())[3 * n], kept[n]) for n in flow.at]


def _laplacians(flow: QuarkFlow, field: Background, n: int, twist: Twist, conjugate: bool) -> list[Laplacian]:
    """Of the n-th step, from 1."""
    links = [stage.signed_links(None, twist) for stage in _stages(field, flow.model_dump_json())[3 * n - 3 : 3 * n]]
    return [_laplacian(one.conj() if conjugate else one, flow.step) for one in links]


def shrink_flow(flow: QuarkFlow | None, scale: Scale) -> QuarkFlow | None:
    """A few long steps, in which a wrong stage shows. Unequal steps stay unequal."""
    return flow and flow.model_copy(update={"at": scale.flow_steps(flow.at), "step": 0.06 + flow.step / 3})


def _forwards(chi: np.ndarray, first: Laplacian, second: Laplacian, third: Laplacian) -> np.ndarray:
    slope = first(chi)
    phi1 = chi + slope / 4
    phi2 = chi + 8 / 9 * second(phi1) - 2 / 9 * slope
    return phi1 + 3 / 4 * third(phi2)


def _adjoint(xi: np.ndarray, first: Laplacian, second: Laplacian, third: Laplacian) -> np.ndarray:
    lambda2 = 3 / 4 * third(xi)
    lambda1 = xi + 8 / 9 * second(lambda2)
    return lambda1 + lambda2 + first(lambda1 / 4 - 2 / 9 * lambda2)


def _laplacian(links: np.ndarray, step: float) -> Laplacian:
    hops = [link(links, way) for way in range(8)]
    return lambda quarks: step * (sum(hop @ ahead(quarks, [way]) for way, hop in enumerate(hops)) - 8 * quarks)


@lru_cache(2)
def _stages(field: Background, flow_json: str) -> list[Background]:
    """W0, W1 and W2 of each step in turn, and then the last links."""
    flow = QuarkFlow.model_validate_json(flow_json)
    stages = [field.smeared(flow.links)]
    for _ in range(max(flow.at)):
        w0 = stages[-1]
        z0 = flow.step * _force(w0)
        w1 = _exp(z0 / 4) @ w0
        z1 = flow.step * _force(w1)
        w2 = _exp(8 / 9 * z1 - 17 / 36 * z0) @ w1
        z2 = flow.step * _force(w2)
        stages += [w1, w2, _exp(3 / 4 * z2 - 8 / 9 * z1 + 17 / 36 * z0) @ w2]
    return [Background(field.ensemble, links) for links in stages]


def _force(links: np.ndarray) -> np.ndarray:
    """The traceless anti-Hermitian part of the six plaquettes that end in each link, backwards."""
    loops = np.zeros_like(links)
    for mu in range(4):
        for way in range(8):
            if way % 4 != mu:
                loops[mu] += line(links, [way, mu, (way + 4) % 8, mu + 4])
    part = (loops - dagger(loops)) / 2
    return part - np.trace(part, axis1=-2, axis2=-1)[..., None, None] * np.eye(3) / 3


def _exp(generator: np.ndarray) -> np.ndarray:
    angles, axes = np.linalg.eigh(-1j * generator)
    return axes * np.exp(1j * angles)[..., None, :] @ dagger(axes)
