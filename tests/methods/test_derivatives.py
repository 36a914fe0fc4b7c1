"""Covariant derivatives, the flow of quark fields and Feynman-Hellmann correlators, compiled and run."""

import numpy as np
import pytest

from core_architecture import codegen, physics, verify
from core_architecture.errors import Refusal
from core_architecture.executor import static
from core_architecture.plan.request import read_request
from tests.analysis import made
from tests.analysis.conftest import undrawn  # noqa: F401
from tests.codegen.bundles import GOLDEN, stored, tiny_ensemble
from tests.methods.operators import assert_same
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.pyquda.runs import edited
from tests.verify import warm
from tests.verify.bundles import make_run
from tests.verify.planting import Edit

pytestmark = pytest.mark.xdist_group("derivatives")

CURRENTS = "currents ubar gt u, dbar gt Dx d, dbar Vt d; transfer (1,0,0)"
LINES = f"""
all: point source at (1,0,2,4)
summed: Feynman-Hellmann of pion; {CURRENTS}
window: Feynman-Hellmann of pion; current ubar gt u; transfer (1,0,0); inserted at tau = 1..2
plain: three-point of pion; {CURRENTS}; t_seq 3; without its two-point functions
flowed: three-point of pion; current dbar gt Dx d; transfer (1,0,0); t_seq 3; quark flow times 0.05, 0 in steps of 0.05
pion: two-point of pion
in_time: two-point from dbar g5 u to dbar g5 forward Dt u, dbar g5 backward Dt u; matrix
hops: two-point from dbar g5 u to dbar g5 W u; lines +t, -t
"""
ONE_OF_EACH = """
meson: two-point from dbar g5 forward Dt u to dbar gt g5 u
response: Feynman-Hellmann of pion; current dbar gt d; transfer (0,0,1); inserted at tau = 1..2
flowed: three-point of pion; current ubar gt u; t_seq 3; quark flow times 0.02 in steps of 0.02
"""
FAULTS = {
    "meson": Edit("main.py", r"signed_links, 7\)", "signed_links, 3)"),  # the derivative in place of its adjoint
    "response": Edit("main.py", r"getPhase\(q, x0\)\.conj\(\)", "getPhase(q, x0)"),  # +q on an antiquark's line
    "flowed": Edit("runtime/flow.py", r"\(1 / 4, 0\.0\)", "(0.0, 0.0)"),  # the second stage on unflowed links
}


def compiled(request, ensemble=GOLDEN):
    return physics.compile_plan(read_request(request), ensemble)


def bundle(folder, ensemble):
    codegen.write_bundle(compiled(LINES, ensemble), folder / "job")
    return folder / "job/main.py"


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("derivatives")
    ensemble = tiny_ensemble(folder)
    status, output = warm.run(bundle(folder, ensemble))
    assert status == 0, output
    assert not static.check_bundle(folder / "job")
    return ensemble, {name: result.corr.squeeze() for name, result in stored(folder).items()}


def test_feynman_hellmann_is_the_summed_three_point_function(measured):
    _, corr = measured
    for summed, plain in zip(corr["summed"], corr["plain"], strict=True):
        assert_same(summed[3], plain.sum())
    assert_same(corr["window"][3], corr["plain"][0, 1:3].sum())


def test_the_flow_starts_from_the_plain_current(measured):
    _, corr = measured
    later, start = corr["flowed"]
    assert_same(start, corr["plain"][1])
    assert abs(later - start).max() > 0.01 * abs(start).max()


def test_a_derivative_is_the_difference_of_two_hops(measured):
    _, corr = measured
    up, down = corr["hops"]
    assert_same(corr["in_time"][0], (up - down) / 2)
    assert_same(corr["in_time"][1], (np.roll(down, -1) - np.roll(up, 1)) / 2)


