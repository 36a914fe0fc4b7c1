"""A line between two quark fields takes the time boundary's sign."""

import json

import numpy as np
import pytest

import lqcd_master as lqcd
from core_architecture.paths import DATA
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.documents import dump_yaml
from core_architecture.plan.ensemble import read_ensemble
from core_architecture.plan.fields import WilsonLine
from core_architecture.plan.fingerprint import retracted_fingerprint
from core_architecture.runtime.gauge import read_gauge, write_ildg
from core_architecture.runtime.results import read_results
from core_architecture.verify.reference import evaluate
from core_architecture.verify.reference.background import Background
from core_architecture.verify.reference.lattice import line
from tests.codegen.bundles import rough_links, run, stored, tiny_ensemble
from tests.verify.golden import PION, plan_of, three, two

LANDAU = read_ensemble(DATA / "benchmark/gauge/L4x8.yaml")


def in_time(*paths, t=0, **options):
    return two(PION, "dbar g5 W u", {"positions": [[1, 0, 2, t]]}, line={"paths": list(paths), **options})


def test_the_program_and_the_reference_give_the_golden_answer(tmp_path):
    (task,) = (t for t in json.loads((DATA / "benchmark/methods.json").read_text()) if t["id"] == "line-in-time")
    answer = np.array(task["re"]) + 1j * np.array(task["im"])
    asked = three(PION, "ubar gt W u", 4, at_source={"positions": [[1, 0, 2, 6]]}, line={"paths": ["+2t"]})
    run(tmp_path, LANDAU, asked)
    program = read_results(tmp_path / "results/L4x8.1.h5").measurements["m0"].corr
    np.testing.assert_allclose(program.squeeze(), answer, rtol=1e-6)
    (summed,) = plan_of(asked | {"reduce": {"tau": "sum"}}).measurements
    reference = evaluate(summed, LANDAU, read_gauge(LANDAU.gauge_path("1")).links, "1")
    assert reference.item() == pytest.approx(answer.sum(), rel=1e-6)


def test_no_result_depends_on_where_the_source_sits(tmp_path):
    ensemble = tiny_ensemble(tmp_path, ("1", "2"))
    write_ildg(tmp_path / "tiny.2", np.roll(rough_links(ensemble.dims, 0), 4, axis=1))
    paths = "+2t", "-t +z", "+t +x -t", "+7t"
    run(tmp_path, ensemble, in_time(*paths, t=1), in_time(*paths, t=5))
    np.testing.assert_allclose(stored(tmp_path, "1")["m0"].corr, stored(tmp_path, "2")["m1"].corr, rtol=1e-8)


@pytest.mark.parametrize(
    ("path", "boundary", "retracted"),
    [("+t", "antiperiodic", True), ("+t", "periodic", False), ("+t +x -t", "antiperiodic", False)],
)
def test_only_the_results_that_were_wrong_are_retracted(path, boundary, retracted):
    (m,) = plan_of(in_time(path)).measurements
    assert bool(retracted_fingerprint(m, LANDAU.model_copy(update={"t_boundary": boundary}))) == retracted


def test_a_run_with_the_wrong_sign_measures_that_line_again_and_nothing_else(tmp_path, monkeypatch):
    ensemble, folder, quiet = tiny_ensemble(tmp_path), tmp_path / "run", {"workflow.analyze": False}
    (tmp_path / "tiny.yaml").write_text(dump_yaml(ensemble))
    plan = plan_of(in_time("+2t"), two(PION))
    with monkeypatch.context() as without_the_sign:
        without_the_sign.setattr(Correlator, "corrections", lambda *_: {})
        without_the_sign.setattr(WilsonLine, "has_time_links", False)
        without_the_sign.setattr(Background, "wilson_line", lambda field, _, steps, twist: line(field.links, steps))
        lqcd.run(lqcd.compile(plan, folder, ensemble=tmp_path / "tiny.yaml"), settings=quiet)
    before = stored(folder)
    with pytest.warns(UserWarning, match="`m0` as an earlier release measured it"):
        assert list(lqcd.load(folder)) == ["m1"]

    lqcd.run(folder, settings=quiet)
    right = evaluate(plan["m0"], ensemble, rough_links(ensemble.dims, 0), "1")
    assert not np.allclose(before["m0"].corr, right, rtol=1e-3, atol=0)
    np.testing.assert_allclose(lqcd.load(folder)["m0"].values[0], right, rtol=1e-8)
    assert stored(folder)["m1"].attrs["code"] == before["m1"].attrs["code"] != stored(folder)["m0"].attrs["code"]
