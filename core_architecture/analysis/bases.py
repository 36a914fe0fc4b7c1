"""A basis from quantum numbers: the mean over its equivalent rows and frames, and the blocks of its matrix."""

from dataclasses import replace
from typing import Any

import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.study import Study
from core_architecture.analysis.symmetry import mirror_image
from core_architecture.plan.kinds.distillation import Distillation
from core_architecture.plan.kinds.two_point import TwoPoint


def equivalents(m: Distillation, data: Data, study: Study) -> list[tuple[Any, Data]]:
    """Those that have its mean, on the same configurations and times, in the plan's order. It is one of them."""

    def is_alike(other: Data) -> bool:
        return all(other.axes.get(axis) == data.axes.get(axis) for axis in ("config", "t"))

    found = [(one, own) for one, own in study.measured if m.is_equivalent(one) and is_alike(own)]
    return found or [(m, data)]


def mean_of(matrices: list[Data]) -> Data:
    """On each configuration, since they fluctuate together. It bears the labels of the first."""
    return replace(matrices[0], values=np.mean([matrix.values for matrix in matrices], axis=0))


def numbered(data: Data, m: Distillation) -> Data:
    """Its channels name each operator by its place in the read-back's list."""
    return replace(data, _short={text: f"O{n}" for n, text in enumerate(m.sink.operators, 1)}) if m.basis else data


def time_reversal_blocks(m: TwoPoint, matrix: Data, boundary_sign: int) -> list[tuple[TwoPoint, Data]]:
    """The operators that turn as the first does, and then the others. It is empty unless there are both."""
    operators = m.sink.operators
    if operators != m.source.operators:
        return []
    entries = [{"sink_operator": [text], "source_operator": operators[:1]} for text in operators]
    signs = np.array([mirror_image(m, entry, boundary_sign)[0] for entry in entries])
    if set(signs) != {1, -1}:
        return []
    return [_block(m, matrix, np.flatnonzero(signs == sign)) for sign in (signs[0], -signs[0])]


def _block(m: TwoPoint, matrix: Data, places: np.ndarray) -> tuple[TwoPoint, Data]:
    operators, values = [m.sink.operators[n] for n in places], matrix.values
    labels = dict.fromkeys(("sink_operator", "source_operator"), operators)
    for axis in labels:
        values = values.take(places, list(matrix.axes).index(axis))
    ends = {end: getattr(m, end).model_copy(update={"operators": operators}) for end in ("source", "sink")}
    return m.model_copy(update=ends), replace(matrix, values=values, axes=matrix.axes | labels)