@pytest.mark.parametrize(
    ("request_", "forward", "further"),
    [
        ("Feynman-Hellmann of proton; current ubar gz g5 u - dbar gz g5 d; projector P+ i g5 gz", 1, 1),
        ("Feynman-Hellmann of proton; currents ubar gt u, ubar u, ubar gt Dt u, ubar Vt u; momenta p^2 <= 1", 1, 4),
        ("Feynman-Hellmann of pion; currents ubar gt u - dbar gt d, ubar gt Dt u + dbar gt Dt d", 1, 2),
        ("Feynman-Hellmann of pion; current ubar gt u - dbar gt d; transfers (0,0,1), (0,0,2)", 1, 4),
        ("two-point of dbar g5 Dx Dy u", 5, 0),
        ("two-point from dbar g5 u to dbar g5 Dx Dy u", 1, 0),
        ("three-point of pion; current ubar gt Dt u - dbar gt Dt d; t_seq 4; quark flow times 0.1, 0.2, 0.3", 1, 1),
    ],
)
def test_the_solves(request_, forward, further):
    cost = compiled(request_).cost
    assert (cost.forward, cost.sequential) == (forward, further)


@pytest.mark.parametrize("head", ["three-point of pion; t_seq 4; quark flow times 0.1", "Feynman-Hellmann of pion"])
def test_more_currents_take_no_more_memory(head):
    one = compiled(f"{head}; current ubar gt Dt u").cost
    four = compiled(f"{head}; currents ubar gt Dt u, ubar gx Dx u, ubar gy Dy u, ubar gz Dz u").cost
    assert four.peak_propagators == pytest.approx(one.peak_propagators, abs=0.1)


def test_no_symmetry_of_the_plain_operator_is_claimed():
    assert "vanishes by symmetry" in str(compiled("three-point of pion; current ubar gz u; t_seq 4").warnings)
    assert "vanishes by symmetry" in str(compiled("Feynman-Hellmann of pion; current ubar gz u").warnings)
    assert "vanishes" not in str(compiled("three-point of pion; current ubar gz Dz u; t_seq 4").warnings)
    assert "are dropped" in str(compiled("three-point of pion; current ubar Dx u - dbar Dy d; t_seq 4").warnings)


def test_an_exact_zero_is_refused():
    with pytest.raises(Refusal, match="identically zero"):
        compiled("two-point of dbar Dz u - dbar Dz u")
    with pytest.raises(Refusal, match="cancel on every configuration"):
        compiled("Feynman-Hellmann of ubar g5 u - dbar g5 d; current ubar u - dbar d")


@pytest.mark.parametrize(
    ("current", "more", "shape"),
    [("ubar gt Dt u", {}, (1,)), ("ubar gt u", {"flow": {"at": [10, 20]}}, (2,))],
)
@pytest.mark.usefixtures("undrawn")
def test_the_analysis_takes_neither_for_a_charge(tmp_path, current, more, shape):
    proton = "(u C g5 d) u"
    three = made.two_point("c3", proton, kind="three_point", currents=[current], t_seq=[8], **more)
    values = made.noisy(0.4 * np.exp(-0.6 * 8) * np.ones((*shape, made.T)))
    run = made.make_run(tmp_path, (three, values), (made.two_point("c2", proton), made.noisy(np.exp(-0.6 * made.t))))
    found = made.analysed(run.path)["measurements"]["c3"]
    assert "bare_charge" not in found
    assert made.agrees(found["bare_matrix_element"], 0.4)
    assert len(found["results"]) == shape[0]


@pytest.mark.slow
def test_the_rehearsal_passes_and_finds_a_fault_in_each_method(tmp_path, monkeypatch):
    run = make_run(tmp_path / "run", read_request(ONE_OF_EACH))
    report = verify.rehearse(run)
    assert report.passed, report.text()

    monkeypatch.setattr("core_architecture.cpu.launch.mpiexec", lambda: None)
    for name, fault in FAULTS.items():
        fault.plant(run.job, name)
    report = verify.rehearse(run)
    assert not report.passed
    assert all(f"`{name}`" in report.text() for name in FAULTS), report.text()


@pytest.mark.slow
def test_pyquda_gives_the_same_on_two_ranks(on_pyquda, measured, tmp_path):  # noqa: F811
    ensemble, corr = measured
    main = bundle(tmp_path, ensemble)
    counts = on_pyquda(main, "--job", edited(main.with_name("job.json"), grid=[2, 1, 1, 1]), ranks=2).printed("QUDA")
    assert counts["not freed"] == 0
    for name, result in stored(tmp_path).items():
        assert_same(result.corr.squeeze(), corr[name])
