"""Fields that one run saves, and a later one loads."""

import json
import shutil

import numpy as np
import pytest

from core_architecture import codegen, physics, verify
from core_architecture.errors import Refusal
from core_architecture.executor import static
from core_architecture.graph.records import stated
from core_architecture.graph.scopes import Gauge, Samples
from core_architecture.physics.files import files_to_load, traffic_of
from core_architecture.physics.point import PointSource
from core_architecture.plan.documents import dump_yaml
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.request import read_request
from core_architecture.plan.saving import spelling_in
from core_architecture.runtime.gauge import lime, read_gauge, write_ildg
from core_architecture.runtime.gauge.checksums import scidac_part
from core_architecture.runtime.records import record_in
from core_architecture.store.extension import Extension
from tests.cli.command import lqcd
from tests.codegen.bundles import rough_links, stored, tiny_ensemble
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.pyquda.runs import SCRIPTS, edited, with_multigrid
from tests.verify import warm
from tests.verify.bundles import make_run
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("saving")

LINES = """
kaon: two-point of kaon; point source at (1,0,2,3); source smearing of width 1 with 2 steps; boost (0,0,0.5)
wall: two-point of pion; wall source at t = 1; wall sink; Coulomb gauge
"""
SAVE = 'all: save propagators to "{0}/props"; save gauge fields to "{0}/links"' + LINES
LOAD = 'all: load propagators from "{0}/props"; load gauge fields from "{0}/links"' + LINES


def bundle(folder, request, ensemble):
    program = physics.compile_plan(read_request(request), ensemble)
    codegen.write_bundle(program, folder / "job")
    return folder / "job/main.py"


def measure(folder, request, ensemble, expect=0):
    status, output = warm.run(bundle(folder, request, ensemble))
    assert status == expect, output
    return output


def assert_same_numbers(one, other):
    for name, result in stored(one).items():
        np.testing.assert_allclose(stored(other)[name].corr, result.corr, rtol=1e-10)
        assert stored(other)[name].attrs["fingerprint"] == result.attrs["fingerprint"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    ensemble = tiny_ensemble(folder)
    measure(folder, SAVE.format(folder), ensemble)
    return folder, ensemble


@pytest.fixture
def copy(saved, tmp_path):
    """Files that a test may spoil."""
    for name in ("props", "links"):
        shutil.copytree(saved[0] / name, tmp_path / name)
    return tmp_path


def the(folder, pattern):
    (path,) = folder.glob(f"props/tiny.1/{pattern}.*.lime")
    return path


def test_a_loading_run_gives_the_numbers_of_one_that_solves(saved, tmp_path):
    folder, ensemble = saved
    measure(tmp_path / "plain", LINES, ensemble)
    measure(tmp_path / "loading", LOAD.format(folder), ensemble.model_copy(update={"max_iterations": 1}))
    assert_same_numbers(tmp_path / "plain", folder)
    assert_same_numbers(tmp_path / "plain", tmp_path / "loading")
    attrs = stored(tmp_path / "loading")["wall"].attrs
    assert 0 < attrs["residuals"][0] < 1e-11 and 0 < attrs["gauge_theta"][0] < 2e-14


def test_the_summary_opens_with_the_space_that_the_files_take(saved):
    folder, ensemble = saved
    program = physics.compile_plan(read_request(SAVE.format(folder)), ensemble)
    for traffic, name in zip(traffic_of(program), ("props", "links"), strict=True):
        sizes = [path.stat().st_size for path in (folder / name).glob("*/*")]
        assert len(sizes) == traffic.propagators + traffic.gauge_fields
        assert 0 < sum(sizes) - traffic.bytes < 3000 * len(sizes)
    assert physics.summarize(program).split("\n## ")[1].startswith("Disk space")


def test_only_what_is_not_loaded_is_solved_for(saved):
    folder, ensemble = saved
    loading = physics.compile_plan(read_request(LOAD.format(folder)), ensemble)
    assert loading.cost.solves == {} and "0 forward and 0 sequential" in physics.summarize(loading)
    names = {path for path, _ in files_to_load(loading, describe_job(loading.plan, ensemble, Layout()), "1")}
    assert names == {*folder.glob("*/tiny.1/*")} - {the(folder, "fixed_gauge")}

    request = 'three-point of kaon; current ubar gt u; t_seq 2; load light propagators from "props"'
    program = physics.compile_plan(read_request(request), ensemble)
    assert (program.cost.solves, program.cost.sequential) == ({"light": 1, "strange": 1}, 1)
    assert "multigrid = None" not in codegen.render_code(program)["main.py"]


def flip_a_bit(folder):
    path = the(folder, "strange.*")
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def cut_short(folder):
    path = the(folder, "strange.*")
    path.write_bytes(path.read_bytes()[:-5000])


def rewrite(path, change):
    """With a right checksum."""
    with path.open("rb") as file:
        data = next(record for record in lime.records_of(file) if record.name.endswith("binary-data"))
    whole = path.read_bytes()
    values = change(np.frombuffer(whole[data.offset :][: data.length], ">c16").reshape(192, -1)).astype(">c16")
    path.write_bytes(whole[: data.offset] + values.tobytes() + lime.closing(scidac_part(values, np.arange(192))))


def scale_a_little(folder):
    rewrite(the(folder, "strange.*"), lambda values: values * (1 + 1e-9))


def rotate_the_gauge_copy(folder):
    """By one matrix on all sites, which keeps the gauge condition."""
    g = rough_links((1, 1, 1, 1), 5)[0, 0, 0, 0, 0]
    (path,) = folder.glob("links/*/fixed_gauge.*")
    rewrite(path, lambda values: (g @ values.reshape(-1, 3, 3) @ g.conj().T).reshape(192, -1))


def put_one_for_another(folder):
    shutil.copy(the(folder, "light.1_0_2_3"), the(folder, "strange.*"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flip_a_bit, "fails its checksum"),
        (cut_short, "cut short"),
        (scale_a_little, "its true residual is 1.0e-09"),
        (rotate_the_gauge_copy, "does not match: its gauge_copy is"),
        (put_one_for_another, "its quark.mass is 0.6, not 0.8"),
        (lambda folder: the(folder, "strange.*").unlink(), "is missing"),
    ],
)
def test_a_spoilt_file_fails_its_configuration(saved, copy, spoil, cause):
    spoil(copy)
    assert cause in measure(copy, LOAD.format(copy), saved[1], expect=1)
    assert not list(copy.glob("results/*.h5"))


