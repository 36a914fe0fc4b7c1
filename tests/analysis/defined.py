"""Correlators made from the definition of each quantity, with an excited state and noise that is correlated in time."""

import itertools

import numpy as np
from scipy.stats import binom

from benchmark.analysis import made_ensemble, noise
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.kinds import analysis_of
from core_architecture.analysis.quantities import find_quantities
from core_architecture.analysis.statistics import Chain
from core_architecture.analysis.study import Study
from core_architecture.plan.gamma import G5, G_MU, ONE, P_PLUS
from core_architecture.plan.language import parse_operator, parse_spin
from core_architecture.plan.request import read_request

T, L = 32, 16
t = np.arange(T)


def answered(request, make, seed=0, size=100, with_kind=False, **ensemble):
    """The finding of the first line. `make(m, rng, size, **labels)` gives one channel, along the last axis."""
    rng, ensemble = np.random.default_rng(seed), made_ensemble(size, T, **ensemble)
    measured = []
    for m in read_request(request, ensemble).measurements:
        axes = {axis: labels for axis, labels in m.stored_axes(ensemble.dims).items() if axis not in ("source", "hit")}
        *names, _ = axes
        places = itertools.product(*(axes[name] for name in names))
        values = np.stack([make(m, rng, size, **dict(zip(names, place, strict=True))) for place in places], axis=1)
        values = values.reshape(size, *map(len, axes.values())).astype(complex)
        measured.append((m.in_the_mean(), Data(values, {"config": ensemble.configs, **axes}, "made", m.in_the_mean())))
    (m, data), study = measured[0], Study(ensemble, measured)
    finding = Finding(m.name, m.kind, Chain(ensemble.configs), steering=m.steering)
    with np.errstate(all="ignore"):
        if with_kind:
            analysis_of(m.kind).analyze(finding, data, m, study)
        find_quantities(finding, data, m, study)
    return finding


def pull(quantity, truth):
    return (quantity.estimate.value - truth) / quantity.estimate.error


def assert_covers(pulls):
    """No more lie past two errors than chance allows, and the errors are not far too wide."""
    sizes = np.abs(pulls)
    misses = np.count_nonzero(sizes > 2)
    assert misses <= binom.ppf(0.99, len(sizes), 0.05) and sizes.max() < 4 and np.sqrt(np.mean(sizes**2)) > 0.25, (
        np.round(pulls, 1)
    )


def blurred(mean, rng, size, width=0.01):
    return mean * (1 + width * noise(rng, (size, len(mean))))


def tower(energy, sign=0):
    """The ground state has the amplitude 1."""
    return sum(a * (np.exp(-e * t) + sign * np.exp(-e * (T - t))) for a, e in ((1, energy), (0.5, energy + 0.5)))


def between(initial, final, t_seq):
    """The same for a three-point function, in which the excited state's matrix elements differ."""
    early, late = np.exp(-0.5 * t), np.exp(-0.5 * np.abs(t_seq - t))
    return np.exp(-initial * t - final * np.abs(t_seq - t)) * (1 + 0.2 * early + 0.2 * late + 0.4 * early * late)


def four_vector(mass, p):
    """Euclidean, as (p, i E)."""
    k = 2 * np.pi / L * np.array(p)
    return np.array([*k, 1j * np.sqrt(mass**2 + k @ k)])


def direction(current):
    bilinear = parse_operator(current).bilinears[0]
    if bilinear.conserved is not None:
        return bilinear.conserved
    return next(mu for mu in range(4) for g in (G_MU[mu], G_MU[mu] @ G5) if np.allclose(bilinear.spin, g))


def meson(masses, plus, minus):
    """<f|V|i> = f_+ (pi + pf) + f_- (pi - pf), both functions of Q^2."""

    def make(m, rng, size, sink_operator, p, current=None, q=None, t_seq=None, **_):
        final = four_vector(masses[sink_operator], p)
        if not current:
            return blurred(tower(final[3].imag, 1) / (2 * final[3].imag), rng, size)
        initial = four_vector(masses[m.source.operators[0]], np.subtract(p, q))
        transfer = np.sum((final - initial) ** 2).real
        element = -1j * (plus(transfer) * (initial + final) + minus(transfer) * (initial - final))[direction(current)]
        shape = between(initial[3].imag, final[3].imag, t_seq) / (4 * initial[3].imag * final[3].imag)
        return shape * (element + 0.03 * (noise(rng, (size, T)) + 1j * noise(rng, (size, T))))

    return make


def nucleon(mass, vertex):
    """`vertex(mu, q)` stands between the spinors, for q = pf - pi."""

    def spinors(k):
        return (mass * ONE - 1j * np.tensordot(k, G_MU, 1)) / (2 * k[3].imag)

    def make(m, rng, size, p, projector, current=None, q=None, t_seq=None, **_):
        final = four_vector(mass, p)
        if not current:
            return blurred(tower(final[3].imag) * np.trace(P_PLUS @ spinors(final)).real, rng, size)
        initial = four_vector(mass, np.subtract(p, q))
        inner = spinors(final) @ vertex(direction(current), final - initial) @ spinors(initial)
        element = np.trace(parse_spin(projector) @ inner)
        shape = between(initial[3].imag, final[3].imag, t_seq)
        return shape * (element + 0.03 * (noise(rng, (size, T)) + 1j * noise(rng, (size, T))))

    return make
