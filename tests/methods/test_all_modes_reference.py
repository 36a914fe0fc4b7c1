"""All-mode averaging, as the plan states it and the reference evaluates it."""

import hashlib
from collections import Counter

import numpy as np
import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.fingerprint import fingerprint
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.request import read_request
from core_architecture.runtime.positions import exact_sources
from core_architecture.verify.field import ROTATED, ROUGH
from core_architecture.verify.marks import Marked
from core_architecture.verify.reference import estimate
from core_architecture.verify.shrink import shrink
from tests.methods.test_noise_reference import L4X8, LINKS, SMALL, first, numbers


def test_with_no_sloppiness_nothing_changes():
    line = "two-point of pion; 3 random sources"
    np.testing.assert_allclose(numbers(f"{line}; sloppy tolerance 1e-4"), numbers(line), rtol=1e-12)


@pytest.mark.parametrize(
    ("line", "solves"),
    [("two-point of pion; Z2 noise", 2), ("three-point of pion; current ubar gt u; t_seq 2; keep tau = 1", 3)],
)
def test_the_parts_of_a_marked_estimate(line, solves):
    line += "; 3 random sources"
    exact, chosen = numbers(line), exact_sources(2, 5, "1", 3)
    m = first(line).model_copy(update={"sloppy": Marked(tolerance=1e-13, exact=2, seed=5, factor=1.2)})
    corr, sloppy, correction = (
        estimate(m, SMALL, LINKS, "1", {}, part).corr for part in ("corr", "sloppy", "correction")
    )
    np.testing.assert_allclose(sloppy, 1.2**solves * exact, rtol=1e-10)
    np.testing.assert_allclose(corr, sloppy + (exact - sloppy)[chosen].mean(axis=0), rtol=1e-10)
    np.testing.assert_allclose(corr.mean(axis=0), (sloppy + correction).mean(axis=0), rtol=1e-10)


def test_the_draw_is_the_stated_hash_and_favours_no_source():
    digests = [hashlib.sha256(f"exact 7 b_10 {n}".encode()).hexdigest() for n in range(4)]
    assert exact_sources(1, 7, "b_10", 4) == [digests.index(min(digests))]
    counts = Counter(exact_sources(1, 0, str(cfg), 4)[0] for cfg in range(2000))
    assert all(420 < counts[n] < 580 for n in range(4))


def test_more_exact_sources_keep_the_finished_solves():
    clauses = ["1e-4", "1e-4; 2 exact sources", "1e-4; first source exact", "1e-3"]
    plans = [read_request(f"two-point of pion; 4 random sources; sloppy tolerance {text}") for text in clauses]
    prints = [fingerprint(plan.measurements[0], L4X8) for plan in plans]
    assert prints[0] == prints[1] == prints[2] != prints[3]
    assert len({describe_job(plan, L4X8, Layout())["digest"] for plan in plans}) == 4


@pytest.mark.parametrize(("exact", "sources"), [(1, 2), (5, 3)])
def test_the_rehearsal_marks_its_loose_solves_and_draws_some_later_source(exact, sources):
    plan = read_request(
        f"vector charge of pion; t_seq 3; 16 random sources; sloppy tolerance 1e-4; {exact} exact sources"
    )
    for entry in describe_job(*shrink(plan, L4X8, (1, 1, 1, 1)), Layout())["measurements"].values():
        draws = [exact_sources(entry["exact_sources"], entry["exact_seed"], cfg, sources) for cfg in (ROUGH, ROTATED)]
        assert (len(entry["positions"]), entry["exact_sources"], entry["sloppy_mark"]) == (sources, sources - 1, 1.2)
        assert draws[0] == draws[1] != list(range(sources - 1))


def test_coherent_sinks_are_refused():
    line = "three-point of pion; current ubar gt u; t_seq 2; 2 sources evenly spaced in time; coherent sinks"
    with pytest.raises(Refusal, match="solved exactly"):
        read_request(f"{line}; sloppy tolerance 1e-4").check(L4X8.model_copy(update={"gauge_fixed": None}))


@pytest.mark.parametrize(
    ("clauses", "cause"),
    [
        ("sloppy tolerance 1e-4; 2 exact sources", "has 1 in all"),
        ("sloppy tolerance 1e-14", "tighter"),
        ("sloppy tolerance 1e-4; 0 exact sources", "greater than or equal to 1"),
        ("1 exact source", "there are none"),
    ],
)
def test_refusals(clauses, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(f"two-point of pion; {clauses}").check(L4X8)
