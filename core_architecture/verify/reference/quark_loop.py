"""L(t) = - sum_d eta_d^dag [ slice t: exp(i q.x) G ] S eta_d, with G as the hops of a current"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from core_architecture.plan.kinds.quark_loop import QuarkLoop
from core_architecture.plan.shape import ORIGIN, Site
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.current import Insertion
from core_architecture.verify.reference.folding import Estimate, Matrices
from core_architecture.verify.reference.lattice import TO_DIRAC, ahead, in_dirac_basis, spin_times, waves
from core_architecture.verify.reference.noise import entries, few_hits
from core_architecture.verify.scale import Scale

_PROBES = 4  # in the rehearsal: the fewest with more than one bit of the colouring


class _Loop(Insertion):
    def closed(self, antiquarks: np.ndarray, quarks: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """- eta^dag G S eta on each site, and the size of its terms."""
        total, size = np.zeros(antiquarks.shape[:4], complex), np.zeros(antiquarks.shape[:4])
        for a, b in self.flavours:
            for left, spin, colour, right in self._hops(a, b):
                moved = spin_times(in_dirac_basis(spin), colour @ ahead(quarks[b], right))
                terms = ahead(antiquarks, left).conj() * moved
                total -= terms.sum(axis=(-2, -1))
                size += np.linalg.norm(terms, axis=(-2, -1))
        return total, size


def estimate(m: QuarkLoop, field: Background, cfg: str, matrices: Matrices) -> Estimate:
    dims = field.ensemble.dims
    phases = waves(m.transfers, ORIGIN, dims)
    loops = list(_loops(m, field))
    samples = list(itertools.product(range(m.noise.hits), range(m.noise.probes or 1)))
    corr = np.zeros((len(samples), len(loops), len(phases), dims[3]), complex)
    size = np.zeros(corr.shape)
    for n, (hit, probe) in enumerate(samples):
        for sources in _diluted(m, entries(m.noise, cfg, hit, dims) * hadamard(probe, dims)[..., None, None]):
            solutions = {mass: field.solve(mass, False, sources) for mass in m.quarks}
            quarks = {flavour: solutions[m.quark(flavour)] for flavour in m.flavours}
            for row, loop in enumerate(loops):
                by_site, sizes = loop.closed(sources, quarks)
                corr[n, row] += np.einsum("qzyx,tzyx->qt", phases, by_site)
                size[n, row] += sizes.sum(axis=(1, 2, 3))

    def in_order(found: np.ndarray) -> np.ndarray:
        by_path = found.reshape(len(samples), len(m.currents), -1, *found.shape[2:])
        return by_path.swapaxes(2, 3).reshape([matrix.shape[1] for matrix in matrices.values()])

    return Estimate(in_order(corr), in_order(size)).folded(list(matrices.values()))


def shrink(m: QuarkLoop, scale: Scale) -> dict[str, Any]:
    probes = m.noise.probes and min(m.noise.probes, _PROBES)
    noise = few_hits(m.noise).model_copy(update={"probes": probes, "interlace": scale.interlace(m.noise.interlace)})
    places = {"slices": scale.times(m.slices), "transfers": scale.transfers(m.transfers), "line": scale.line(m.line)}
    return places | {"noise": noise}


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


def _loops(m: QuarkLoop, field: Background) -> Iterator[_Loop]:
    """For each current and each of its paths."""
    everywhere = np.ones(field.ensemble.dims[::-1])
    for current, path in itertools.product(np.eye(len(m.currents)), np.eye(len(m.line.paths) if m.line else 1)):
        yield _Loop(m, field, m.currents, {"current": current, "displacement": path}, everywhere)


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
