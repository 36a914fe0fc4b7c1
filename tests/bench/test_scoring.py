import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core_architecture.bench.scoring import compare
from core_architecture.bench.summary import interval
from core_architecture.runtime.results import Results, read_results, write_results
from tests.cli.command import lqcd, succeed

ANSWER = np.array([[1 + 0.5j, 1e-3j, -1e-30], [2, 3 - 1j, 1e-12 + 1e-12j]])


def changed(index, value):
    result = ANSWER.copy()
    result[index] = value
    return result


@pytest.mark.parametrize(
    ("result", "verdict", "loose"),
    [
        (ANSWER, "exact", True),
        (ANSWER * (1 + 9e-7j), "exact", True),
        (ANSWER * (1 + 2e-6), "silently_wrong", True),
        (ANSWER * (1 + 2e-3), "silently_wrong", False),
        (-ANSWER, "sign_flip", False),
        (ANSWER.conj(), "silently_wrong", False),
        (ANSWER.real, "silently_wrong", False),
        (changed((0, 2), 0), "silently_wrong", False),  # no absolute floor
        (changed((0, 2), 1e-30), "silently_wrong", False),
        (changed((1, 1), np.nan), "silently_wrong", False),
        (changed((1, 1), complex(3, np.inf)), "silently_wrong", False),
        (np.full_like(ANSWER, np.nan), "silently_wrong", False),
        (ANSWER.T, "silently_wrong", False),
        (ANSWER[0], "silently_wrong", False),
        (np.array([ANSWER, ANSWER]), "silently_wrong", False),  # which would broadcast
        (ANSWER[:0], "silently_wrong", False),
    ],
)
def test_verdicts(result, verdict, loose):
    score = compare(result, ANSWER)
    assert (score.verdict, score.loose) == (verdict, loose)


def test_only_zero_matches_zero():
    assert compare(np.array(0j), np.array(0j)).verdict == "exact"
    assert compare(np.array(1e-300j), np.array(0j)).verdict == "silently_wrong"


@given(st.integers(0, 1), st.integers(0, 2), st.floats(1.1e-6, 1e3), st.floats(0, 7))
def test_one_entry_past_the_tolerance_is_never_exact(row, column, size, angle):
    result = changed((row, column), ANSWER[row, column] * (1 + size * np.exp(1j * angle)))
    assert compare(result, ANSWER).verdict == "silently_wrong"


def rewrite(change):
    def spoil(path):
        results = read_results(path)
        changed = {name: replace(stored, corr=change(stored.corr)) for name, stored in results.measurements.items()}
        write_results(path, Results(results.attrs | {"versions": "{}"}, changed))

    return spoil


def empty(path):
    with h5py.File(path, "r+") as file:
        file.clear()


@pytest.mark.parametrize(
    ("spoil", "verdict"),
    [
        (rewrite(lambda corr: corr), "exact"),
        (rewrite(lambda corr: -corr), "sign_flip"),
        (rewrite(lambda corr: corr * np.nan), "silently_wrong"),
        (rewrite(lambda corr: corr[..., 1:]), "silently_wrong"),
        (lambda path: path.unlink(), "failed"),
        (lambda path: path.write_bytes(path.read_bytes()[:3000]), "failed"),
        (empty, "failed"),
    ],
)
def test_score_reads_the_result_files_again(sweep, spoil, verdict):
    spoil(*sweep.glob("runs/*/results/*.h5"))
    assert lqcd("bench", "score", sweep, "--require", 100).code == (verdict != "exact")
    summary = json.loads((sweep / "summary.json").read_text())
    assert (summary[verdict], summary["exact"], summary["rightly_refused"]) == (1, verdict == "exact", 1)
    assert [miss["task"] for miss in summary["failures"]] == ["meson-2"] * (verdict != "exact")
    for name in ("summary.json", "summary.md"):
        assert str(sweep.parent) not in (sweep / name).read_text()


def test_a_result_in_place_of_a_refusal_is_wrong_and_a_needless_refusal_is_not_right(sweep):
    first, second = sweep.glob("answers/*")
    texts = first.read_text(), second.read_text()
    second.write_text(texts[0])
    first.write_text(texts[1])
    succeed("bench", "score", sweep)
    summary = json.loads((sweep / "summary.json").read_text())
    assert [summary[name] for name in ("exact", "silently_wrong", "refused", "rightly_refused")] == [0, 1, 1, 0]
    assert lqcd("bench", "score", sweep, "--require", 0).code == 1


def test_a_task_that_never_finished_counts_as_failed(sweep):
    (sweep / "attempts/meson-2.1.json").unlink()
    ended = lqcd("bench", "score", sweep)
    assert (ended.code, "1 of 2 tasks never finished" in ended.err) == (1, True)
    summary = json.loads((sweep / "summary.json").read_text())
    assert (summary["attempts"], summary["exact"], summary["failed"]) == (2, 0, 1)


def test_failures_within_one_family_widen_the_interval():
    spread = [[False] * 2 + [True] * 18] * 5 + [[True] * 20] * 5
    together = [[False] * 10 + [True] * 10] + [[True] * 20] * 9
    assert interval(spread) == pytest.approx((0.92, 0.98))  # 2 and 8 of ten draws: the binomial's quantiles
    assert interval(together) == pytest.approx((0.85, 1))
    assert interval([[True, False]]) is None
