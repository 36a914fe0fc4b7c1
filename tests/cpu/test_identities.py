"""What must hold on any gauge field."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_architecture.cpu.lattice import flow, observables, smearing, su3
from core_architecture.cpu.lattice.fixing import fix
from core_architecture.cpu.lattice.gamma import GAMMA
from core_architecture.cpu.lattice.gauge import Gauge
from core_architecture.cpu.lattice.geometry import Geometry
from core_architecture.cpu.lattice.wilson import WilsonClover
from tests.cpu.support import assert_close, noise, random_links

GEOMETRY = Geometry((4, 2, 4, 6))
SITES = GEOMETRY.volume
GAUGE = Gauge(GEOMETRY, random_links(4, SITES, seed=1))
ROTATION = random_links(SITES, seed=2, spread=1.0)
G5 = np.kron(GAMMA[0] @ GAMMA[1] @ GAMMA[2] @ GAMMA[3], np.eye(3))


def rotated(gauge, g=ROTATION):
    return Gauge(GEOMETRY, np.stack([g @ gauge.links[mu] @ su3.dagger(GEOMETRY.shift(g, mu)) for mu in range(4)]))


def rotated_quarks(columns):
    return np.einsum("xab,nxsb->nxsa", ROTATION, columns.reshape(-1, SITES, 4, 3)).reshape(columns.shape)


@pytest.mark.parametrize("boundary", [1, -1])
def test_a_plane_wave_on_unit_links_has_the_free_propagator(boundary):
    p = 2 * np.pi * np.array([1, 1, 3, 2 + (1 - boundary) / 4]) / GEOMETRY.global_size
    wave = np.exp(1j * p @ GEOMETRY.coordinates)[:, None] * noise(12)
    free = (0.1 + (1 - np.cos(p)).sum()) * np.eye(4) + 1j * np.tensordot(np.sin(p), GAMMA, 1)
    unit = Gauge(GEOMETRY, np.tile(np.eye(3, dtype=complex), (4, SITES, 1, 1)))
    solution = WilsonClover(unit, 0.1, 1.5, boundary).solve(wave[None], 1e-13, 100)
    assert_close(solution.columns[0], wave @ np.kron(np.linalg.inv(free), np.eye(3)).T)


def test_the_operator_is_g5_hermitian():
    dirac, x, y = WilsonClover(GAUGE, -0.1, 1.3, -1), noise(1, SITES, 12, seed=1), noise(1, SITES, 12, seed=2)
    assert_close(np.vdot(x, dirac.apply(y)), np.vdot(dirac.apply(x @ G5) @ G5, y))


def test_a_solve_is_gauge_covariant():
    b = noise(2, SITES, 12)
    x = WilsonClover(GAUGE, -0.1, 1.3, -1).solve(b, 1e-13, 1000).columns
    turned = WilsonClover(rotated(GAUGE), -0.1, 1.3, -1).solve(rotated_quarks(b), 1e-13, 1000).columns
    assert_close(turned, rotated_quarks(x))


@settings(max_examples=25)
@given(
    size=st.tuples(*[st.sampled_from([2, 4])] * 4),
    mass=st.floats(-0.2, 5),
    csw=st.sampled_from([0, 1.2]),
    exponents=st.lists(st.integers(-100, 100), min_size=1, max_size=6),
    point=st.booleans(),
)
def test_each_column_meets_the_tolerance_whatever_its_size(size, mass, csw, exponents, point):
    geometry = Geometry(size)
    dirac = WilsonClover(Gauge(geometry, random_links(4, geometry.volume, seed=1)), mass, csw, -1)
    b = noise(len(exponents), geometry.volume, 12) * 10.0 ** np.reshape(exponents, (-1, 1, 1))
    if point:
        b[:, :-1] = 0
    solution = dirac.solve(b, 1e-12, 2000)
    true = np.linalg.norm(dirac.apply(solution.columns) - b, axis=(1, 2)) / np.linalg.norm(b, axis=(1, 2))
    assert true.max() <= 1e-12
    np.testing.assert_allclose(solution.residuals, true, rtol=1e-6)


def test_a_tolerance_below_rounding_ends_early():
    solution = WilsonClover(GAUGE, 0.1, 1.3, -1).solve(noise(1, SITES, 12), 1e-30, 100_000)
    assert solution.residuals[0] < 1e-15
    assert solution.iterations < 500


@pytest.mark.parametrize(
    "step",
    [
        pytest.param(lambda gauge: smearing.ape(gauge, 0.6, range(3)), id="ape"),
        pytest.param(lambda gauge: smearing.hyp(gauge, (0.75, 0.6, 0.3), range(4)), id="hyp"),
        pytest.param(lambda gauge: smearing.stout(gauge, 0.125, range(4)), id="stout"),
        pytest.param(lambda gauge: smearing.flow(gauge, 0.05, smearing.staples), id="wilson flow"),
        pytest.param(lambda gauge: smearing.flow(gauge, 0.05, smearing.symanzik_staples), id="symanzik flow"),
    ],
)
def test_smearing_is_covariant_stays_in_su3_and_smooths(step):
    smeared = step(GAUGE)
    assert_close(step(rotated(GAUGE)).links, rotated(smeared).links)
    assert np.abs(smeared.links @ su3.dagger(smeared.links) - np.eye(3)).max() < 1e-13
    assert np.abs(np.linalg.det(smeared.links) - 1).max() < 1e-13
    assert observables.plaquette(smeared)[1] > observables.plaquette(GAUGE)[1]


@pytest.mark.parametrize("epsilon", [0.01, 0.9])
@pytest.mark.parametrize(
    ("loops", "staples"), [(flow.WILSON, smearing.staples), (flow.SYMANZIK, smearing.symanzik_staples)]
)
def test_the_compiled_flow_equals_the_plain_one(loops, staples, epsilon):
    assert abs(flow.flow(GAUGE, epsilon, loops).links - smearing.flow(GAUGE, epsilon, staples).links).max() < 1e-13


def test_the_compiled_field_strength_is_the_clover():
    fields = np.array([GAUGE.clover(*plane) for plane in observables.PLANES])
    products, of_traces = flow.strength_products(GAUGE, observables.PLANES)
    assert_close(products, -np.einsum("axij,bxji->ab", fields, fields))
    assert_close(of_traces, -np.einsum("axii,bxjj->ab", fields, fields))


@pytest.mark.parametrize("name", ["plaquette", "polyakov_loop", "energy", "topological_charge"])
def test_observables_are_gauge_invariant(name):
    observable = getattr(observables, name)
    assert_close(observable(rotated(GAUGE)), observable(GAUGE))


@pytest.mark.parametrize("dimensions", [3, 4])
def test_gauge_fixing_removes_the_divergence_and_undoes_a_rotation(dimensions):
    nearby = rotated(GAUGE, random_links(SITES, seed=3))
    first, second = (fix(gauge, dimensions, 2000, 1.5, 1e-24, 10, by_theta=True) for gauge in (GAUGE, nearby))
    divergence = sum(first.links[mu] - GEOMETRY.shift(first.links[mu], mu + 4) for mu in range(dimensions))
    assert np.abs(su3.algebra(divergence)).max() < 1e-10
    assert_close(observables.plaquette(first), observables.plaquette(GAUGE))
    assert_close(su3.trace(first.links[:dimensions]), su3.trace(second.links[:dimensions]), 1e-9)


def test_a_step_back_undoes_a_step(engine, info, u):
    x = engine.core.LatticeFermion(info, engine.cupy.asarray(noise(info.volume, 12)))
    for mu in range(4):
        assert_close(u.covDev(u.covDev(x, mu), mu + 4).getHost(), x.getHost())
        np.testing.assert_array_equal(x.shift(3, mu).lexico(), np.roll(x.lexico(), -3, axis=3 - mu))
