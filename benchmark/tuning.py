"""The search against matched baselines, on made objectives with noise: the same budget and seeds for each method.

    python benchmark/tuning.py [--out experiments/tuning]

A method's score after n trials is the regret of the trial that it would then hand over: that trial's true value,
without its noise, less the objective's least. No lattice is computed, and no model takes part.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from core_architecture.tune.goals import Goal
from core_architecture.tune.interpolators import Interpolator
from core_architecture.tune.quantum_numbers import inner, tensors_of
from core_architecture.tune.record import Result, Trial, Values
from core_architecture.tune.search import Candidate, Search, leaders
from core_architecture.tune.space import Choices, Range, Space

GOALS = [Goal("minimise", "made.value")]
METHODS = ("random search", "surrogate alone", "whole loop")
PION = ("dbar g5 u", "dbar gt g5 u", "dbar gz g5 u")


@dataclass(frozen=True)
class Objective:
    """Its least value is 0."""

    name: str
    space: Space
    value: Callable[[Values], float]
    noise: float


def smearing(values: Values) -> float:
    """A valley along which the best width depends on the boost."""
    width, boost = values["width"], values["boost"]
    return float(1 - np.exp(-(np.log(width / (3 + boost)) ** 2) - (boost - 1.3) ** 2))


def solver(values: Values) -> float:
    """The logarithm of a time: one best block, batch and inner tolerance, which depend on each other."""
    block, batch, inner_tolerance = np.log2(values["block"] / 4), np.log2(values["batch"] / 6), values["inner"]
    return float(0.3 * block**2 + 0.1 * batch**2 + 0.15 * (np.log10(inner_tolerance) + 1.5 + 0.5 * block) ** 2)


def branin(values: Values) -> float:
    """A standard test with three minima, in units of its scatter."""
    x, y = values["x"], values["y"]
    bowl = (y - 5.1 * x**2 / (4 * np.pi**2) + 5 * x / np.pi - 6) ** 2
    return float(bowl + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x) + 10 - 0.397887) / 50


def operator(values: Values) -> float:
    """The excited states' share, where three states couple to three operators, so that one sum sees only the lowest."""
    c = np.array([inner(tensors_of(one), tensors_of(values["operator"])) for one in PION])
    couplings = np.array([[1.0, 0.8, 0.5j], [1.0, -0.5, 0.2j], [0.4, 0.1, -0.8j]])
    weights = np.abs(couplings @ c) ** 2
    return float(1 - weights[0] / weights.sum())


@cache
def objectives() -> list[Objective]:
    settings = {"block": Choices((2, 3, 4, 6, 8)), "batch": Range(1, 12, whole=True), "inner": Range(1e-4, 0.5, True)}
    return [
        Objective("smearing", Space({"width": Range(0.5, 10, log=True), "boost": Range(0, 3)}), smearing, 0.02),
        Objective("solver", Space(dict(settings)), solver, 0.03),
        Objective("Branin", Space({"x": Range(-5, 10), "y": Range(0, 15)}), branin, 0.01),
        Objective("operator", Space({"operator": Interpolator("a pion", PION[:1], ((0, 0, 1),))}), operator, 0.01),
    ]


def at_random(space: Space, trials: list[Trial], rng: np.random.Generator) -> Candidate:
    """An operator is the start, and then a sum of the basis with normal complex coefficients."""
    if not space.open:
        return Candidate(space.at({name: rng.random() for name in space.variables}), "random")
    terms = [f"{x:+.3f} {unit} {one}" for one in PION for x, unit in zip(rng.normal(size=2), ("", "i"), strict=True)]
    return Candidate({"operator": " ".join(terms).removeprefix("+") if trials else PION[0]}, "random")


def regrets(objective: Objective, method: str, seed: int, budget: int) -> list[float]:
    """The surrogate alone has no parent: it picks among quasi-random points, or among small changes to the start."""
    search = Search(objective.space, GOALS, seed)
    if method == "surrogate alone":
        search = Search(objective.space, GOALS, seed, choose_parent=lambda trials, rewards: None)
    if method == "greedy parent":
        search = Search(objective.space, GOALS, seed, choose_parent=lambda trials, rewards: leaders(trials, GOALS)[0])
    rng, noise = np.random.default_rng([seed, 1]), np.random.default_rng([seed, 2]).normal(size=budget)
    trials: list[Trial] = []
    history = []
    for n in range(budget):
        is_random = method == "random search"
        candidate = at_random(objective.space, trials, rng) if is_random else next(search.candidates(trials))
        result = Result(value=objective.value(candidate.values) + objective.noise * noise[n], error=objective.noise)
        trials.append(Trial(run=str(n), **candidate._asdict(), state="done", results=[result]))
        history.append(objective.value(leaders(trials, GOALS)[0].values))
    return history


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--trials", type=int, default=24)
    parser.add_argument("--out", type=Path, default=Path("experiments/tuning"))
    options = parser.parse_args()
    half, rows, curves = options.trials // 2, [], {}
    for objective in objectives():
        for method in (*METHODS, *["greedy parent"] * bool(objective.space.open)):
            runs = np.array([regrets(objective, method, seed, options.trials) for seed in range(options.seeds)])
            curves[f"{objective.name}: {method}"] = runs.round(4).tolist()
            mean, error = runs.mean(axis=0), runs.std(axis=0, ddof=1) / np.sqrt(options.seeds)
            if method == METHODS[0]:
                to_reach = mean[-1]
            reached = next((n + 1 for n in range(options.trials) if (mean[n:] <= to_reach).all()), "never")
            cells = [f"{mean[n - 1]:.3f} +- {error[n - 1]:.3f}" for n in (half // 2, half, options.trials)]
            rows.append(f"| {objective.name} | {method} | {' | '.join(cells)} | {reached} |")
            print(rows[-1], flush=True)

    head = [
        "# Tuning against matched baselines\n",
        f"Made objectives with noise, from `python benchmark/tuning.py`: the mean regret of {options.seeds} seeds,",
        "with its error. `regrets.json` has each seed's regret after each trial. No model takes part.\n",
        f"| objective | method | {half // 2} trials | {half} | {options.trials} | trials to match random |",
        "|---|---|---|---|---|---|",
    ]
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "summary.md").write_text("\n".join(head + rows) + "\n")
    lines = [f" {json.dumps(name)}: {json.dumps(runs)}" for name, runs in curves.items()]
    (options.out / "regrets.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
