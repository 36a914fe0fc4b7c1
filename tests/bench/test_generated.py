from collections import Counter

import numpy as np
import pytest

from core_architecture.bench import generated
from core_architecture.bench.generated import FAMILIES, Family, candidates, draw, listing
from core_architecture.bench.generated.lattices import LATTICES, provide
from core_architecture.bench.generated.oracle import Unfit, recompute
from core_architecture.errors import Refusal
from core_architecture.physics import compile_plan
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.model import Plan
from core_architecture.planner.builtin import plan_request
from tests.verify.golden import PION, two


def texts(count, seed):
    return {id: next(candidates(id, seed))[0] for id in listing(count)}


def test_one_task_in_ten_is_to_be_refused_and_the_families_share_the_rest():
    sizes = Counter(listing(300).values())
    assert sizes.pop("refusal") == 30
    assert (len(sizes), max(sizes.values()) - min(sizes.values())) == (len(FAMILIES) - 1, 1)


def test_a_new_family_changes_no_old_task(monkeypatch):
    before = texts(100, 1)
    monkeypatch.setattr(generated, "FAMILIES", {"new": Family(FAMILIES["flow"].propose), **FAMILIES})
    after = texts(130, 1)
    assert "new-1" in after
    assert before == {id: after[id] for id in before}


def test_seeds_give_other_tasks_on_every_lattice():
    drawn = [next(candidates(id, seed)) for seed in (1, 2) for id in listing(300)]
    assert len({text for text, _ in drawn}) > 590
    assert {draft.dims for _, draft in drawn} == {ensemble.dims for ensemble in LATTICES}
    for text, draft in drawn:
        assert not set("|") & set(text)
        if not draft.fault:
            draft.plan().check(draft.ensemble)


def test_the_built_in_planner_misreads_none_and_understands_nearly_all():
    refused = []
    for id in listing(300):
        text, draft = next(candidates(id, 2))
        try:
            plan = plan_request(text, lambda name, draft=draft: draft.ensemble)
            if draft.fault:
                compile_plan(plan, draft.ensemble)
        except Refusal:
            refused += [text] * (not draft.fault)
            continue
        assert not draft.fault, text
        meant = draft.plan()
        asked = [m for m in plan.measurements if not m.auxiliary]
        assert list(map(meaning, asked)) == list(map(meaning, meant.measurements)), text
        assert plan.quarks == meant.quarks, text
    assert len(refused) <= 15, refused


@pytest.mark.parametrize(
    ("measurement", "reason"),
    [
        (two("(u C g5 P+ d) P+ u", projectors=["P-"]), "is zero"),
        (two(PION, momenta=[(0, 0, 2)]), "the opposite momentum"),  # half way round a side of 4
        (two(PION, gauge_fixing={"gauge": "landau"}), "no gauge fixing"),
        (two(PION, at_source={"smearing": {"width": 0.01, "steps": 1}}), "an unsmeared source"),
    ],
)
def test_a_candidate_that_tests_nothing_is_rejected_with_the_reason(measurement, reason, tmp_path):
    with pytest.raises(Unfit, match=reason):
        recompute(Plan(measurements=[{"name": "m", **measurement}]), *provide(LATTICES[0], tmp_path))


def test_the_next_candidate_replaces_a_rejected_one(monkeypatch, tmp_path):
    verdicts = iter([Unfit("too easy"), None])

    def oracle(plan, ensemble, links):
        if reason := next(verdicts):
            raise reason
        return np.array([1j])

    monkeypatch.setitem(FAMILIES, "loops", Family(FAMILIES["loops"].propose, oracle))
    task, answer = draw("loops-1", 1, tmp_path)
    assert task.text == [text for text, _ in candidates("loops-1", 1)][1]
    assert (answer.rejected, answer.corr) == (["too easy"], [1j])
