"""The researcher, the engineer and the analyst, with scripted replies."""

import json
from pathlib import Path

from tests.cli.command import succeed
from tests.llm.server import KEY, ScriptedServer, error, say
from tests.tune.made import record, score_by

ENHANCED = "dbar gt g5 u"


def campaign(tiny, monkeypatch, folder, *replies, trials=2):
    score_by(monkeypatch, lambda values, fresh: [0.1 if values["operator"] == ENHANCED else 0.5])
    with ScriptedServer(*replies) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        options = f"--set=budget.trials={trials}", "--set=llm.retries=0", "--run-dir", folder, "--non-interactive"
        return server, succeed("tune", "operator", "--ensemble", tiny, *options)


def test_a_refused_candidate_is_mended_once_and_its_lesson_serves_a_later_campaign(tiny, monkeypatch):
    proposals = ["dbar gt u", "2 dbar g5 u", "dbar g5 u\ntwo-point of proton"]
    server, _ = campaign(
        tiny,
        monkeypatch,
        "c",
        say({"lesson": "The start."}),
        say({"candidates": [{"operator": text} for text in proposals]}),
        say({"candidate": {"operator": ENHANCED}}),
        say({"candidate": {"operator": "sbar g5 u"}}),
        say({"lesson": "A gt helps. Its score is 0.001."}),
    )
    assert "trials/001: operator = dbar g5 u -> 0.500(10). Analyst: The start." in server.last_message(1)
    assert "spin or parity" in server.last_message(2)
    assert "of that difference: -0.400(14)" in server.last_message(4)
    assert not server.steps
    trial = record()["trials"][1]
    assert (trial["values"], trial["proposer"], trial["parent"]) == ({"operator": ENHANCED}, "engineer", "trials/001")
    assert trial["result"]["value"] == record()["best"]["result"]["value"] == 0.1
    assert KEY not in "".join(path.read_text() for path in Path("c").rglob("*") if path.is_file())

    server, _ = campaign(tiny, monkeypatch, "later", say({"lesson": "Again."}), say({"candidates": []}))
    assert f"operator = dbar g5 u, then operator = {ENHANCED} -> 0.100(10). A gt helps." in server.last_message(1)


def test_the_researcher_hears_the_read_back_and_what_became_of_its_candidates(tiny, monkeypatch):
    lesson, proposals = say({"lesson": "Noted."}), [ENHANCED, "dbar gz g5 u", "dbar gt u"]
    first = say({"candidates": [{"operator": text} for text in proposals]})
    campaign(tiny, monkeypatch, "c", lesson, first, say({"candidate": None}), lesson)
    server, _ = campaign(tiny, monkeypatch, "c", say({"candidates": []}), lesson, trials=3)
    assert f"operator = {ENHANCED} is trials/002 -> 0.100(10)." in server.last_message(0)
    assert "operator = dbar gz g5 u was not picked." in server.last_message(0)
    assert '"dbar gt u"} was refused.' in server.last_message(0)
    assert "point source at (0,0,0,0); point sink; no smearing" in Path("c/transcript.jsonl").read_text()


def test_the_search_goes_on_without_a_model_that_fails(tiny, monkeypatch):
    _, out = campaign(tiny, monkeypatch, "c", say(json.dumps({"lesson": "Good.", "score": 0})), error(500), say("No."))
    assert all(f"Going on without the {role}" in out for role in ("analyst", "researcher"))
    assert [trial["proposer"] for trial in record()["trials"]] == ["start", "small change"]
