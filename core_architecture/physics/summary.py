"""summary.md: what the physicist checks at the first checkpoint. All of it comes from the plan and its graph."""

import re
from collections.abc import Iterator

from core_architecture.codegen.bundle import templates
from core_architecture.graph.cost import solves_of
from core_architecture.graph.noise import has_four_columns
from core_architecture.graph.program import Program
from core_architecture.graph.quarks import Smear
from core_architecture.physics import action, wording
from core_architecture.physics.files import loaded_quarks, traffic_of
from core_architecture.physics.terms import wick_terms
from core_architecture.plan.job import BYTES_PER_SITE
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import in_order
from core_architecture.text import listing, one_line, size_text


def summarize(program: Program) -> str:
    ensemble, cost, terms = program.ensemble, program.cost, wick_terms(program)
    sections = [(m, list(_facts(m, ensemble.dims)), terms[m.name]) for m in program.plan.measurements]
    template = templates().get_template("summary.md.j2")
    return template.render(
        program=program,
        sections=sections,
        configs=wording.some(ensemble.configs),
        action_links=wording.links(ensemble.link_smearing),
        actions={quark: ensemble.action(quark) for quark in in_order([*cost.solves, *loaded_quarks(program)])},
        disk=[_literal(traffic.text(len(ensemble.configs))) for traffic in traffic_of(program)],
        solves=_solves(program),
        diluted=any(has_four_columns(step.node) for step, _ in program.schedule.walk()),
        memory=size_text(cost.peak_propagators * BYTES_PER_SITE * ensemble.volume),
        output=size_text(cost.output_bytes),
        literal=_literal,
    )


def _literal(text: str) -> str:
    """A user's or a model's words, on one line and with no markup."""
    return re.sub(r"[\\`*\[\]&]|<(?![ =])|(?<![A-Za-z0-9])_|^[#>+-]", r"\\\g<0>", one_line(text))


def _facts(m: Measurement, dims: Site) -> Iterator[wording.Fact]:
    physics = kind_file(__package__, m.kind)
    if hasattr(physics, "facts"):
        yield from physics.facts(m, dims)
    yield from action.facts(m)
    if m.gauge_fixing:
        gauge, tolerance, steps = m.gauge_fixing.gauge, m.gauge_fixing.tolerance, m.gauge_fixing.max_steps
        yield "Gauge", f"{gauge.capitalize()}, to theta < {tolerance:g} in at most {steps} steps"
    if m.reduce:
        yield "Reduced", ", ".join(f"the {how} over {axis}" for axis, how in m.reduce.items())
    axes = ", ".join(f"{axis}: {len(labels)}" for axis, labels in m.stored_axes(dims).items())
    yield "Result", f"corr[{axes}]" if axes else "one number"


def _solves(program: Program) -> list[tuple[str, str, str, str]]:
    """The table's rows: quark, source, how many, and for whom."""
    counts: dict[tuple[str, str, str], int] = {}
    for node, users, repeats in solves_of(program.schedule, program.ensemble.dims):
        source = getattr(node.loop, "shape", "sequential") + ", smeared" * isinstance(node.source, Smear)
        source += ", 4 columns" * has_four_columns(node)
        row = node.dirac.quark, getattr(node, "origin", source), listing([m.name for m in users], 4)
        counts[row] = counts.get(row, 0) + repeats
    return [(quark, source, f"{count:,}", users) for (quark, source, users), count in counts.items()]
