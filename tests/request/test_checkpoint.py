"""The read-back in the run's folder and at the first checkpoint, and feedback in the language."""

from pathlib import Path

import pytest

from core_architecture.cluster.settings import load_settings
from core_architecture.errors import Refusal
from core_architecture.plan.request import apply_feedback, is_request, read_request, write_request
from core_architecture.plan.request.completion import completions
from core_architecture.store import RunFolder
from tests.cli.command import Dialogue, editor, lqcd, succeed
from tests.request.test_read_back import essence

RUN = RunFolder(Path("run"))
OPTIONS = "--run-dir", RUN.path, "--stop-after", "plan", "--ensemble", "Q4x16"
SMEARING = "Gaussian smearing of width 2 with 20 steps"
PION = "pion: two-point of dbar g5 u; momentum (0,0,0); point source at (0,0,0,0); point sink; no smearing\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(task, *options):
    return succeed("--task", task, *OPTIONS, "--non-interactive", *options)


@pytest.mark.parametrize("planner", ["auto", "builtin", "llm"])
def test_every_planner_reads_the_language_without_a_model(planner):
    log = plan("two-point of pion", "--planner", planner)
    assert RUN.request_file.read_text() == PION
    assert log.index(PION) < log.index("Plan:")


def test_the_read_back_follows_the_plan():
    plan("two-point of pion")
    RUN.plan_file.write_text(RUN.plan_file.read_text().replace("dbar", "sbar"))
    assert "Warning: Your" not in succeed("--plan", RUN.plan_file, *OPTIONS, "--non-interactive")
    assert RUN.request_file.read_text() == PION.replace("dbar", "sbar")


@pytest.mark.parametrize("own", ["two-point of pion  # mine\n", "Calculate the pion two-point correlator"])
def test_a_users_own_request_is_never_overwritten(own):
    RUN.path.mkdir()
    RUN.request_file.write_text(own)
    assert "which rules" not in plan(RUN.request_file, "--planner", "builtin")
    assert "which rules" in plan("two-point of kaon")
    assert RUN.request_file.read_text() == own


def test_an_edited_read_back_stays_and_does_not_rule():
    plan("two-point of pion")
    RUN.request_file.write_text(f"# mine\n{PION}")
    assert "which rules" not in plan("two-point of pion")
    assert "which rules" in plan("two-point of kaon")
    assert RUN.request_file.read_text() == f"# mine\n{PION}"


def test_the_checkpoint_completes_shows_the_read_back_and_takes_feedback_and_edits():
    with Dialogue(*OPTIONS, EDITOR=editor(("point sink", "point sink; keep t = 0..4"))) as user:
        user.expect_exact("\x1b[?2004h")
        user.send("two-point of deute\t")
        user.expect_exact("ron")
        user.send("\x15two-point of pion\r")
        shown = user.reply("wall source at t = 3; Coulomb gauge")
        assert shown.index(PION.strip()) < shown.index("C(t)")
        user.reply("e")
        user.reply("a")
        assert user.end().code == 0
    meant = read_request("two-point of pion; wall source at t = 3; Coulomb gauge; keep t = 0..4")
    assert essence(RUN.plan()) == essence(meant)
    assert RUN.request_file.read_text() == write_request(meant)


@pytest.mark.parametrize(
    ("text", "feedback", "meant"),
    [
        (f"mass of pion; {SMEARING}", "point sink", f"mass of pion; {SMEARING} at the source"),
        (f"mass of pion; {SMEARING}; boost (0,0,1)", "no smearing", "mass of pion"),
        ("decay constant of pion", SMEARING, f"decay constant of pion; {SMEARING}"),
        ("charges of proton; t_seq 4\nplaquette", "use t_seq = 6", "charges of proton; t_seq 6\nplaquette"),
        ("mass of pion\nmass of K", "kaon: wall source", "mass of pion\nmass of K; wall source"),
        ("mass of pion\nmass of K", "drop pion", "mass of K"),
        ("mass of pion\nmass of K", "pion: plaquette", "pion: plaquette\nmass of K"),
        (
            "all: seed 2; 3 random sources\nmass of pion",
            "mass of K",
            "all: 3 random sources, seed 2\nmass of pi\nmass of K",
        ),
        ("mass of pion; configs 1", "configs 1:3\nquark mass 0.1", "mass of pion; configs 1:3; light quark mass 0.1"),
        ("mass of proton; projector P-", "polarised along z", "mass of proton; projector P+ i g5 gz"),
    ],
)
def test_feedback_applies_exactly(text, feedback, meant):
    revised = apply_feedback(read_request(text), feedback)
    assert essence(revised) == essence(read_request(meant)) == essence(read_request(revised.request))


@pytest.mark.parametrize(
    ("feedback", "cause"),
    [
        (SMEARING, "smear the current of `pion_decay_constant`"),
        ("lines z = 0..2", "auxiliary"),
        ("t_seq 4", "does not apply"),
        ("kaon: wall source", "no line asks for"),
        ("momentun (0,0,1)", "nearest clause is `momenta"),
    ],
)
def test_feedback_that_would_spoil_a_read_back_is_refused(feedback, cause):
    without_text = read_request("decay constant of pion").model_copy(update={"request": ""})
    with pytest.raises(Refusal, match=cause):
        apply_feedback(without_text, feedback)


def test_prose_with_feedback_is_still_prose():
    assert not is_request("the pion at rest\nFeedback: add the kaon")


@pytest.mark.parametrize(
    ("typed", "start", "choice"),
    [
        ("deca", "deca", "decay constant of "),
        ("x: three-point from D0 to Lambda_", "Lambda_", "Lambda_c"),
        ("two-point of pion; at rest; GAU", "GAU", "Gaussian smearing of width 2 with 20 steps"),
        ("all: rand", "rand", "8 random sources"),
    ],
)
def test_tab_completes(typed, start, choice):
    assert completions(typed)[0] == start
    assert choice in completions(typed)[1]
    assert completions("plaquette; t_s")[1] == []


def test_a_dashed_range_of_configurations_is_a_name_only_if_a_file_or_the_run_has_it():
    Path("e.yaml").write_text("name: e\ndims: [4, 4, 4, 4]\ngauge_file: e_{cfg}.lime\nconfigs: 100-500\n")
    start = "--run-dir", RUN.path, "--stop-after", "plan", "--non-interactive", "--task"
    for ways in (
        ["plaquette", "--ensemble", "e.yaml"],
        ["plaquette", "--ensemble", "Q4x16", "--configs", "100-500"],
        ["plaquette", "--set", "ensemble.configs=100-500"],
        ["plaquette; configurations 100-500"],
    ):
        ended = lqcd(*start, *ways)
        assert (ended.code, "`100:500:STEP`" in ended.err) == (2, True)
    Path("e_100-500.lime").touch()
    succeed(*start, "plaquette", "--ensemble", "e.yaml")
    Path("e_100-500.lime").unlink()
    assert load_settings().ensemble(RUN.ensemble(), "100-500").configs == ["100-500"]  # as `resume` reads it
