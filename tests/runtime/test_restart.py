"""Finished work is kept, other plans' results are never overwritten, and bad solves leave no result."""

import json

import h5py
import numpy as np

from core_architecture.runtime.gauge import write_ildg
from core_architecture.verify.field import ROUGH, tiny_fields
from tests.codegen.bundles import HEAVY, on_engine, run, stored, tiny_ensemble
from tests.verify.golden import PION, two

SITES = [[0, 0, 0, 0], [1, 1, 2, 5], [3, 0, 1, 2]]


def pion(sources, **options):
    return two(PION, at_source={"positions": SITES[:sources]}, **options)


def solves(log):
    return log.count("BiCGStab")


def test_adding_sources_measurements_and_configurations_keeps_finished_work(tmp_path):
    ensemble = tiny_ensemble(tmp_path)
    assert solves(run(tmp_path, ensemble, pion(2), arguments=["--max-sources", "1"])) == 1
    assert not list(tmp_path.glob("results/*.h5"))
    assert solves(run(tmp_path, ensemble, pion(2))) == 1
    first = stored(tmp_path)["m0"].corr
    assert solves(run(tmp_path, ensemble, pion(2))) == 0

    mean = pion(3, reduce={"source": "mean"})
    assert solves(run(tmp_path, tiny_ensemble(tmp_path, ["1", "b_2"]), mean, {"kind": "plaquette"})) == 1 + 3
    found = stored(tmp_path)["m0"]
    assert np.array_equal(found.by_source[:2], first)
    np.testing.assert_allclose(found.corr, found.by_source.mean(axis=0))


def test_another_mass_neither_reuses_nor_overwrites_a_result(tmp_path):
    run(tmp_path, tiny_ensemble(tmp_path), pion(1))
    before = (tmp_path / "results/tiny.1.h5").read_bytes()
    assert "another plan" in run(tmp_path, tiny_ensemble(tmp_path, masses=HEAVY | {"light": 0.7}), pion(1), expect=1)
    assert (tmp_path / "results/tiny.1.h5").read_bytes() == before


def test_an_edited_description_is_refused_but_for_its_free_keys(tmp_path):
    run(tmp_path, tiny_ensemble(tmp_path, ["1", "2"]), pion(1), arguments=["1"])
    main, path = tmp_path / "job/main.py", tmp_path / "job/job.json"
    job = json.loads(path.read_text()) | {"mrhs": 4, "max_iterations": 999, "configs": ["2"]}
    path.write_text(json.dumps(job).replace('"mass": 0.6', '"mass": 0.5'))
    assert "job.json was edited" in on_engine(main, expect=1)
    assert not (tmp_path / "results/tiny.2.h5").exists()
    path.write_text(json.dumps(job))
    assert "warning" not in on_engine(main)
    assert not stored(tmp_path, "2")["m0"].attrs["verified"]  # nothing has rehearsed this bundle

    (tmp_path / "job/custom.py").write_text("factor = 3")
    assert "custom.py was edited" in on_engine(main, expect=1)


def test_files_that_are_said_to_be_gauge_fixed_must_be(tmp_path):
    run(tmp_path, tiny_ensemble(tmp_path), {"kind": "plaquette"})
    ensemble = tiny_ensemble(tmp_path, ["1"], gauge_fixed="coulomb").model_copy(update={"configs": ["1", "fixed"]})
    write_ildg(ensemble.gauge_path("fixed"), tiny_fields(ensemble)[ROUGH])
    log = run(tmp_path, ensemble, {"kind": "plaquette"}, expect=1)
    assert f"error: 1: Gauge file {tmp_path}/tiny.1 is not in coulomb gauge" in log
    assert "fixed done in" in log


def test_a_cut_result_is_made_again_and_a_bad_gauge_file_spoils_no_other(tmp_path):
    run(tmp_path, tiny_ensemble(tmp_path, ["1", "2"]), pion(1), arguments=["2"])
    result, gauge = tmp_path / "results/tiny.2.h5", tmp_path / "tiny.1"
    expected = stored(tmp_path, "2")["m0"].corr
    for path in (result, gauge):
        path.write_bytes(path.read_bytes()[:-1000])
    assert "lqcd: error: 1:" in on_engine(tmp_path / "job/main.py", expect=1)
    assert [path.name for path in tmp_path.glob("results/*.h5")] == [result.name]
    assert np.array_equal(stored(tmp_path, "2")["m0"].corr, expected)


def test_what_does_not_converge_leaves_no_result(tmp_path):
    assert "did not converge" in run(tmp_path, tiny_ensemble(tmp_path, max_iterations=3), pion(1), expect=1)
    unfixed = {"kind": "plaquette", "gauge_fixing": {"gauge": "landau", "max_steps": 2}}
    assert "did not converge" in run(tmp_path, tiny_ensemble(tmp_path), unfixed, expect=1)
    assert not list(tmp_path.glob("results/**/*.*"))


def test_the_file_names_and_labels_its_axes(tmp_path):
    run(tmp_path, tiny_ensemble(tmp_path), pion(2, momenta=[[0, 0, 1], [0, 0, 0]], times=[4, 1]))
    with h5py.File(tmp_path / "results/tiny.1.h5") as file:
        corr = file["m0/corr"]
        assert corr.dtype == np.complex128
        assert [dimension.label for dimension in corr.dims] == ["source", "sink_operator", "p", "t"]
        assert [corr.dims[n][0][()].tolist() for n in (0, 2, 3)] == [SITES[:2], [[0, 0, 1], [0, 0, 0]], [4, 1]]
        assert {"format_version", "gauge_checksum", "plaquette", "versions"} <= set(file.attrs)
        assert file["m0"].attrs["residuals"].max() < 1e-11
