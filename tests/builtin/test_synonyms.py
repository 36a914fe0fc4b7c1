"""Reasons, restatements and turns of phrase change no plan."""

from pathlib import Path

import pytest
import yaml

from tests.builtin.expected import planned, share_understood

SYNONYMS = yaml.safe_load(Path(__file__).with_name("synonyms.yaml").read_text(encoding="utf-8"))


def test_a_free_wording_gives_the_plain_one_s_plan_or_none():
    assert share_understood((free, planned(plain)) for plain, texts in SYNONYMS.items() for free in texts) >= 0.55


def test_a_reason_is_quoted_in_the_notes():
    notes = planned("pion correlator to check the kappa").measurements[0].notes
    assert any("`to check the kappa`" in note for note in notes)


def test_a_guess_between_meson_and_baryon_is_noted():
    assert any("read as the Omega baryon" in note for note in planned("omega correlator").measurements[0].notes)


@pytest.mark.parametrize(
    "text",
    [
        "proton with the conserved current, t_seq 6",
        "proton with the current ubar Vt u, t_seq 6",
        "Ward identity for the proton, t_seq 6",
        "conserved charge of the proton, t_seq 6",
        "proton's axial charge, t_seq 6",
    ],
)
def test_a_charge_or_a_conserved_current_brings_its_two_point_function(text):
    auxiliary = [m for m in planned(text).measurements if m.auxiliary]
    assert [(m.kind, m.sink.operators) for m in auxiliary] == [("two_point", ["(u C g5 d) u"])]
