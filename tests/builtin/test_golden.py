"""The benchmark's tasks, in its words and in others, against plans that were written without a planner."""

from pathlib import Path

import pytest
import yaml

from tests.builtin.expected import asked, planned, share_understood
from tests.verify.golden import TASKS, golden_plan

REWORDINGS = yaml.safe_load(Path(__file__).with_name("rewordings.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("spell", [str, str.upper, str.lower])
@pytest.mark.parametrize("name", TASKS)
def test_each_task_gives_its_plan(name, spell):
    assert asked(planned(spell(TASKS[name]["task"]))) == asked(golden_plan(name))


def test_other_words_give_the_same_plan_or_none():
    assert share_understood((text, golden_plan(name)) for name, texts in REWORDINGS.items() for text in texts) >= 0.95


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffProton two-point function\r\nfrom a point source at (1,2,5,13),\r\nmomentum (0,1,0).\r\n\r\n",
        "\n\n  proton\ttwo\u2011point function;\u00a0source at (1, 2, 5, 13) \u2014 momentum (0, 1, 0)  ",
        "# Task\n\n* **Proton** two-point function\n* source: `(1,2,5,13)`\n* momentum: [0, 1, 0]\n",
        "Dear Sam,\n\ncould you compute the proton two-point function for me, from a point\n"
        "source at (1,2,5,13) and with momentum (0,1,0)?\n\nBest regards,\nAlex Kim\n",
    ],
)
def test_a_request_as_it_is_saved(saved):
    assert asked(planned(saved)) == asked(golden_plan("p-offset"))
