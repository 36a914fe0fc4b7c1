"""What a basis holds, what it leaves out, and its levels without interaction:  E = sum sqrt(m^2 + (2 pi n / L)^2)."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from core_architecture.errors import Refusal
from core_architecture.plan.basis import Basis
from core_architecture.plan.irreps.channel import channel_of
from core_architecture.plan.irreps.little_groups import little_group
from core_architecture.plan.irreps.projection import Projected, Shell, projected
from core_architecture.plan.irreps.writing import operators_of
from core_architecture.plan.language import tidy
from core_architecture.plan.operators import Momentum
from core_architecture.plan.shape import Site

_SHOWN = 400  # characters of an operator


def check(basis: Basis, total: Momentum, ends: list[list[str]], dims: Site) -> None:
    channel = channel_of(basis, total)
    if len(set(dims[:3])) > 1:
        cause = f"The irreps are those of a cubic box, and this one is {' x '.join(map(str, dims[:3]))}."
        raise Refusal(cause, "Choose another --ensemble, or write the operators out.")
    reach = max(abs(n) for shell, _ in projected(channel).operators for p in (total, *shell.momenta) for n in p)
    if 2 * reach >= dims[0]:
        cause = f"On {dims[0]} sites, a momentum of {reach} units is also a smaller or the opposite one."
        raise Refusal(cause, "Lower the total momentum or the bound on p^2.")
    built = list(map(tidy, operators_of(channel, total, basis.row)))
    if any(operators != built for operators in ends):
        raise Refusal("Its operators are not those of its `basis`.", "Remove that key to keep operators of your own.")


def listing(basis: Basis, total: Momentum, operators: list[str]) -> list[str]:
    """For the read-back."""
    found = projected(channel_of(basis, total))
    lines = ["Its basis, with each hadron's p^2:"]
    for n, ((shell, _), text) in enumerate(zip(found.operators, operators, strict=False), 1):
        shown = text if len(text) <= _SHOWN else f"{text[:_SHOWN].rpartition(' ')[0]} ... (all in plan.yaml)"
        lines.append(f"  O{n}, {shell.label} = {shown}")
    return lines + [f"Dropped: {text}." for text in _dropped(found)]


def facts(basis: Basis, total: Momentum, dims: Site) -> Iterator[tuple[str, str]]:
    """For the summary."""
    channel = channel_of(basis, total)
    found, group = projected(channel), little_group(channel.frame)
    numbers = f"I = I3 = {basis.isospin}" + f", G = {basis.g_parity}" * bool(basis.g_parity)
    yield (
        "Channel",
        f"{numbers}, row {basis.row} of {group.rows(basis.irrep)} of the irrep {basis.irrep} of {group.name}",
    )
    labels = Counter(shell.label for shell, _ in found.operators)
    yield "Basis", ", ".join(_times(label, count) for label, count in labels.items()) + "; each with its p^2"
    if dropped := _dropped(found):
        yield "Dropped", "; ".join(dropped)
    levels = Counter(_energy(shell, dims[0]) for shell, _ in found.operators if len(shell.names) == 2)
    if levels:
        listed = "; ".join(_times(energy, count) for energy, count in levels.items())
        yield "Free levels", f"E = {listed}. Masses and energies are in units of one over the spatial spacing"


def _dropped(found: Projected) -> list[str]:
    """A single meson stands for many spin matrices and derivatives, and counts as dropped only if all are."""
    kept = {shell.label for shell, _ in found.operators if len(shell.names) == 1}
    reasons = {"no part with these quantum numbers": found.vanishing, "dependent on the others": found.dependent}
    texts = []
    for reason, shells in reasons.items():
        if labels := [label for label in dict.fromkeys(shell.label for shell in shells) if label not in kept]:
            texts.append(f"{', '.join(labels)} ({reason})")
    return texts


def _energy(shell: Shell, length: int) -> str:
    parts = []
    for name, square in zip(shell.names, shell.squares, strict=True):
        mass = f"m_{re.sub('[ ^]', '', name)}"
        parts.append(f"sqrt({mass}^2 + {square * (2 * math.pi / length) ** 2:.4g})" if square else mass)
    return f"2 {parts[0]}" if parts[0] == parts[1] else " + ".join(parts)


def _times(text: str, count: int) -> str:
    return text + f" ({count} times)" * (count > 1)
