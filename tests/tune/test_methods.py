"""The match, the surrogate, PUCT and the operators, each against a number found another way."""

from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.tuning import objectives, regrets
from core_architecture.analysis import Data
from core_architecture.analysis.export import SPREAD
from core_architecture.analysis.findings import Unsupported
from core_architecture.analysis.statistics import pyerrors
from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import read_ensemble
from core_architecture.plan.request import read_request
from core_architecture.tune import surrogate
from core_architecture.tune.agreement import paired_difference, require_same_state
from core_architecture.tune.excited_fraction import excited_share
from core_architecture.tune.fresh import with_fresh_sources
from core_architecture.tune.goals import Goal
from core_architecture.tune.interpolators import Interpolator, operator_of
from core_architecture.tune.match import Match
from core_architecture.tune.puct import choose_parent
from core_architecture.tune.record import Result, Trial
from core_architecture.tune.space import Range, Space

REST, MOVING = ((0, 0, 0),), ((0, 0, 1),)


def solved(formula, targets, budget, error=0.003):
    space = Space({f"x{n}": Range(0, 1) for n in range(len(targets))})
    match, trials = Match(space, [Goal("match", f"y.{n}", target) for n, target in enumerate(targets)]), []
    while len(trials) < budget and not match.ending(trials):
        candidate = next(match.candidates(trials))
        results = [Result(value=y, error=error) for y in formula(*candidate.values.values())]
        trials.append(Trial(run=str(len(trials)), **candidate._asdict(), state="done", results=results))
    return match.solution(trials)


@settings(max_examples=25)
@given(st.floats(0.02, 0.98), st.sampled_from([0.5, 1, 2, -1]), st.integers(2, 6))
def test_the_error_of_a_match_covers_the_interpolation(hidden, power, budget):
    found = solved(lambda x: [(x + 0.5) ** power], [(hidden + 0.5) ** power], budget)
    miss = abs(found.values["x0"] - hidden)
    assert miss <= 2 * found.errors["x0"]
    assert miss < 1e-3 or budget < 6


def test_two_targets_fix_two_masses():
    def mesons(light, strange):
        return np.sqrt([2 * light + 0.2, light + strange + 0.4])

    found = solved(mesons, mesons(0.3, 0.6), 12)
    assert list(found.values.values()) == pytest.approx([0.3, 0.6], abs=2e-3)
    assert found.errors["x0"] == pytest.approx(0.003 * np.sqrt(0.8), rel=0.3)


def test_the_expected_area_is_that_of_sampling(monkeypatch):
    front, mean, spread = np.array([[0.0, 2.0], [1.0, 1.0], [2.0, 0.0]]), np.array([0.8, 0.9]), np.array([0.5, 0.3])
    fits = iter([(np.append(front[:, n], mean[n]), np.full(4, spread[n])) for n in range(2)])
    monkeypatch.setattr(surrogate, "_predict", lambda *_: next(fits))
    (gain,) = surrogate.expected_gain(front, front, 0 * front, front[:0], front[:1], False)
    rng = np.random.default_rng(0)
    points, draws = rng.uniform(-1.8, 2.2, (400_000, 2)), rng.normal(mean, spread, (400_000, 2))
    is_new = (draws < points).all(axis=1) & ~(front[:, None] < points).all(axis=2).any(axis=0)
    assert gain == pytest.approx(16 * is_new.mean(), rel=0.03)


def test_the_surrogate_discounts_a_noisy_trial():
    x, y = np.linspace(0, 1, 6)[:, None], np.array([[1.0], [0.2], [0.3], [1.0], [-0.5], [1.5]])
    for error, chosen in ((0.01, 1), (5.0, 0)):
        errors = np.array([[0.01]] * 4 + [[error], [0.01]])
        assert surrogate.expected_gain(x, y, errors, x[:0], np.array([[0.28], [0.77]]), False).argmax() == chosen


def test_the_search_reaches_random_searchs_result_in_half_the_trials():
    smearing = objectives()[0]
    searched = [regrets(smearing, "surrogate alone", seed, 12)[-1] for seed in range(4)]
    assert np.mean(searched) < np.mean([regrets(smearing, "random search", seed, 24)[-1] for seed in range(20)])


def test_puct_follows_the_best_line_until_it_is_worn_out():
    trials, rewards = [Trial(run="a", values={}), Trial(run="b", values={})], {"a": 1.0, "b": 0.7}
    assert choose_parent(trials, rewards).run == "a"
    trials += [Trial(run=f"failed {n}", values={}, parent="a") for n in range(3)]
    assert choose_parent(trials, rewards).run == "b"