def test_fields_of_other_links_are_neither_loaded_nor_overwritten(saved, copy):
    ensemble = tiny_ensemble(copy)
    write_ildg(copy / "tiny.1", rough_links(ensemble.dims, 7))
    before = {path: path.read_bytes() for path in copy.glob("*/tiny.1/*")}
    assert "does not match: its gauge_checksum" in measure(copy, LOAD.format(copy), ensemble, expect=1)
    assert "does not match: its gauge_checksum" in measure(copy, SAVE.format(copy), ensemble, expect=1)
    unfixed = SAVE.format(copy).partition("wall:")[0]
    assert "would overwrite another file" in measure(copy, unfixed, ensemble, expect=1)
    assert {path: path.read_bytes() for path in copy.glob("*/tiny.1/*")} == before


def test_saving_again_mends_a_file_and_keeps_the_gauge_copy(saved, copy):
    flip_a_bit(copy)
    mended = the(copy, "strange.*")
    mended.with_name(f".{mended.name}.killed.partial").write_text("half")
    rewrite(the(copy, "fixed_gauge"), lambda values: values * (1 + 1e-15))
    first = record_in(the(copy, "light.0_0_0_1"))["gauge_copy"]
    the(copy, "light.0_0_0_1").unlink()
    measure(copy, f'all: save propagators to "{copy}/props"{LINES}', saved[1])
    assert mended.read_bytes() == the(saved[0], "strange.*").read_bytes()
    assert record_in(the(copy, "light.0_0_0_1"))["gauge_copy"] != first
    assert not list(copy.glob("props/*/.*"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("all: load", "all: strange quark mass 0.9; load", "its quark.mass is 0.8, not 0.9"),
        ("width 1 ", "width 0.9 ", "its source.width_and_steps is [1.0, 2], not [0.9, 2]"),
        ("(0,0,0.5)", "(0,0,0.4)", "its source.links.boost is"),
        ("t = 1", "t = 2", "its source.position is [0, 0, 0, 1], not [0, 0, 0, 2]"),
        ("Coulomb", "Landau", 'its gauge_fixing.gauge is "coulomb", not "landau"'),
    ],
)
def test_a_file_that_does_not_match_is_refused_before_the_job(saved, tmp_path, old, new, cause):
    folder, ensemble = saved
    (tmp_path / "tiny.yaml").write_text(dump_yaml(ensemble))
    options = "--ensemble", tmp_path / "tiny.yaml", "--run-dir", tmp_path / "run", "--non-interactive"
    ended = lqcd("--task", LOAD.format(folder).replace(old, new), *options)
    assert ended.code == 2 and cause in " ".join(ended.err.split())
    assert not (tmp_path / "run/job").exists()


