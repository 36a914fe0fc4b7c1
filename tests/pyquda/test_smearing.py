"""A source that is smeared on its own slice is what PyQUDA makes of it on the whole lattice."""

import math

import pytest

from tests.pyquda.runs import SCRIPTS


# Only with more than two ranks in a direction do the ranks ahead and behind differ.
@pytest.mark.parametrize("grid", [(1, 1, 1, 1), (2, 1, 1, 1), (1, 2, 1, 2), (1, 1, 4, 1)], ids=str)
def test_smearing_a_source_equals_gaussian_smear(on_pyquda, grid):
    distances = on_pyquda(SCRIPTS / "smear.py", *grid, ranks=math.prod(grid)).printed("distances")
    assert len(distances) == 4
    assert all(distance < 1e-14 for distance in distances.values()), distances
