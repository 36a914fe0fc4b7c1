"""The physicist's clauses, and fits of several correlators at once."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

from core_architecture.errors import Refusal
from core_architecture.plan.request.reader import read_request
from core_architecture.plan.request.writer import write_request
from core_architecture.store.done import standing
from tests.analysis.made import T, agrees, analysed, cosh, make_run, noisy, result, t, two_point, write_table

pytestmark = pytest.mark.usefixtures("undrawn")
PROTON = "(u C g5 d) u"


def fitted(tmp_path, values, **options):
    return analysed(write_table(tmp_path / "c.txt", values), **options)["measurements"]["c"]


@pytest.mark.parametrize("correlated", [True, False])
def test_one_state_in_a_window_is_the_textbook_fit(tmp_path, correlated):
    values = noisy(np.exp(-0.4 * t) + np.exp(-1.4 * t), 400)
    clauses = "t = 6..14; 1 state" + "; Uncorrelated fit" * (not correlated)
    energy = result(fitted(tmp_path, values, boundary="open", fit=clauses), "energy")

    window = values[:, 6:15]
    sigma = np.cov(window.T) if correlated else window.std(axis=0)
    (expected, _), _ = curve_fit(lambda t, e, a: a * np.exp(-e * t), t[6:15], window.mean(axis=0), [0.4, 1], sigma)
    assert energy["value"] == pytest.approx(expected, abs=energy["error"] / 20)
    assert (energy["fit"]["window"], energy["fit"]["dof"]) == ([6, 14], 7)


def test_a_poor_fit_that_was_asked_for_stands_with_a_warning(tmp_path):
    values = noisy(cosh(0.3) + cosh(0.8))
    poor = fitted(tmp_path, values, fit="t = 1..14; 1 state")
    assert poor["energy"]["value"] > 0.3 + 3 * poor["energy"]["error"]
    assert "does not describe the data" in str(poor["notes"])
    assert agrees(fitted(tmp_path, values, fit="fit t=1..14; 2 states")["energy"], 0.3)
    assert "the slices to fit are 0..16" in str(fitted(tmp_path, values, fit="t = 20..30")["notes"])


@pytest.mark.parametrize(
    ("clauses", "said"),
    [
        ("t = 14..6", "to a later one"),
        ("0 states", "states"),
        ("2 states; 3 states", "contradicts"),
        ("wall source", "does not know `wall source`"),
        ("without configurations 3, 999", "no configuration 999"),
    ],
)
def test_a_wrong_clause_is_refused(tmp_path, clauses, said):
    with pytest.raises(Refusal, match=said):
        fitted(tmp_path, noisy(cosh(0.3), 20), fit=clauses)


def test_clauses_read_back_and_leave_a_finished_run_finished(tmp_path):
    plain = read_request("pi: two-point of pion")
    steered = read_request("pi: two-point of pion; fit t = 6..14; 2 states; uncorrelated fit; without configs 3, 17")
    assert read_request(write_request(steered)).measurements[0].fit == steered.measurements[0].fit

    values = noisy(cosh(0.3), 40)
    values[[2, 16]] *= cosh(0.1) / cosh(0.3)
    run = make_run(tmp_path, (plain.measurements[0].model_dump(), values))
    run.save(steered, run.ensemble(), {}, {})
    assert not standing(run).todo
    found = analysed(run.path)["measurements"]["pi"]
    assert found["configurations"] == 38
    assert agrees(found["energy"], 0.3)
    assert result(found, "energy")["fit"]["model"] == "2 states, uncorrelated"
    overruled = analysed(run.path, fit="t = 4..9; without configuration 5")["measurements"]["pi"]
    assert (overruled["configurations"], result(overruled, "energy")["fit"]["window"]) == (37, [4, 9])


def test_a_mass_comes_from_all_operators_of_its_hadron_and_no_other(tmp_path):
    line = read_request("m: mass of pion; operators dbar g5 u, dbar gt g5 u, dbar gz u").measurements[0]
    values = noisy(np.array([cosh(0.3) + 2 * cosh(0.7), 0.5 * cosh(0.3) - 0.2 * cosh(0.7), cosh(0.303)]), 200)
    found = analysed(make_run(tmp_path, (line.model_dump(), values)).path)["measurements"]["m"]
    joint, *singles = found["results"][:3]
    assert (joint["channel"], joint["value"]) == ("joint fit", found["energy"]["value"])
    assert agrees(joint, 0.3)
    assert joint["error"] < min(single["error"] for single in singles)
    (note,) = (note for note in found["notes"] if "one fit" in note["text"])
    assert sorted(note["channels"]) == ["sink dbar g5 u", "sink dbar gt g5 u"]


def test_the_joint_fit_takes_out_a_large_excited_state(tmp_path):
    t_seq, two = np.array([[6], [8], [10]]), np.exp(-0.6 * t) + 0.7 * np.exp(-t)
    ground, early, late = np.exp(-0.6 * t_seq), np.exp(-0.4 * t), np.exp(-0.4 * np.abs(t_seq - t))
    scalar, vector = ground * (0.9 - 0.3 * (early + late) + 0.5 * early * late), ground * 1.2 * (1 + 0.7 * early * late)
    c3 = two_point("c3", PROTON, kind="three_point", currents=["ubar u", "ubar gt u"], t_seq=[6, 8, 10])
    three = noisy(np.stack([scalar, vector], axis=1), 120, 0.01)
    run = make_run(tmp_path, (c3, three), (two_point("c2", PROTON), noisy(two, 120, 0.01, seed=1)))
    found = analysed(run.path)["measurements"]["c3"]
    assert agrees(found["bare_charge"], 0.9, 0.04)
    assert agrees(found["over_vector_charge"], 0.75, 0.04)


def test_staggered_two_and_three_point_functions(tmp_path):
    def states(times, energy, partner):
        """[t, state], each with its overlap."""
        wave = np.array([np.exp(-energy * times), np.exp(-(energy + 0.6) * times), np.exp(-partner * times)]).T
        return wave * [0.5, 0.4, 0.3 * (partner < 9)] * np.where(times[:, None] % 2, [1, 1, -1], 1)

    def two(*spectrum):
        return (states(t, *spectrum) + states(T - t, *spectrum)) @ [0.5, 0.4, -0.3]

    light, heavy, elements = (0.4, 9), (0.9, 1.1), np.array([[0.75, 0.1, -0.4], [-0.2, 0.5, 0.1], [0, 0, 0]])
    means = {"light": two(*light), "heavy": two(*heavy)}
    for t_seq in (12, 13):
        tau = np.arange(t_seq + 1)
        means[f"decayT{t_seq}"] = np.einsum("ti,ij,tj->t", states(tau, *light), elements, states(t_seq - tau, *heavy))
    tables = [
        write_table(tmp_path / name, noisy(mean, 200, 0.02, len(mean) + len(name) * n), name)
        for n, (name, mean) in enumerate(means.items())
    ]
    (path := tmp_path / "staggered.data").write_text("".join(table.read_text() for table in tables))
    found = analysed(path)["measurements"]
    assert agrees(found["heavy"]["energy"], 0.9)
    assert "oscillate" in str(found["heavy"]["notes"])
    assert "oscillate" not in str(found["light"]["notes"])
    assert agrees(found["decayT12"]["bare_matrix_element"], 0.75)
    assert "from `light` to `heavy`" in str(found["decayT13"]["notes"])


@pytest.mark.parametrize("partner", [0.3, 0.7])
def test_an_oscillation_that_turns_the_sign(tmp_path, partner):
    smooth, turning = np.exp(-0.5 * t), 2 * (-1) ** t * np.exp(-partner * t)
    values = smooth + turning + (noisy(np.ones(T), 200) - 1) * (smooth + np.abs(turning))
    assert agrees(fitted(tmp_path, values, boundary="open")["energy"], 0.5, 0.1)


def test_a_mass_joins_its_smearings_and_no_other_line(tmp_path):
    line = "m: mass of pion; Gaussian smearing of widths 1, 2 with 20 steps; with point and smeared sinks"
    plan = read_request(f"{line}\nown: two-point of pion; Gaussian smearing of width 2 with 20 steps")
    widths = [[end.smearing and end.smearing.width for end in m.ends.values()] for m in plan.measurements]
    assert widths == [[1, 1], [2, 2], [2, 2], [1, None], [2, None]]
    assert [m.quantities for m in plan.measurements] == [["mass"], None, ["mass"], ["mass"], ["mass"]]
    again = read_request(write_request(plan)).measurements
    assert [m.model_dump(exclude={"notes"}) for m in again] == [
        m.model_dump(exclude={"notes"}) for m in plan.measurements
    ]

    values = [noisy(cosh(0.3) + cosh(0.8) / (n + 1), 200, seed=n) for n in range(5)]
    run = make_run(tmp_path, *zip((m.model_dump() for m in plan.measurements), values, strict=True))
    found = analysed(run.path)["measurements"]["m"]
    joint, *singles = found["results"]
    assert (joint["channel"], joint["value"]) == ("joint fit", found["energy"]["value"])
    assert [single["channel"] for single in singles] == ["", *(m.name for m in plan.measurements[2:])]
    assert agrees(joint, 0.3)
    assert joint["error"] < min(single["error"] for single in singles)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("two-point of pion; Gaussian smearing of widths 1, 2 with 20 steps", "Only a `mass` line"),
        ("mass of pion; Gaussian smearing of width 1,5 with 20 steps", "can't read"),
        ("two-point of pion; with point and smeared sinks", "does not apply"),
        ("mass of pion; with point and smeared sinks", "needs its smearing"),
        ("mass of eta_s; smearing of widths 1, 2 with 20 steps; with disconnected diagrams", "not fitted together"),
        ("two-point of pion; summed over t = 1..5; 2 states", "does not apply"),
        ("Wilson loops; summed over R; fit t = 1..3", "does not apply"),
        ("Feynman-Hellmann of proton; current ubar u; 2 states", "does not apply"),
        ("flow scales; uncorrelated fit", "does not apply"),
    ],
)
def test_a_clause_that_would_do_nothing_is_refused(line, said):
    with pytest.raises(Refusal, match=said):
        read_request(line)


@pytest.mark.parametrize("joint", [", ", ",", " and ", " with "])
def test_the_steps_are_no_further_width(joint):
    for widths in ([1.5], [1.5, 2]):
        plan = read_request(f"mass of pion; smearing of width {', '.join(map(str, widths))}{joint}20 steps")
        assert [(m.source.smearing.width, m.source.smearing.steps) for m in plan.measurements] == [
            (w, 20) for w in widths
        ]


def test_clauses_steer_the_static_potential(tmp_path):
    plan = read_request("w: static potential; R = 2..6; T = 1..8; fit T = 3..7; 1 state; uncorrelated fit")
    assert read_request(write_request(plan))["w"].fit == plan["w"].fit
    r, times = np.arange(2, 7), np.arange(1, 9)
    loops = np.exp(-np.outer(0.6 - 0.26 / r + 0.1 * r, times)) * (1 + (times < 3))
    run = make_run(
        tmp_path, (plan["w"].model_dump(), noisy(loops)), ({"name": "p", "kind": "plaquette"}, noisy(t[1:2]))
    )
    found = analysed(run.path, fit="uncorrelated fit")["measurements"]
    fit = result(found["w"], "potential", "R 3")["fit"]
    assert (fit["window"], fit["model"]) == ([3, 7], "1 state, uncorrelated")
    assert result(found["w"], "string tension")["fit"]["model"] == "Cornell, uncorrelated"
    assert agrees(found["w"]["string_tension"], 0.1)
    assert "do not apply" in str(found["p"]["notes"])


def test_clauses_steer_the_result_of_a_plain_ratio(tmp_path):
    t_seq = np.array([[8], [10], [12]])
    c3 = two_point("c3", PROTON, kind="three_point", currents=["ubar W u"], t_seq=[8, 10, 12], line={"paths": ["+z"]})
    three = noisy(0.9 * np.exp(-0.6 * t_seq) * np.ones(T), 120, 0.01)
    run = make_run(tmp_path, (c3, three), (two_point("c2", PROTON), noisy(np.exp(-0.6 * t), 120, 0.01, seed=1)))
    for clauses, model in (("t = 2..6", "plateau"), ("t = 2..6; 2 states", "two states")):
        found = analysed(run.path, fit=clauses)["measurements"]["c3"]
        (best,) = (one for one in found["results"] if one["value"] == found["bare_matrix_element"]["value"])
        assert (best["fit"]["model"], best["fit"]["window"]) == (model, [2, 6])
