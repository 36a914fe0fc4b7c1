"""The engine fails where PyQUDA, QUDA or CuPy would, so that a program which passes here also runs on a GPU."""

import pickle
from importlib import import_module

import numpy as np
import pytest

from tests.cpu.support import assert_close


def test_a_solve_that_hits_its_limit_returns_normally(engine, info, u, point):
    dirac = engine.core.getWilson(info, 0.1, 1e-12, 2)
    with dirac.useGauge(u):
        residual = (dirac.mat(dirac.invert(point)) - point).norm2() ** 0.5
    assert residual > 1e-6
    assert dirac.invert_param.true_res == [pytest.approx(residual)]


def test_a_zero_column_raises(engine, info, u, dirac):
    b = engine.source.propagator(info, "wall", 0)
    b.data[..., 3, :, 2] = 0
    with dirac.useGauge(u), pytest.raises(RuntimeError, match=r"zero norm \(column 11\)"):
        engine.core.invertPropagator(dirac, b)


def test_sequential_takes_no_propagator(engine, info):
    with pytest.raises(TypeError, match="sequential12"):
        engine.source.sequential(engine.source.propagator(info, "wall", 0), 0)


def test_a_solve_needs_its_own_field_resident(engine, info, u, dirac, point):
    with dirac.useGauge(u):
        with engine.core.getWilson(info, 0.1, 1e-12, 100).useGauge(u), pytest.raises(RuntimeError, match="another"):
            dirac.invert(point)
        assert dirac.invert(point).norm2() > 0
    with pytest.raises(RuntimeError, match="no gauge field is resident"):
        dirac.invert(point)


def test_smearing_frees_a_field_that_has_no_scope(u, dirac, point):
    dirac.loadGauge(u)
    u.copy().stoutSmear(1, 0.1, 4)
    with pytest.raises(RuntimeError, match="useGauge"):
        dirac.invert(point)


def test_a_clover_term_is_one_operator_s_on_one_field(engine, info, u, point):
    general = import_module("pyquda.dirac.general")
    light, heavy = (engine.core.getClover(info, mass, 1e-12, 100, 1.0, 1.2) for mass in (0.1, 0.9))
    with light.useGauge(u):
        right = light.mat(point).getHost()
    heavy.loadGauge(u)
    general.loadMultigrid(light.multigrid, light.invert_param, True)
    with pytest.raises(RuntimeError, match="clover term"):
        light.mat(point)
    general.loadCloverQuda(general.nullptr, general.nullptr, light.invert_param)
    np.testing.assert_array_equal(light.mat(point).getHost(), right)

    general.loadGauge(engine.core.LatticeGauge(info), light.gauge_param)
    with pytest.raises(RuntimeError, match="clover term"):
        light.mat(point)
    light.freeGauge()
    with pytest.raises(RuntimeError, match="no gauge field"):
        general.loadCloverQuda(general.nullptr, general.nullptr, light.invert_param)


def test_an_operator_sees_the_links_as_they_were_loaded(u, dirac, point):
    with dirac.useGauge(u):
        before = dirac.mat(point).getHost()
        u.data[:] = u.data.conj()
        np.testing.assert_array_equal(dirac.mat(point).getHost(), before)
    with dirac.useGauge(u):
        assert np.abs(dirac.mat(point).getHost() - before).max() > 0.01


@pytest.mark.parametrize("smear", [("stoutSmear", 1, 0.1), ("apeSmear", 1, 0.5), ("hypSmear", 1, 0.75, 0.6, 0.3)])
@pytest.mark.parametrize(("dir_ignore", "changed"), [(3, [0, 1, 2]), (4, [0, 1, 2, 3])])
def test_smearing_is_in_place_and_dir_ignore_3_spares_time(u, smear, dir_ignore, changed):
    before = u.getHost()
    assert getattr(u, smear[0])(*smear[1:], dir_ignore) is None
    assert [mu for mu in range(4) if not np.array_equal(u.getHost()[mu], before[mu])] == changed


