"""What the compiler, the catalogue and the ensemble say, put for a model to read."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from core_architecture import physics
from core_architecture.plan import catalogue
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurement import Measurement

MAX_LISTED = 6


def program_facts(program: physics.Program) -> list[str]:
    measurements, dims = program.plan.measurements, program.ensemble.dims
    facts = []
    for m in measurements:
        axes = ", ".join(_axis(axis, labels) for axis, labels in m.stored_axes(dims).items())
        facts.append(f"{m.name}: {m.formula:.500} Stored axes: {axes or 'none'}.")
        facts += [f"{m.name}: {remark}." for remark in m.remarks()]
    return [
        *facts,
        *flavour_facts(measurements),
        f"Solves on each configuration: {sum(program.cost.solves.values())}.",
        *(f"Warning: {warning}" for warning in program.warnings),
    ]


def _axis(name: str, labels: list[object]) -> str:
    """With its labels, where the plan gives them only by a rule."""
    derived = name in ("source", "flow_time") and len(labels) > 1
    shown = labels if len(labels) <= MAX_LISTED else [*labels[: MAX_LISTED - 1], "...", labels[-1]]
    return f"{name}={len(labels)}" + f" ({', '.join(map(str, shown))})" * derived


def flavour_facts(measurements: Sequence[Measurement]) -> list[str]:
    """Tells a hadron from its antiparticle and from its namesakes, which is the easiest thing to get wrong."""
    by_content = defaultdict(list)
    for operator in dict.fromkeys(itertools.chain(*(m.operators for m in measurements))):
        by_content[_content(operator)].append(f"`{operator}`")
    facts = []
    for content, operators in by_content.items():
        known = [catalogue.describe(h.symbol) for h in catalogue.hadrons() if _content(h.operator) == content]
        facts.append(
            f"{', '.join(operators)}: {content}. With these quarks the catalogue has {'; '.join(known) or 'none'}."
        )
    return facts


def _content(text: str) -> str:
    operator = parse_operator(text)
    numbers = operator.terms[0].flavour_numbers
    quarks = [flavour + "bar" * (n < 0) for flavour, n in numbers.items() for _ in range(abs(n))]
    hidden = [f"{flavour}-{flavour}bar" for flavour in sorted(operator.flavours - set(numbers))]
    charge = Fraction(sum(n * (2 if flavour in "uc" else -1) for flavour, n in numbers.items()), 3)
    return f"a hadron of {' '.join(quarks + hidden)}, with charge {charge}"


def describe_ensemble(ensemble: Ensemble) -> str:
    """Without its files, whose paths are no business of the endpoint's."""
    masses = {flavour: quark.bare_mass for flavour, quark in ensemble.masses.items() if quark.bare_mass is not None}
    smearing = ensemble.link_smearing.model_dump_json() if ensemble.link_smearing else "none"
    parts = [
        f"{ensemble.name}: (Lx, Ly, Lz, Lt) = {ensemble.dims}, {ensemble.t_boundary} in time",
        f"a = {ensemble.spacing_fm} fm" if ensemble.spacing_fm else "spacing unknown",
        f"anisotropy: {ensemble.anisotropy}"
        if ensemble.anisotropy
        else f"csw {'unknown' if ensemble.csw is None else ensemble.csw}",
        f"smearing of the action's links: {smearing}",
        f"masses: {', '.join(f'{flavour} {mass:g}' for flavour, mass in masses.items()) or 'none'}",
        *([f"already in {ensemble.gauge_fixed} gauge"] if ensemble.gauge_fixed else []),
    ]
    return "; ".join(parts)