@pytest.mark.parametrize(
    ("start", "momenta", "operator", "difference"),
    [
        ("pion", REST, "dbar g5 u - 0.3 dbar gt g5 u", None),
        ("pion", REST, "dbar gz g5 u", "spin or parity"),
        ("pion", MOVING, "dbar gz g5 u", None),
        ("pion", MOVING, "dbar gx gy u", "G-parity"),
        ("pion", MOVING, "dbar u", "spin or parity"),
        ("pion", REST, "sbar g5 u", "flavours"),
        ("pion", REST, "dbar gx gt g5 Dx u + dbar gy gt g5 Dy u + dbar gz gt g5 Dz u", None),
        ("pion", REST, "dbar gx g5 Dx u + dbar gy g5 Dy u + dbar gz g5 Dz u", "G-parity"),
        ("pion", REST, "dbar gt g5 Dt u", "more than tuning can compare"),
        ("pion", REST, "dbar g5 u; 99 random sources", "not one operator"),
        ("kaon", MOVING, "sbar gx gy u", None),
        ("eta_c", MOVING, "cbar gx gy c", "charge conjugation"),
        ("rho", REST, "dbar gi gt u", None),
        ("rho", REST, "dbar gi g5 u", "spin or parity"),
        ("proton", REST, "(u C d) g5 u", None),
        ("proton", REST, "(u C g5 d) g5 u", "spin or parity"),
        ("proton", REST, "(u C gt d) g5 u", "isospin"),
    ],
)
def test_quantum_numbers(start, momenta, operator, difference):
    variable = Interpolator("", (operator_of(start),), momenta)
    if difference:
        with pytest.raises(Refusal, match=difference):
            variable.checked(operator)
    else:
        assert variable.checked(operator) == operator


def test_a_moving_pion_has_three_local_operators():
    variable, rng = Interpolator("", ("dbar g5 u",), MOVING), np.random.default_rng(0)
    assert variable.basis == ["dbar g5 u", "dbar gz g5 u", "dbar gt g5 u"]
    operator = "dbar g5 u"
    for _ in range(8):
        operator = variable.checked(variable.near(operator, rng))
    assert variable.same([operator], [f"2 i ({operator})", "dbar g5 u"]).tolist() == [[True, False]]


def test_the_excited_fraction_of_two_states():
    t, scatter = np.arange(16), 1 + 0.01 * np.random.default_rng(0).normal(size=(8, 1))
    correlator = np.exp(-0.5 * t) + 3 * np.exp(-2.5 * t)
    data = Data(scatter * correlator, {"config": list("12345678"), "t": t.tolist()}, "made")
    excited = excited_share(data, 1, 8)
    assert excited.fraction.value == pytest.approx(3 * np.exp(-2.5) / correlator[1], abs=1e-4)
    assert excited.energy.value == pytest.approx(0.5, abs=1e-5)


@pytest.mark.parametrize(("factor", "words"), [([1, -1] * 4, "no signal at t = 9"), (-1, "another sign at t = 9")])
def test_the_slice_without_a_signal_is_named(factor, words):
    values = np.exp(-0.5 * np.arange(16)) * (1 + 0.01 * np.random.default_rng(0).normal(size=(8, 1)))
    values[:, 9] *= factor
    with pytest.raises(Unsupported, match=words):
        excited_share(Data(values, {"config": list("12345678"), "t": list(range(16))}, "made"), 1, 8)


@pytest.mark.parametrize(
    ("errors", "is_upper_bound", "agrees"),
    [(1.7, False, True), (2.3, True, False), (-2.6, False, True), (-3.4, False, False), (-9, True, True)],
)
def test_energies_are_compared_by_their_paired_difference(errors, is_upper_bound, agrees):
    """What the two have in common scatters twenty times more than their difference."""
    common, own = np.random.default_rng(0).normal(size=(2, 2000))
    gap = 0.05 * (own - own.mean() + errors * own.std() / np.sqrt(2000))
    start, energy = (pyerrors().Obs([1.5 + common + shift], ["made"]) for shift in (0, gap))
    for observable in (start, energy):
        observable.gamma_method()
    with nullcontext() if agrees else pytest.raises(Unsupported, match="is not the start's"):
        require_same_state(energy, start, is_upper_bound)


def test_the_spreads_of_two_fits_do_not_cancel():
    common = pyerrors().Obs([np.random.default_rng(0).normal(size=20)], ["made"])
    fits = [common + spread * pyerrors().cov_Obs(0.0, 1.0, f"made{SPREAD}pion energy") for spread in (0.03, 0.04)]
    for fit in fits:
        fit.gamma_method()
    assert paired_difference(*fits).error == pytest.approx(0.05)


@pytest.mark.parametrize("sources", ["4 random sources", "2x2x2x2 grid of sources", "wall sources at t = 0, 4"])
def test_fresh_sources_are_as_many_and_all_new(tiny, sources):
    ensemble = read_ensemble(tiny)
    plan = read_request(f"all: {sources}\ntwo-point of pion\ntwo-point of kaon", ensemble)
    old = plan["pion"].placement.sites(ensemble.dims)
    pion, kaon = (m.placement.sites(ensemble.dims) for m in with_fresh_sources(plan, ensemble).measurements)
    assert pion == kaon
    assert len(set(pion) - set(old)) == len(old)


def test_trials_that_agree_within_their_errors_send_the_search_elsewhere():
    x, y, errors = np.array([[0.0], [0.1], [0.15]]), np.array([[0.62], [0.597], [0.598]]), np.full((3, 1), 0.05)
    assert surrogate.expected_gain(x, y, errors, x[:0], np.array([[0.12], [0.9]]), True).argmax() == 1