def test_fields_are_even_odd_with_the_sink_index_first(engine, info, point):
    b = engine.core.LatticePropagator(info)
    b.setFermion(point.shift(1, 4), 3, 0)  # from x = 1 to x = 2
    assert b.data.shape == (2, 6, 4, 2, 2, 4, 4, 3, 3)
    assert np.argwhere(b.getHost()).tolist() == [[1, 5, 2, 0, 1, 2, 3, 1, 0]]
    assert np.argwhere(b.lexico()).tolist() == [[5, 2, 0, 2, 2, 3, 1, 0]]


def test_links_with_a_boundary_sign_are_refused_by_a_solve(u, dirac, point):
    u.setAntiPeriodicT()
    with dirac.useGauge(u), pytest.raises(ValueError, match=r"must be in SU\(3\)"):
        dirac.invert(point)


def test_quda_takes_only_double_precision_fields_on_the_device(engine, info, u, dirac, point):
    with dirac.useGauge(u):
        with pytest.raises(TypeError, match="on the host"):
            dirac.invert(engine.core.LatticeFermion(info, point.getHost()))
        with pytest.raises(TypeError, match="complex128"):
            dirac.invert(engine.core.LatticeFermion(info, point.data.astype("complex64")))
        with pytest.raises(TypeError, match="LatticeFermion is needed"):
            dirac.invert(engine.core.LatticePropagator(info))


def test_bad_arguments_are_refused(engine, info, u):
    with pytest.raises(ValueError, match="even sides"):
        engine.core.LatticeInfo([4, 4, 5, 8])
    with pytest.raises(TypeError, match="resource_dir"):
        engine.core.init(resource_dir="cache")
    with pytest.raises(ValueError, match="getWilson"):
        engine.core.getClover(info, 0.1, 1e-12, 100)
    with pytest.raises(ValueError, match="not a loop"):
        u.loopTrace([[0, 1, 4]])
    with pytest.raises(TypeError, match="a list for a point"):
        engine.source.propagator(info, "point", (0, 0, 0, 0))
    with pytest.raises(ZeroDivisionError):
        engine.source.gaussianSmear(engine.core.LatticePropagator(info), u, 2.0, 6)


MISUSES = {
    "device + host": lambda e, a: a + np.ones(3),
    "host + device": lambda e, a: np.ones(3) + a,
    "host @ device": lambda e, a: np.eye(3) @ a,
    "device * list": lambda e, a: e.cupy.multiply(a, [1, 2, 3]),
    "asarray": lambda e, a: np.asarray(a),
    "into a host array": lambda e, a: np.zeros(3).__setitem__(slice(None), a),
    "from a host array": lambda e, a: a.__setitem__(slice(None), np.zeros(3)),
    "einsum": lambda e, a: e.cupy.einsum("i,i", a, np.ones(3)),
    "cupy on the host": lambda e, a: e.cupy.sum(np.ones(3)),
    "pickle": lambda e, a: pickle.dumps(a),
    "MPI object": lambda e, a: e.MPI.COMM_WORLD.allreduce(a),
    "MPI buffer": lambda e, a: e.MPI.COMM_WORLD.Allreduce(a, np.zeros(3)),
    "gatherLattice": lambda e, a: e.core.gatherLattice(a, [0, -1, -1, -1]),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_device_arrays_mix_with_neither_numpy_nor_mpi(engine, misuse):
    with pytest.raises(TypeError, match=r"cupy\.asarray|\.get\(\)"):
        MISUSES[misuse](engine, engine.cupy.ones(3))


def test_the_device_shares_no_memory_with_the_host(engine):
    host = np.ones(3)
    device = engine.cupy.asarray(host)
    host[0] = device.get()[1] = 5
    assert_close(device.get(), np.ones(3))


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda e, u: e.core.getHISQ, "pyquda_utils.core.getHISQ"),
        (lambda e, u: e.cupy.RawKernel, "cupy.RawKernel"),
        (lambda e, u: u.fixingFFT, "LatticeGauge.fixingFFT"),
        (lambda e, u: u.data.toDlpack, "cupy.ndarray.toDlpack"),
        (lambda e, u: e.core.LatticeInfo([4] * 4, 0), "t_boundary=0"),
        (lambda e, u: e.source.propagator(u.latt_info, "colorvector", 0), "colorvector"),
    ],
)
def test_a_missing_call_raises_by_name(engine, u, call, name):
    with pytest.raises((AttributeError, NotImplementedError), match=f"the CPU engine does not implement .*{name}"):
        call(engine, u)
