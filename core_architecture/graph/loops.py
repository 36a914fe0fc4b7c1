"""Volume noise: the loop over its columns, which takes the parts of successive hits twelve at a time."""

import math
from typing import ClassVar

from core_architecture.graph.bilinears import Products
from core_architecture.graph.contractions import MOMENTUM, Phases, Tool
from core_architecture.graph.node import Code
from core_architecture.graph.quarks import Source
from core_architecture.graph.scopes import Samples
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.noise import VolumeNoise
from core_architecture.plan.shape import Site
from core_architecture.runtime.dilution import BATCH, parts_of


class Batches(Samples):
    """A turn is a hit. Measurements whose noise differs only in the number of hits share the loop."""

    noise: VolumeNoise
    slices: tuple[int, ...]

    def variable(self, code: Code) -> str:
        return "batch"

    def header(self, code: Code) -> list[str]:
        dilution = f", dilution={self.noise.dilution}".replace("'", '"') * bool(self.noise.dilution)
        return [f"for {code[self]} in {code.use('runtime.loops.noise_batches')}(job, {code.listed()}{dilution}):"]

    def turns(self, m: Measurement, dims: Site) -> list[int]:
        return m.axes(dims)["hit"]

    def columns(self, hits: int, dims: Site) -> int:
        parts = parts_of(self.noise.dilution, self.noise.interlace, self.slices or range(dims[3]))
        return hits * (self.noise.probes or 1) * len(parts)

    def iterations(self, turns: int, dims: Site) -> int:
        return math.ceil(self.columns(turns, dims) / BATCH)


class NoiseColumns(Source):
    tool: Tool = MOMENTUM

    in_words: ClassVar[str] = "the noise of a quark loop"

    def variable(self, code: Code) -> str:
        return "eta"

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = {code[self.samples]}.noise({code[self.tool]})"]

    @property
    def scratch(self) -> float:
        """A hit's whole noise, and one part of it."""
        return 3 / BATCH


class PhasesFromOrigin(Phases):
    """exp(i q.x). They serve all hits, so `samples` is only the gauge."""

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = {code[self.tool]}.getPhases({code[self.momenta]})"]


class ColumnProducts(Products):
    function: ClassVar[str] = "column_products"

    def variable(self, code: Code) -> str:
        return "products"

    def flops(self, dims: Site) -> float:
        return 8 * 16 * BATCH * (3 + len(self.phases.momenta.value))
