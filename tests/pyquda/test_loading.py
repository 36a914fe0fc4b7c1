"""The right field is in QUDA for each solve, and is uploaded and set up no more often than it must be."""

import json
import re

import pytest

from tests.codegen.bundles import on_engine
from tests.pyquda.runs import SCRIPTS, bundle, with_multigrid
from tests.verify.golden import KAON, PION, three

FOUR_SOURCES = {"positions": {"random": 4}}
SMEARED = {"smearing": {"width": 1.0, "steps": 2}}
T_SEQ = {"t_seq": [2, 3, 4]}
# The plaquette and the stout step upload once each. An operator's first load takes two, one for its clover term.
START, OPERATOR = 2, 2


def counted(on_pyquda, folder, measurement, configs):
    job = bundle(folder, measurement | T_SEQ, configs=configs)
    return on_pyquda(job / "main.py", "--job", with_multigrid(job / "job.json")).printed("QUDA")


def test_four_sources_and_three_t_seq_load_the_operator_once_for_each_configuration(on_pyquda, tmp_path):
    counts = counted(on_pyquda, tmp_path, three(PION, "ubar gt u", 2, at_source=FOUR_SOURCES), ["1", "2"])
    assert counts["multigrid columns"] >= 2 * 4 * (1 + 3) * 12
    assert (counts["uploads"], counts["set-ups"], counts["not freed"]) == (2 * (START + OPERATOR), 2, 0)


def test_a_change_of_quark_and_a_smeared_source_upload_nothing(on_pyquda, tmp_path):
    counts = counted(on_pyquda, tmp_path, three(KAON, "sbar gt s", 2, at_source=FOUR_SOURCES | SMEARED), ["1"])
    assert (counts["uploads"], counts["set-ups"], counts["not freed"]) == (START + 2 * OPERATOR, 2, 0)


def test_a_smeared_sink_uploads_twice_for_each_source_whatever_the_t_seq(on_pyquda, tmp_path):
    pion = three(PION, "ubar gt u", 2, at_source=FOUR_SOURCES | SMEARED, at_sink=SMEARED)
    counts = counted(on_pyquda, tmp_path, pion, ["1"])
    # For each source: the smearing's links, and the solver's again.
    assert (counts["uploads"], counts["set-ups"], counts["not freed"]) == (START + OPERATOR + 4 * 2, 1, 0)


@pytest.mark.parametrize("engine", ["PyQUDA", "CPU"])
def test_no_call_leaves_a_solve_on_the_wrong_field(request, engine):
    script = SCRIPTS / "displace.py"
    if engine == "CPU":
        distances = json.loads(re.search("distances: (.*)", on_engine(script))[1])
    else:
        distances = request.getfixturevalue("on_pyquda")(script).printed("distances")
        assert "a bare call of QUDA" in distances
    assert not {way: distance for way, distance in distances.items() if not distance < 1e-10}
