"""python -m runtime.compare rehearsal RESULTS [RESULTS ...]: judges results by the rehearsal's expected numbers."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .results import ResultFileError, Stored, read_results

EXPECTED_VERSION = 1
TOLERANCE = 1e-9  # of the size of the terms that make up an entry, so that one which cancels is no false alarm


class Verdict(NamedTuple):
    deviation: float
    """The largest, as a fraction of the size of the terms."""
    problems: list[str]


def expectation(
    axes: dict[str, list[Any]], weights: dict[str, np.ndarray], corr: np.ndarray, size: np.ndarray, fixed: bool = False
) -> dict[str, Any]:
    """One measurement's entry in expected.json. Each axis that has weights is summed with them to length one.

    `fixed` says that the job fixes the gauge. That leaves one rotation of all colours, which depends on the algorithm.
    """
    arrays = {"re": corr.real, "im": corr.imag, "size": size}
    entry: dict[str, Any] = {"axes": axes, "weights": {axis: row.tolist() for axis, row in weights.items()}}
    if fixed and list(axes)[-2:] == ["row", "column"]:
        entry["any_colour_frame"] = True
    return entry | {key: values.tolist() for key, values in arrays.items()}


def compare(expected: dict[str, Any], path: Path) -> Verdict:
    """A result file against the measurements in `expected`."""
    try:
        found = read_results(path).measurements
    except ResultFileError:
        return Verdict(np.inf, [f"The program left no whole result file {path.name}."])
    verdicts = {name: judge(entry, found.get(name)) for name, entry in expected.items()}
    problems = [f"`{name}` {problem}" for name, verdict in verdicts.items() for problem in verdict.problems]
    return Verdict(max(verdict.deviation for verdict in verdicts.values()), problems)


def _part(stored: Stored, name: str) -> Stored | None:
    """It has the axes of `corr`, unless an attribute gives it its own."""
    axes = json.loads(stored.attrs[f"{name}_axes"]) if f"{name}_axes" in stored.attrs else stored.axes
    return replace(stored, corr=stored.parts[name], axes=axes) if name in stored.parts else None


def judge(entry: dict[str, Any], stored: Stored | None, tolerance: float = TOLERANCE) -> Verdict:
    if stored is None:
        return Verdict(np.inf, ["is missing from the results."])
    deviation, problems = _judge_numbers(entry, stored, tolerance)
    for name, expected in entry.get("parts", {}).items():
        part = judge(expected, _part(stored, name), tolerance)
        deviation = max(deviation, part.deviation)
        problems += [f"has a part `{name}` that {problem}" for problem in part.problems]
    return Verdict(deviation, problems)


def _judge_numbers(entry: dict[str, Any], stored: Stored, tolerance: float) -> Verdict:
    axes, wanted = json.dumps(stored.axes), json.dumps(entry["axes"])
    if axes != wanted or stored.corr.shape != tuple(map(len, stored.axes.values())):
        return Verdict(np.inf, [f"has the shape {stored.corr.shape} and the axes {axes:.300}, not {wanted:.300}."])
    found = stored.corr
    for n, axis in enumerate(stored.axes):
        if axis in entry["weights"]:
            found = np.expand_dims(np.tensordot(found, entry["weights"][axis], (n, 0)), n)
    right, size = np.array(entry["re"]) + 1j * np.array(entry["im"]), np.array(entry["size"])
    if entry.get("any_colour_frame") and np.isfinite(found).all():
        found = _turned_towards(right, found)
    deviation = np.nan_to_num(abs(found - right), nan=np.inf) / np.maximum(size, 1e-200)
    wrong = deviation > tolerance
    if not wrong.any():
        return Verdict(float(deviation.max()), [])

    worst = np.unravel_index(deviation.argmax(), deviation.shape)
    got, due = _show(found[worst].item()), _show(right[worst].item())
    labels = {axis: ["all, weighted"] if axis in entry["weights"] else values for axis, values in stored.axes.items()}
    place = ", ".join(f"{axis} = {values[n]}" for (axis, values), n in zip(labels.items(), worst, strict=True))
    sentences = [
        f"differs in {wrong.sum()} of {wrong.size} numbers.",
        f"It is {got} instead of {due}{f' at {place}' if place else ''}.",
        *_confinement(np.asarray(wrong), labels),
        *_pattern(found[wrong], right[wrong]),
    ]
    return Verdict(float(deviation.max()), [" ".join(sentences)])


def _turned_towards(right: np.ndarray, found: np.ndarray) -> np.ndarray:
    """g found g^dag, for matrices of 3 spin + colour, with the one g in U(3) that best solves g found = right g."""
    F, R = (matrices.reshape(-1, 4, 3, 4, 3)[:256].swapaxes(2, 3).reshape(-1, 3, 3) for matrices in (found, right))
    equations = np.einsum("ia,nbj->nijab", np.eye(3), F) - np.einsum("nia,bj->nijab", R, np.eye(3))
    solution = np.linalg.svd(equations.reshape(-1, 9), full_matrices=False)[2][-1].conj()
    u, _, v = np.linalg.svd(solution.reshape(3, 3))
    g = np.kron(np.eye(4), u @ v)
    return g @ found @ g.conj().T


def _show(number: complex) -> str:
    """Without rounding noise, which would differ from machine to machine."""
    real, imag = (0.0 if abs(part) < 1e-8 * abs(number) else part for part in (number.real, number.imag))
    return f"{complex(real, imag):.8g}"


def _confinement(wrong: np.ndarray, labels: dict[str, list[Any]]) -> list[str]:
    indices = zip(labels.items(), map(np.unique, np.atleast_1d(wrong).nonzero()), strict=False)
    return [
        f"Only {axis} = {', '.join(str(values[n]) for n in hit[:8])}{', ...' * (len(hit) > 8)} is wrong."
        for (axis, values), hit in indices
        if len(hit) < len(values)
    ]


def _pattern(found: np.ndarray, right: np.ndarray) -> list[str]:
    factor = np.vdot(right, found) / (np.vdot(right, right) or 1)
    guesses = {"zero": 0 * right, "of the opposite sign": -right, "complex conjugates": right.conj()}
    if right.size > 1:
        guesses[f"the right ones times {_show(factor)}"] = factor * right
    fitting = [name for name, guess in guesses.items() if np.allclose(found, guess, 1e-6, 0)]
    return [f"The wrong numbers are {name}." for name in fitting[:1]]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m runtime.compare", description=__doc__.partition(": ")[2])
    parser.add_argument("rehearsal", type=Path, help="the folder that holds expected.json")
    parser.add_argument("results", type=Path, nargs="+", help="folders of results of rehearsal/job.N.json")
    options = parser.parse_args()
    try:
        expected = json.loads((options.rehearsal / "expected.json").read_text(encoding="utf-8"))
        if expected["version"] != EXPECTED_VERSION:
            raise ValueError("another release wrote them")
    except (OSError, ValueError, KeyError) as error:
        print(f"lqcd: error: rehearsal: can't read the expected numbers ({error}). Run `verify` on this run.")
        return 1
    verdicts = {folder: compare(expected["measurements"], folder / expected["file"]) for folder in options.results}
    problems = [f"in {folder.name}: {problem}" for folder, verdict in verdicts.items() for problem in verdict.problems]
    for problem in problems:
        print(f"lqcd: error: rehearsal {problem}")
    if not problems:
        deviation = max(verdict.deviation for verdict in verdicts.values())
        caveat = f"; unverified: {', '.join(expected['unverified'])}" if expected["unverified"] else ""
        print(f"lqcd: rehearsal passed on this engine, to {deviation:.0e}{caveat}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
