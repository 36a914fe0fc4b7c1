"""A window of time, a sum, a mean and a weighted sum are all one thing: a matrix applied to an axis."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site

Matrices = Mapping[str, np.ndarray]
"""By axis."""


class Estimate(NamedTuple):
    corr: np.ndarray
    size: np.ndarray  # of the terms that make up each entry; rounding is a fraction of this, even where they cancel

    def folded(self, matrices: Sequence[np.ndarray | None]) -> Estimate:
        corr, size = self
        for axis, matrix in enumerate(matrices):
            if matrix is not None:
                corr = np.moveaxis(np.tensordot(matrix, corr, (1, axis)), 0, axis)
                size = np.moveaxis(np.tensordot(abs(matrix), size, (1, axis)), 0, axis)
        return Estimate(corr, size)


def of_order_one(values: ArrayLike, matrices: Matrices) -> Estimate:
    """For an observable whose terms are traces of links."""
    corr = np.array(values, complex)
    return Estimate(corr, np.ones(corr.shape)).folded(list(matrices.values()))


def axis_matrices(measurement: Measurement, dims: Site, weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """For each computed axis, in order, the matrix [wanted, computed]."""
    matrices = {}
    for axis, labels in measurement.axes(dims).items():
        matrix = np.eye(len(labels))
        if axis in measurement.windows:
            matrix = matrix[list(map(labels.index, measurement.windows[axis]))]
        if how := measurement.reduce.get(axis):  # type: ignore[call-overload]
            matrix = getattr(matrix, how)(axis=0, keepdims=True)
        matrices[axis] = weights[axis][None] @ matrix if axis in weights else matrix
    return matrices
