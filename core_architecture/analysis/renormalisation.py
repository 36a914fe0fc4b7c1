"""From a bare number to a renormalised one: X = Z (X_bare + c dX), with the errors of Z and c."""

from __future__ import annotations

from dataclasses import replace

from core_architecture.analysis.findings import Finding, Quantity
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.uncertain import error_of

FACTORS = {"scalar": "Z_S", "pseudoscalar": "Z_P", "vector": "Z_V", "axial": "Z_A", "tensor": "Z_T"}
SINGLET = "It stays bare: a current with disconnected diagrams has constants of its own, and mixes with others."


def constant(ensemble: Ensemble, name: str) -> float | None:
    return getattr(ensemble.renormalisation, name, None)


def renormalised(finding: Finding, bare: Quantity, ensemble: Ensemble, **powers: int) -> Quantity | None:
    """Times these powers of the ensemble's constants, as in `Z_A=1, Z_P=-1`. None if it lacks one."""
    given = {name: value for name in powers if (value := constant(ensemble, name))}
    if missing := [name for name in powers if name not in given]:
        finding.say(f"It stays bare: the ensemble's `renormalisation` gives no {' and no '.join(missing)}.")
        return None
    factor = 1.0
    for name, value in given.items():
        factor *= value ** powers[name]
    old = bare.estimate
    external = {name: factor * shift for name, shift in old.external.items()}
    for name, value in given.items():
        if error_of(value):
            external[name] = factor * old.value * powers[name] * error_of(value) / value
    scaled = replace(
        old, samples=factor * old.samples, statistical=factor * old.statistical, spread=factor * old.spread
    )
    listed = " and ".join(f"{name} = {value}" for name, value in given.items())
    finding.say(f"Renormalised with {listed}, and with no factor 1 + b am for the quarks' masses.")
    return replace(bare, name=bare.name.replace("bare ", ""), estimate=replace(scaled, external=external))
