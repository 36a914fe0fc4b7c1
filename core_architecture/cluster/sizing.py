"""How a program is laid out on a cluster, and whether it fits. Memory is counted in bytes a lattice site."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core_architecture.cluster.grid import Four, best_grid, choose_grid, local_sizes, quda_blocks, rank_counts, show
from core_architecture.cluster.presets import Cluster
from core_architecture.errors import Refusal
from core_architecture.plan.job import BYTES_PER_SITE, Cost, Layout
from core_architecture.plan.twists import mass_of

if TYPE_CHECKING:
    from core_architecture.physics import Program

GB = 1e9
SPINOR = 12 * 16
LINKS = 4 * 9 * 16  # a clover term is as large
COARSE_OPERATOR = 4 * 9 * 48**2 * 4  # a coarse site's 8 links and diagonal: half precision, preconditioned, reordered
GPU_RESERVE = 1.5 * GB  # the context, kernels, halos and the pools' slack
PROCESS_RESERVE = 0.3 * GB


@dataclass(frozen=True)
class Sizing:
    layout: Layout
    local: Four
    blocks: list[Four]
    """As QUDA will use them."""
    bytes_per_rank: float
    cluster: Cluster

    def text(self) -> str:
        cluster = self.cluster
        memory = f"About {self.bytes_per_rank / GB:.1f} GB a rank at the peak"
        if cluster.engine == "pyquda":
            memory += f", solving {self.layout.mrhs} columns at once, "
            known = cluster.gpu_memory_gb
            memory += f"on GPUs of {known:g} GB" if known else "not checked, since `gpu_memory_gb` is not set"
        lines = [f"Grid {show(self.layout.grid)} (x, y, z, t), with {show(self.local)} sites a rank.", f"{memory}."]
        if self.blocks:
            lines.append(f"Multigrid for light quarks; QUDA will use the blocks {', '.join(map(show, self.blocks))}.")
        if len(self.blocks) > 2:
            first_two = str([list(block) for block in self.blocks[:2]]).replace(" ", "")
            lines.append(
                "PyQUDA makes a level of every block, where it once ignored the last. Unless you have timed a third, "
                f"leave it out: --set 'ensemble.multigrid={first_two}'"
            )
        return "\n".join(lines)


def size(program: Program, cluster: Cluster) -> Sizing:
    dims, cost = program.ensemble.dims, program.cost
    uses_multigrid = cluster.engine == "pyquda" and cluster.multigrid and _light_quarks(cost)
    asked: list[Four] = list(program.ensemble.multigrid) if uses_multigrid else []
    batches = [cluster.mrhs] if cluster.mrhs else [12, 6, 4, 3, 2, 1]
    room = _room(cluster)

    def need(grid: Four, mrhs: int) -> float:
        local = local_sizes(dims, grid)
        if cluster.engine == "cpu":
            return PROCESS_RESERVE + math.prod(local) * _host_bytes(cost)
        return GPU_RESERVE + math.prod(local) * _gpu_bytes(cost, quda_blocks(local, asked), mrhs)

    grid = choose_grid(dims, cluster.ranks, asked, cluster.grid)
    mrhs = next((mrhs for mrhs in batches if need(grid, mrhs) <= room), None)
    if mrhs is None:
        larger = (best_grid(dims, ranks, asked) for ranks in rank_counts(dims) if ranks > cluster.ranks)
        whole_nodes = (other for other in larger if other and math.prod(other) % cluster.ranks_per_node == 0)
        ranks = next((math.prod(other) for other in whole_nodes if need(other, batches[-1]) <= room), None)
        raise Refusal(
            f"The job needs about {need(grid, batches[-1]) / GB:.1f} GB on each of {cluster.ranks} ranks, but "
            f"{'a GPU' if cluster.engine == 'pyquda' else 'a rank'} of {cluster.name} has {room / GB:g} GB.",
            f"It fits on {ranks} ranks: --set cluster.nodes={ranks // cluster.ranks_per_node}"
            + (", without `grid`." if cluster.grid else ".")
            if ranks
            else "No number of these nodes holds it. Choose a cluster with more memory, or split the plan.",
        )
    x, y, z, t = grid
    layout = Layout(grid=(x, y, z, t), mrhs=mrhs, contractions=cluster.contractions, multigrid=bool(asked))
    local = local_sizes(dims, grid)
    return Sizing(layout, local, quda_blocks(local, asked), need(grid, mrhs), cluster)


def _light_quarks(cost: Cost) -> int:
    """Each twist has a multigrid set-up of its own, which lasts through the configuration."""
    return sum(mass_of(quark) == "light" for quark in cost.solves)


def _room(cluster: Cluster) -> float:
    if cluster.engine == "pyquda":
        return (cluster.gpu_memory_gb or math.inf) * GB
    return (cluster.memory_gb or math.inf) * GB / cluster.ranks_per_node


def _gpu_bytes(cost: Cost, blocks: list[Four], mrhs: int) -> float:
    """QUDA and CuPy each keep a pool of what they once used, so their peaks add."""
    ours = cost.peak_propagators * BYTES_PER_SITE + 3 * LINKS
    if not cost.solves:
        return ours + 3 * LINKS
    operator = (2 + 2) * 1.75 * LINKS  # links, their halo copy, clover and inverse: in double, single and half
    if not blocks:
        return ours + operator + mrhs * 7 * SPINOR  # source and solution, twice; BiCGStab's vectors on one parity
    null_space = 24 * SPINOR * (1 / 2 + 1 / 4)  # in single precision, and again in half
    coarse = sum(COARSE_OPERATOR / math.prod(map(math.prod, blocks[: level + 1])) for level in range(len(blocks)))
    multigrids = _light_quarks(cost) * (null_space + coarse)
    return ours + operator + multigrids + mrhs * 12 * SPINOR  # GCR and its smoother keep 8 directions each


def _host_bytes(cost: Cost) -> float:
    solver = 3 * BYTES_PER_SITE if cost.solves else 0
    return cost.peak_propagators * BYTES_PER_SITE + solver + 8 * LINKS
