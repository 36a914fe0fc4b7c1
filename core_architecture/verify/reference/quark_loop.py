"""L(t) = - sum_d eta_d^dag [ slice t: exp(i q.x) G ] S eta_d, with G as the hops of a current"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from core_architecture.plan.kinds.quark_loop import QuarkLoop
from core_architecture.plan.shape import ORIGIN, Site
from core_architecture.plan.twists import twist_of
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.current import Insertion
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lattice import TO_DIRAC, ahead, in_dirac_basis, spin_times, waves
from core_architecture.verify.reference.noise import entries, few_hits
from core_architecture.verify.reference.quark_flow import along_flow, shrink_flow
from core_architecture.verify.scale import Scale

Fields = dict[str, np.ndarray]  # by flavour

_PROBES = 4  # in the rehearsal: the fewest with more than one bit of the colouring


class _Loop(Insertion):
    def closed(self, antiquarks: Fields, quarks: Fields) -> tuple[np.ndarray, np.ndarray]:
        """- eta^dag G S eta on each site, and the size of its terms."""
        sites = self._field.ensemble.dims[::-1]
        total, size = np.zeros(sites, complex), np.zeros(sites)
        for a, b in self.flavours:
            for left, spin, colour, right in self._hops(a, b):
                moved = spin_times(in_dirac_basis(spin), colour @ ahead(quarks[b], right))
                terms = ahead(antiquarks[a], left).conj() * moved
                total -= terms.sum(axis=(-2, -1))
                size += np.linalg.norm(terms, axis=(-2, -1))
        return total, size


def estimate(m: QuarkLoop, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    dims = field.ensemble.dims
    found = []
    for hit, probe in itertools.product(range(m.noise.hits), range(m.noise.probes or 1)):
        eta = entries(m.noise, cfg, hit, dims) * hadamard(probe, dims)[..., None, None]
        found.append(np.sum([_from_parts(m, field, sources) for sources in _diluted(m, eta)], axis=0))
    shape = [matrix.shape[1] for matrix in matrices.values()]
    corr, size = np.einsum("nfcpxqt->xncqpft", found).reshape(2, *shape)
    return Estimate(corr, size.real).folded(list(matrices.values()))


def shrink(m: QuarkLoop, scale: Scale) -> dict[str, Any]:
    probes = m.noise.probes and min(m.noise.probes, _PROBES)
    noise = few_hits(m.noise).model_copy(update={"probes": probes, "interlace": scale.interlace(m.noise.interlace)})
    places = {"slices": scale.times(m.slices), "transfers": scale.transfers(m.transfers), "line": scale.line(m.line)}
    return places | {"noise": noise, "flow": shrink_flow(m.flow, scale)}


def hadamard(probe: int, dims: Site) -> np.ndarray:
    """[t, z, y, x]. Each four bits of `probe` choose signs on a lattice twice as coarse as the last four did."""
    t, z, y, x = np.indices(dims[::-1])
    turns = np.zeros_like(t)
    while probe:
        for colour in (x + y + z + t, x + y, x + z, x):
            probe, chosen = divmod(probe, 2)
            turns += chosen * colour
        t, z, y, x = t // 2, z // 2, y // 2, x // 2
    return (-1) ** turns


def _from_parts(m: QuarkLoop, field: Background, sources: np.ndarray) -> np.ndarray:
    """[flow time, current, path, (corr, size), q, t]"""

    def flowed(quark: str, quarks: np.ndarray) -> list[tuple[Background, np.ndarray]]:
        return along_flow(m.flow, field, quarks, twist_of(quark)) if m.flow else [(field, quarks)]

    noises = {quark: flowed(quark, sources) for quark in m.quarks}
    solutions = {quark: flowed(quark, field.solve(quark, False, sources)) for quark in m.quarks}
    found = []
    for n, (links, _) in enumerate(noises[m.quarks[0]]):
        antiquarks = {flavour: noises[m.quark(flavour)][n][1] for flavour in m.flavours}
        quarks = {flavour: solutions[m.quark(flavour)][n][1] for flavour in m.flavours}
        found.append(_closed(m, links, antiquarks, quarks))
    return np.array(found)


def _closed(m: QuarkLoop, field: Background, antiquarks: Fields, quarks: Fields) -> np.ndarray:
    dims = field.ensemble.dims
    phases = waves(m.transfers, ORIGIN, dims)
    currents, paths = np.eye(len(m.currents)), np.eye(len(m.line.paths) if m.line else 1)
    found = np.zeros((len(currents), len(paths), 2, len(phases), dims[3]), complex)
    for c, p in np.ndindex(found.shape[:2]):
        loop = _Loop(m, field, m.currents, {"current": currents[c], "displacement": paths[p]}, np.ones(dims[::-1]))
        by_site, sizes = loop.closed(antiquarks, quarks)
        found[c, p, 0] = np.einsum("qzyx,tzyx->qt", phases, by_site)
        found[c, p, 1] = sizes.sum(axis=(1, 2, 3))
    return found


def _diluted(m: QuarkLoop, eta: np.ndarray) -> Iterator[np.ndarray]:
    """The parts eta_d as the columns of quark fields, twelve at a time."""
    t, z, y, x, spin, colour = np.indices(eta.shape)
    labels = {"spin": spin, "colour": colour, "time": t, "even-odd": (x + y + z + t) % 2}
    part = np.asarray(t % (m.noise.interlace or 1))
    for name in m.noise.dilution:
        part = part * (labels[name].max() + 1) + labels[name]
    filled = np.isin(t, m.slices or range(len(eta)))
    parts = np.unique(part[filled])
    for first in range(0, len(parts), 12):
        columns = (filled * eta)[..., None] * (part[..., None] == parts[first : first + 12])
        yield spin_times(TO_DIRAC, columns.swapaxes(4, 5).reshape(*eta.shape[:4], 3, -1))
