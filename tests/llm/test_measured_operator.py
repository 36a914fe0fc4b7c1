"""A model's plan that smears the measured operator goes back to it, whatever its critic would say."""

import pytest

from core_architecture.planner import make_plan
from tests.llm.planning import APPROVED, context, planned, two_point
from tests.llm.server import ScriptedServer, say

SMEARING = {"smearing": {"width": 2, "steps": 20}}


def correlator(source, sink, at_sink, **fields):
    ends = {"source": {"operators": [source], **SMEARING}, "sink": {"operators": [sink], **at_sink}}
    return two_point(source, **ends, **fields)


@pytest.mark.parametrize(
    ("text", "source", "sink", "fields"),
    [
        ("f_pi", "dbar g5 u", "dbar gt g5 u", {}),
        ("the rho's decay constant", "dbar gi u", "dbar gi u", {}),
        ("PCAC mass", "dbar g5 u", "dbar gt g5 u", {}),
        ("pion quasi-DA", "dbar g5 u", "dbar gt g5 W u", {"line": {"paths": ["+1z"]}}),
    ],
)
def test_a_smeared_current_goes_back(text, source, sink, fields):
    overlap = correlator(source, source, SMEARING, name="overlap", auxiliary=True)
    wrong, right = (planned(correlator(source, sink, at_sink, **fields), overlap) for at_sink in (SMEARING, {}))
    with ScriptedServer(wrong, right, APPROVED) as server:
        plan = make_plan(f"{text}, smeared", context(server.client()))
    assert "operator that is measured" in server.last_message(1)
    assert plan.measurements[0].sink.smearing is None


def test_a_decay_constant_without_its_overlap_goes_back():
    current = correlator("dbar g5 u", "dbar gt g5 u", {})
    overlap = correlator("dbar g5 u", "dbar g5 u", SMEARING, name="overlap", auxiliary=True)
    with ScriptedServer(planned(current), planned(current, overlap), APPROVED) as server:
        plan = make_plan("pion decay constant, smeared", context(server.client()))
    assert "needs the overlap" in server.last_message(1)
    assert len(plan.measurements) == 2


@pytest.mark.parametrize(
    "head",
    [
        "decay constant of D_s",
        "PCAC mass of pion",
        "distribution amplitude of pion",
        "TMD wave function of pion; staple along z with L = 2, b = 1 along x, z = 0",
    ],
)
def test_the_languages_own_heads_pass(head):
    with ScriptedServer(say(f"{head}; Gaussian smearing of width 2 with 20 steps"), APPROVED) as server:
        plan = make_plan(f"The {head}, smeared", context(server.client()))
    assert plan.measurements[0].source.smearing
