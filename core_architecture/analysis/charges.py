"""A charge over the local vector charge, g / g_V. With Z_V g_V = 1, it needs only Z / Z_V, which is near 1."""

from __future__ import annotations

import numpy as np

from core_architecture.analysis.findings import Charge, Finding, Quantity
from core_architecture.analysis.statistics import SIGNIFICANT, Estimate
from core_architecture.analysis.symmetry import Members
from core_architecture.analysis.tree_level import TreeLevel
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.language import parse_operator


def describe_charge(m: ThreePoint, made_of: Members, tree: TreeLevel, quantity: Quantity) -> Charge:
    (operator,) = made_of["sink_operator"]
    quarks = [m.quark(flavour) for flavour in sorted(parse_operator(operator).flavours)]
    local = not any(parse_operator(text).conserved for text in made_of["current"])
    return Charge(quantity, f"{operator} {made_of['p']} {quarks}", tree.weights, local and tree.structure == "vector")


def divide_by_vector_charges(findings: list[Finding]) -> None:
    """Where the run has g_V of the same state and flavours, on the same configurations."""
    vectors = [(finding, charge) for finding in findings for charge in finding.charges if charge.is_local_vector]
    for finding in findings:
        for charge in finding.charges:
            fitting = [
                vector.quantity.estimate
                for other, vector in vectors
                if (vector.state, vector.weights) == (charge.state, charge.weights)
                if other.chain.configs == finding.chain.configs
                if abs(vector.quantity.estimate.value) > SIGNIFICANT * vector.quantity.estimate.error
            ]
            if fitting and not charge.is_local_vector and "conserved" not in charge.quantity.name:
                named = next(one for one in finding.quantities if one.estimate is charge.quantity.estimate)
                _add_ratio(finding, named, min(fitting, key=lambda estimate: estimate.error))


def _add_ratio(finding: Finding, charge: Quantity, vector: Estimate) -> None:
    samples = charge.estimate.samples / vector.samples
    spread = float(np.hypot(charge.estimate.spread, samples[0] * vector.spread) / abs(vector.value))
    name = charge.name.replace("bare", "over vector")  # a connected part stays named as one
    ratio = Quantity(name, charge.channel, Estimate.of(samples, finding.chain, spread))
    finding.quantities.append(ratio)
    if finding.headline.get("bare_charge") is charge:
        finding.headline["over_vector_charge"] = ratio