def test_what_can_not_be_saved_is_refused(saved):
    with pytest.raises(Refusal, match="no forward propagators to save"):
        physics.compile_plan(read_request('plaquette; save propagators to "props"'), saved[1])

    class Mirrored(PointSource):
        pass

    class Weighted(PointSource):
        weight: float

        def identity(self):
            return super().identity()

    samples = Samples(Gauge(None), "point")
    for node, name in ((Mirrored(samples), "no record of fields of this kind"), (Weighted(samples, 0.5), "`weight`")):
        with pytest.raises(Refusal, match=name):
            stated(node, str)


def test_a_model_is_given_and_may_name_only_folders_that_the_user_typed():
    folder = read_request('two-point of pion; save propagators to "a/props"').save["propagators"]
    assert spelling_in("Put the propagators in a/props.", folder) == "a/props"
    assert spelling_in("Put the propagators in 'props', or in /a/props", folder) is None


def test_a_run_with_results_can_not_begin_to_save(saved, tmp_path):
    run = make_run(tmp_path, read_request(LINES), saved[1])
    shutil.copytree(saved[0] / "results", run.results)
    Extension(run, read_request(LOAD.format(tmp_path)), saved[1]).check()
    with pytest.raises(Refusal, match="would not be saved"):
        Extension(run, read_request(SAVE.format(tmp_path)), saved[1]).check()


def test_the_names_of_files_are_frozen(saved):
    """A later release must find the files that this one has saved."""
    assert sorted(path.name for path in saved[0].glob("props/*/*")) == [
        "fixed_gauge.b84d01d071ff31d5.lime",
        "light.0_0_0_1.260d900acd40a99a.lime",
        "light.1_0_2_3.75a18dae94039bc9.lime",
        "strange.1_0_2_3.ae050ba5ee88df35.lime",
    ]


@pytest.mark.parametrize(
    ("request_", "fault"),
    [
        (LOAD, None),
        (SAVE, Edit("runtime/saved.py", r"values = field\.lexico\(\) if", "values = field.lexico().conj() if")),
    ],
)
def test_the_rehearsal_passes_through_files_of_its_own(tmp_path, monkeypatch, request_, fault):
    monkeypatch.setattr("core_architecture.cpu.launch.mpiexec", lambda: None)
    run = make_run(
        tmp_path / "run", read_request(request_.format(tmp_path / "theirs").replace("; boost (0,0,0.5)", ""))
    )
    assert not static.check_bundle(run.job)
    if fault:
        fault.plant(run.job, "a conjugated file")
    report = verify.rehearse(run)
    assert report.passed == (fault is None), report.text()
    assert not (tmp_path / "theirs").exists()


@pytest.mark.slow
def test_pyquda_saves_loads_and_reads_them_on_other_grids(on_pyquda, saved, tmp_path):  # noqa: F811
    folder, ensemble = saved
    main = bundle(tmp_path / "saving", f'all: save propagators to "{tmp_path}/props"{LINES}', ensemble)
    assert on_pyquda(main, "--job", edited(main.with_name("job.json"), grid=[2, 1, 1, 1]), ranks=2).printed("QUDA")

    main = bundle(tmp_path / "loading", f'all: load propagators from "{tmp_path}/props"{LINES}', ensemble)
    job = edited(with_multigrid(main.with_name("job.json")), grid=[1, 1, 2, 1])
    assert on_pyquda(main, "--job", job, ranks=2).printed("QUDA").get("set-ups", 0) == 0
    assert_same_numbers(tmp_path / "saving", tmp_path / "loading")
    np.testing.assert_allclose(stored(tmp_path / "loading")["kaon"].corr, stored(folder)["kaon"].corr, rtol=1e-9)

    links = the(tmp_path, "fixed_gauge")
    read = on_pyquda(SCRIPTS / "saved.py", the(tmp_path, "light.0_0_0_1"), links, json.dumps(ensemble.dims))
    assert read.printed("plaquette") == pytest.approx(read_gauge(folder / "tiny.1").plaquette, rel=1e-12)
    wall = stored(tmp_path / "saving")["wall"].corr.ravel()
    np.testing.assert_allclose(np.roll(read.printed("pion"), -1), abs(wall), rtol=1e-10)
