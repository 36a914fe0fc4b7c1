"""A plan, compiled for one ensemble."""

from dataclasses import dataclass

from core_architecture.graph.bilinears import Products
from core_architecture.graph.contractions import Contraction
from core_architecture.graph.schedule import Block
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.job import Cost
from core_architecture.plan.model import Plan


@dataclass(frozen=True, eq=False)
class Program:
    plan: Plan
    ensemble: Ensemble
    """With the plan's valence quarks."""
    schedule: Block
    cost: Cost
    warnings: list[str]

    @property
    def passes(self) -> list[list[Contraction]]:
        """The contractions that are evaluated together. A sequential source stands alone."""
        groups = (node.contractions(users) for (node, users), _ in self.schedule.walk())
        return list(filter(None, groups))

    @property
    def products(self) -> set[str]:
        """The functions of runtime/bilinears.py that it takes over the lattice."""
        return {step.node.function for step, _ in self.schedule.walk() if isinstance(step.node, Products)}
