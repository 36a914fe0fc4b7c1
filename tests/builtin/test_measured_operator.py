"""Smearing and walls belong to the interpolator. The operator that is measured stays local."""

import pytest

from core_architecture.errors import Refusal
from core_architecture.physics import compile_plan
from core_architecture.plan.currents import SMEARED_CURRENT, dressing, is_local
from core_architecture.planner.builtin import plan_request, revise
from core_architecture.planner.quantities import check_measured_currents
from tests.builtin.expected import Q4X16

SMEARING = "Gaussian smearing of width 2 with 20 steps"
QUANTITIES = [
    "pion decay constant",
    "f_K",
    "rho decay constant",
    "PCAC mass",
    "pion correlator with gt g5 at the sink for the PCAC mass",
    "pion distribution amplitude, z = 0..2",
    "kaon quasi-DA with sink operator sbar gz g5 W u, z = 0..2",
    "pion TMD wave function, L = 2, b = 1",
]
CURRENTS = ["<A4 P> and <P P> for the pion", "rho two-point with the vector current at the sink"]


def assert_only_the_interpolator_is_dressed(plan):
    measured, *others = plan.measurements
    source = measured.source
    assert is_local(measured.sink)
    assert not is_local(source)
    overlaps = [m for m in others if dressing(m.source) == dressing(m.sink) == dressing(source)]
    assert [(m.source, m.sink.operators, m.auxiliary) for m in overlaps] == [(source, source.operators, True)]
    check_measured_currents(plan)


@pytest.mark.parametrize("quantity", QUANTITIES)
@pytest.mark.parametrize(
    "how",
    [
        f"{SMEARING}, boost (0,0,0.5), 2 random sources",
        f"{SMEARING} at the source",
        f"{SMEARING} at both ends",
        "wall source",
        "wall source and wall sink",
    ],
)
def test_the_sink_of_a_quantity_stays_local(quantity, how):
    assert_only_the_interpolator_is_dressed(plan_request(f"{quantity}, {how}"))


@pytest.mark.parametrize("text", QUANTITIES + CURRENTS)
def test_smearing_added_at_the_checkpoint_spares_the_current(text):
    assert_only_the_interpolator_is_dressed(revise(plan_request(text), f"add {SMEARING}"))


def test_a_pcac_mass_has_its_local_density():
    plan = plan_request(f"pion correlator with gt g5 at the sink for the PCAC mass, {SMEARING}")
    local = [m.sink.operators for m in plan.measurements if is_local(m.sink) and m.source.smearing]
    assert local == [["dbar gt g5 u"], ["dbar g5 u"]]


@pytest.mark.parametrize(
    "text",
    [
        f"pion decay constant, {SMEARING} at the sink",
        "PCAC mass, wall sink",
        "pion decay constant with a smeared axial current, width 2, 20 steps",
        "pion decay constant, the axial current is smeared, width 2, 20 steps",
        "pion decay constant, smear the current, width 2, 20 steps",
        "pion decay constant, smearing of the axial current, width 2, 20 steps",
        "proton three-point function with a smeared axial current, width 2, 20 steps, t_seq = 5",
    ],
)
def test_smearing_the_current_itself_is_refused(text):
    with pytest.raises(Refusal, match="is measured"):
        plan_request(text)


@pytest.mark.parametrize(
    "text", ["pion with gt g5 at the sink", "nonlocal pion, z = 0..2", "pion <A4 P>, smeared-smeared"]
)
def test_a_sink_that_is_called_no_quantity_may_be_smeared(text):
    (m,) = plan_request(f"{text}, {SMEARING}").measurements
    assert m.sink.smearing == m.source.smearing is not None


def test_a_written_plan_with_a_smeared_current_is_warned_of():
    plan = plan_request(f"pion decay constant, {SMEARING}")
    assert SMEARED_CURRENT not in str(compile_plan(plan, Q4X16).warnings)
    m = plan.measurements[0]
    m = m.model_copy(update={"sink": m.sink.model_copy(update={"smearing": m.source.smearing})})
    assert SMEARED_CURRENT in str(compile_plan(plan.model_copy(update={"measurements": [m]}), Q4X16).warnings)
