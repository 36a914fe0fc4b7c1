"""The library calls of 4582add, and the names that its docs and prompts offer to a job's own code."""

import inspect
import json

import numpy as np
import pytest

import lqcd_master
from core_architecture import codegen
from core_architecture.runtime.results import read_results
from tests.codegen.bundles import on_engine
from tests.released.fields import write_fields

CALLS = {
    "plan": "request, *, ensemble=None, settings=None",
    "compile": "plan, run_dir=None, *, ensemble=None, configs=None, cluster=None, settings=None",
    "run": "run_dir, *, wait=True, settings=None",
    "load": "path",
}
OWN_SCRIPT = """
import numpy as np
from pyquda_utils import core, source
from runtime.gauge import read_gauge, write_ildg
from runtime.job import Job
from runtime.slices import sum_over_ranks
from runtime.solver import solve

job = Job(__file__)
core.init(job.grid, job.dims, backend="cupy")
info = core.LatticeInfo(job.dims, job.t_boundary, 1.0)
field = read_gauge("tiny_1.lime", job.dims, grid=job.grid, coord=info.grid_coord, comm=info.mpi_comm)
write_ildg("copy.lime", field.links)
assert field.format and read_gauge("copy.lime", job.dims).checksum == field.checksum

gauge = core.LatticeGauge(info, 4, info.evenodd(field.links, True))
gauge.toDevice()
gauge.stoutSmear(1, 0.1, 4)
light = job.light
dirac = core.getDirac(info, light.mass, light.tolerance, 1000, clover_coeff_t=light.csw, clover_coeff_r=light.csw)
with dirac.useGauge(gauge):
    S = solve(dirac, source.propagator(info, "point", [0, 0, 0, 0]), job.light)
local = (abs(S.data) ** 2).sum(axis=(0, 2, 3, 4, 5, 6, 7, 8))
np.save("own.npy", [field.plaquette, *sum_over_ranks(info, local.get(), 0)])
"""


@pytest.mark.parametrize("name", CALLS)
def test_a_library_call_takes_the_released_arguments(name):
    released = inspect.signature(eval(f"lambda {CALLS[name]}: None")).parameters
    today = inspect.signature(getattr(lqcd_master, name)).parameters
    positional = [key for key, one in released.items() if one.kind == one.POSITIONAL_OR_KEYWORD]
    assert list(today)[: len(positional)] == positional
    for key, one in today.items():
        assert one.default == released[key].default if key in released else one.default is not one.empty
    assert released.keys() <= today.keys()


def test_the_librarys_objects_keep_their_names(released):
    plan = lqcd_master.plan("Calculate the plaquette")
    assert isinstance(plan, lqcd_master.Plan) and plan.measurements[0].kind == "plaquette"
    with pytest.raises(lqcd_master.Refusal) as refused:
        lqcd_master.run("nowhere")
    assert refused.value.cause and refused.value.mend
    assert lqcd_master.Failure("cause", "mend").mend == "mend"

    pion = lqcd_master.load(released("finished").path)["pion"]
    at_rest = pion.select(p=(0, 0, 0))
    assert list(pion.axes) == ["config", "source", "sink_operator", "p", "t"]
    assert at_rest.corr()[2].value == pytest.approx(at_rest.select(t=2).values.real.mean())


def test_analyze_writes_the_report(released):
    report = lqcd_master.analyze(released("custom").path, "out")
    assert (report / "report.html").exists()
    assert list(json.loads((report / "analysis.json").read_text())["measurements"]) == ["pion", "density"]


def with_todays_runtime(run):
    for name, text in codegen.runtime_code().items():
        (run.job / name).parent.mkdir(exist_ok=True)
        (run.job / name).write_text(text)
    job = json.loads((run.job / "job.json").read_text())
    (run.job / "job.json").write_text(json.dumps(job | {"gauge_file": "../../tiny_{cfg}.lime"}))
    write_fields(".", [1])


@pytest.mark.parametrize("name", ["finished", "partial", "custom"])
def test_a_released_main_gives_its_numbers_on_todays_runtime(released, name):
    run = released(name)
    with_todays_runtime(run)
    on_engine(run.job / "main.py", "1", "--results", "again")
    found, stored = read_results("again/tiny.1.h5"), read_results(run.result_path("1"))
    assert found.attrs["gauge_checksum"] == stored.attrs["gauge_checksum"]
    for key, old in stored.measurements.items():
        assert found.measurements[key].axes == old.axes
        np.testing.assert_allclose(found.measurements[key].corr, old.corr, atol=1e-6 * abs(old.corr).max())


def test_a_script_by_the_released_docs_runs_on_todays_runtime(released):
    run = released("custom")
    with_todays_runtime(run)
    (run.job / "own.py").write_text(OWN_SCRIPT)
    on_engine(run.job / "own.py")
    stored = read_results(run.result_path("1"))
    np.testing.assert_allclose(
        np.load("own.npy"), [stored.attrs["plaquette"], *stored.measurements["density"].corr.flat]
    )
