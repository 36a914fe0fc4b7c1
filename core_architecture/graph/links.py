"""Gauge fields that are made from a configuration's links."""

from collections.abc import Sequence
from typing import ClassVar

from core_architecture.graph.node import GAUGE_FIELD, LINK_PRODUCT, Code, Node, Number
from core_architecture.graph.scopes import Gauge
from core_architecture.plan.fields import Boost, LinkSmearing
from core_architecture.plan.identity import Identity
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import Twist

FLOW_STEP = {"wilson": 300, "symanzik": 1200}  # products of links


class Links(Node):
    parent: Node

    @property
    def size(self) -> float:
        return GAUGE_FIELD


class SmearedLinks(Links):
    smearing: LinkSmearing

    def identity(self) -> Identity:
        return {"kind": "smeared", "smearing": self.smearing, "of": self.parent}

    def variable(self, code: Code) -> str:
        return "action_links" if self.smearing == code.ensemble.link_smearing else f"{self.smearing.kind}_links"

    def lines(self, code: Code) -> list[str]:
        smearing = self.smearing
        numbers = ", ".join(map(repr, [smearing.steps, *smearing.weights.values()]))
        ignored = 3 if smearing.directions == "spatial" else 4
        return [
            f"{code[self]} = {code[self.parent]}.copy()",
            f"{code[self]}.{smearing.kind}Smear({numbers}, dir_ignore={ignored})",
        ]

    def flops(self, dims: Site) -> float:
        return self.smearing.steps * LINK_PRODUCT * (400 if self.smearing.kind == "hyp" else 100)


class FlowedLinks(Links):
    action: str
    step: Number
    steps: Number

    def identity(self) -> Identity:
        return {"kind": "flowed", "action": self.action, "step": self.step, "steps": self.steps, "of": self.parent}

    def variable(self, code: Code) -> str:
        return "flowed_links"

    def lines(self, code: Code) -> list[str]:
        return [
            f"{code[self]} = {code[self.parent]}.copy()",
            f"{code[self]}.{self.action}Flow({code[self.steps]}, {code[self.step]}, False, False)",
        ]

    def flops(self, dims: Site) -> float:
        return self.steps.value * LINK_PRODUCT * FLOW_STEP[self.action]


class UnitLinks(Links):
    in_words: ClassVar[str] = "unit links"

    def variable(self, code: Code) -> str:
        return "unit_links"

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = core.LatticeGauge(latt_info)"]


class SignedLinks(Links):
    """With the time boundary's sign, which for a Dirichlet boundary is zero."""

    def identity(self) -> Identity:
        return {"kind": "with the time boundary", "of": self.parent}

    def variable(self, code: Code) -> str:
        return "signed_links"

    def comments(self, users: Sequence[Measurement]) -> list[str]:
        return ["Links between two quark fields take the time boundary's sign."]

    def lines(self, code: Code) -> list[str]:
        if code.ensemble.t_boundary == "dirichlet":
            return [f"{code[self]} = {code.use('runtime.boundaries.cut_in_time')}({code[self.parent]})"]
        return [
            f"{code[self]} = {code[self.parent]}.copy()",
            "if job.t_boundary == -1:",
            f"    {code[self]}.setAntiPeriodicT()",
        ]


class BoostedLinks(Links):
    """Times exp(-2 pi i k_mu / L_mu)."""

    boost: Boost

    inline: ClassVar[bool] = True

    def identity(self) -> Identity:
        return {"kind": "boosted", "boost": self.boost, "of": self.parent}

    def lines(self, code: Code) -> list[str]:
        return [f"{code.use('runtime.quarks.boosted')}({code[self.parent]}, {self.boost})"]


class TwistedLinks(Links):
    """Times exp(i pi theta_mu / L_mu)."""

    twist: Twist

    def identity(self) -> Identity:
        return {"kind": "twisted", "twist": self.twist, "of": self.parent}

    def variable(self, code: Code) -> str:
        return "twisted_links"

    def lines(self, code: Code) -> list[str]:
        return [f"{code[self]} = {code.use('runtime.boundaries.twisted')}({code[self.parent]}, {self.twist})"]


def twisted(links: Node, twist: Twist) -> Node:
    return TwistedLinks(links, twist) if any(twist) else links


def smeared(gauge: Gauge, smearing: LinkSmearing | None) -> Node:
    return SmearedLinks(gauge, smearing) if smearing else gauge
