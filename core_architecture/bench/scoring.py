"""The rule: a result is exact if it has the answer's shape and, for every complex entry, |r - a| <= 1e-6 |a|.

There is no absolute floor, and no allowance for a sign or a conjugation.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from core_architecture.bench.folder import Answer, Attempt, SweepFolder, read
from core_architecture.errors import Failure, LqcdError
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.runtime.results import ResultFileError, read_results
from core_architecture.store import RunFolder

STRICT = 1e-6
LOOSE = 1e-3  # the published agent's

Verdict = Literal["exact", "sign_flip", "silently_wrong", "refused", "failed", "unscored"]


@dataclass(frozen=True)
class Score:
    verdict: Verdict
    detail: str = ""
    deviation: float | None = None
    """The largest of any entry, relative to the answer's."""
    to_refuse: bool = False

    @property
    def right(self) -> bool:
        return self.verdict == ("refused" if self.to_refuse else "exact")

    @property
    def loose(self) -> bool:
        return self.deviation is not None and self.deviation <= LOOSE


def score(folder: SweepFolder, task: str, attempt: Attempt) -> Score:
    answer = read(Answer, folder.answer_file(task))
    to_refuse = answer.kind == "refusal"
    if attempt.ending != "done":
        return Score(attempt.ending, attempt.message, to_refuse=to_refuse)
    if to_refuse:
        return Score("silently_wrong", f"It gave a result where it must refuse: {answer.note}.", to_refuse=True)
    try:
        results = _results(folder.runs / attempt.run)
    except (LqcdError, ResultFileError) as error:
        return Score("failed", f"The result is missing. {error}".replace(f"{folder.path}/", ""))
    if answer.kind == "unknown":
        return Score("unscored", answer.note)
    if len({result.shape for result in results}) != 1:
        return Score("silently_wrong", f"It has measurements of the shapes {[result.shape for result in results]}.")
    return compare(np.squeeze(results), answer.corr)


def rejections(folder: SweepFolder, tasks: Iterable[str]) -> Counter[str]:
    return Counter(reason for task in tasks for reason in read(Answer, folder.answer_file(task)).rejected)


def compare(result: np.ndarray, answer: np.ndarray) -> Score:
    if result.shape != answer.shape:
        return Score("silently_wrong", f"It has the shape {result.shape}, not {answer.shape}.")
    if not np.isfinite(result).all():
        return Score("silently_wrong", "It holds NaN or infinity.")
    worst = deviation(result, answer)
    if worst <= STRICT:
        return Score("exact", deviation=worst)
    if deviation(-result, answer) <= STRICT:
        return Score("sign_flip", "It is minus the answer.", worst)
    conjugate = " It is the answer's conjugate." * (deviation(result.conj(), answer) <= STRICT)
    return Score("silently_wrong", f"An entry is off by {worst:.1e} of the answer's.{conjugate}", worst)


def deviation(result: np.ndarray, answer: np.ndarray) -> float:
    with np.errstate(all="ignore"):
        return float(np.where(result == answer, 0, abs(result - answer) / abs(answer)).max())


def scored_measurements(plan: Plan) -> list[Measurement]:
    """What was asked for, in the plan's order. It is chosen by the plan alone, never by its likeness to the answer."""
    asked = [m for m in plan.measurements if not m.auxiliary]
    if any(m.insertions for m in asked):
        asked = [m for m in asked if m.insertions or not m.operators]  # for the ratio, whether so marked or not
    return asked


def _results(path: Path) -> list[np.ndarray]:
    run = RunFolder(path)
    asked = scored_measurements(run.plan())
    stored = read_results(run.result_path(run.ensemble().configs[0])).measurements
    if missing := [m.name for m in asked if m.name not in stored]:
        raise Failure(f"Its file lacks `{missing[0]}`.")
    return [stored[m.name].corr.squeeze() for m in asked]
