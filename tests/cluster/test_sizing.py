"""The process grid, QUDA's multigrid blocks and the memory of a rank."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core_architecture.cluster.grid import best_grid, choose_grid, local_sizes, quda_blocks, rank_counts
from core_architecture.cluster.settings import load_settings
from core_architecture.cluster.sizing import size
from core_architecture.errors import Refusal
from core_architecture.physics import compile_plan
from tests.cluster.runs import plan_of, two_point

C24 = (24, 24, 24, 72)
sides = st.integers(1, 24).map(lambda half: 2 * half)
lattices = st.tuples(sides, sides, sides, sides)
blocks = st.tuples(*[st.integers(1, 8)] * 4)


def sized(ensemble, *changes, operator="dbar g5 u"):
    settings = load_settings([f"cluster.{change}" for change in changes])
    program = compile_plan(plan_of(two_point(operator)), settings.ensemble(ensemble))
    return size(program, settings.cluster("nvidia"))


@given(lattices, st.integers(1, 96))
def test_a_grid_is_found_exactly_when_one_leaves_even_local_sizes(dims, ranks):
    grid = best_grid(dims, ranks, [])
    assert (grid is not None) == (ranks in rank_counts(dims))
    if grid:
        assert math.prod(grid) == ranks
        assert all(side % (2 * split) == 0 for side, split in zip(dims, grid, strict=True))


def transfer_cpp(length, block):
    """QUDA's own three conditions, one by one."""
    while length == block or (length // block + 1) % 2 == 0 or length // block * block != length:
        block //= 2
    return block


@given(lattices, blocks)
def test_blocks_shrink_as_in_quda(local, block):
    assert quda_blocks(local, [block]) == [tuple(map(transfer_cpp, local, block))]


def test_c24p29_on_four_ranks_is_split_in_time_as_its_blocks_were_meant():
    asked = [(6, 6, 6, 3), (4, 4, 4, 6)]
    grid = choose_grid(C24, 4, asked)
    assert grid == (1, 1, 1, 4)
    assert quda_blocks(local_sizes(C24, grid), asked) == [(6, 6, 6, 3), (2, 2, 2, 3)]


def test_ranks_that_cannot_share_the_lattice_are_told_which_can():
    with pytest.raises(Refusal, match=r"5 ranks can't share(?s:.*)one of 3, 4, 6"):
        choose_grid(C24, 5, [])


def test_an_explicit_grid_is_kept_or_refused():
    assert choose_grid(C24, 4, [], (2, 2, 1, 1)) == (2, 2, 1, 1)
    with pytest.raises(Refusal, match="72 sites in t over 8 ranks"):
        choose_grid(C24, 8, [], (1, 1, 1, 8))


def test_blocks_that_would_shrink_to_nothing_are_refused():
    with pytest.raises(Refusal, match=r"multigrid block 1x1x1x1(?s:.*)cluster.multigrid=false"):
        choose_grid((6, 6, 6, 6), 1, [(4, 4, 4, 4)])


def test_only_light_quarks_use_multigrid():
    assert sized("C24P29").layout.multigrid
    assert "6x6x6x3, 2x2x2x3" in sized("C24P29").text()
    assert not sized("C24P29", operator="cbar g5 c").layout.multigrid
    assert not sized("C24P29", "multigrid=false").layout.multigrid


def test_the_estimate_holds_at_least_a_source_and_its_solution():
    assert sized("C24P29", "ranks_per_node=1").bytes_per_rank > 2 * 2.29e9


def test_fewer_columns_are_solved_at_once_before_a_job_is_refused():
    roomy = sized("C24P29")
    tight = sized("C24P29", f"gpu_memory_gb={0.9 * roomy.bytes_per_rank / 1e9}")
    assert tight.layout.mrhs < roomy.layout.mrhs == 12


def test_a_job_that_cannot_fit_names_the_ranks_that_would():
    with pytest.raises(Refusal, match=r"fits on \d+ ranks") as refusal:
        sized("H48P32", "gpu_memory_gb=16")
    nodes = int(re.search(r"cluster.nodes=(\d+)", refusal.value.mend)[1])
    assert sized("H48P32", "gpu_memory_gb=16", f"nodes={nodes}").bytes_per_rank <= 16e9
    for fewer in range(1, nodes):
        with pytest.raises(Refusal):
            sized("H48P32", "gpu_memory_gb=16", f"nodes={fewer}")
