"""The summary's words for what several kinds have."""

from collections.abc import Iterator, Sequence

from core_architecture.physics.zeros import disconnected_loops
from core_architecture.plan.correlator import AT_REST, Correlator
from core_architecture.plan.ends import Placement
from core_architecture.plan.fields import LinkSmearing, Smearing
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.language import parse_operator
from core_architecture.plan.quark_flow import QuarkFlow
from core_architecture.plan.shape import Site
from core_architecture.text import counted

Fact = tuple[str, str]
"""A line of the summary, with its label."""


def some(values: Sequence[object], most: int = 12) -> str:
    if len(values) <= most:
        return ", ".join(map(str, values))
    return f"{', '.join(map(str, values[: most - 4]))}, ..., {values[-1]} ({len(values):,} in all)"


def of_correlator(m: Correlator, dims: Site, kinematics: list[Fact]) -> Iterator[Fact]:
    yield "Source", placement(m.source, dims)
    yield from _sampling(m)
    yield "Sink", f"{m.sink.shape}, {_smearing(m.sink.smearing)}"
    for end, moving in m.wall_momenta.items():
        yield f"Momenta in the {end}'s wall", ", ".join(f"{k} for {field}" for field, k in moving.items())
    if len(m.sink.operators) * len(m.source.operators) > 1:
        yield "Operators", f"each at the sink with {'each' if m.pairs == 'matrix' else 'its partner'} at the source"
    yield "Sink momentum p", momenta(m.momenta)
    yield from kinematics
    if m.line:
        yield "Wilson line W", f"{some(m.line.paths)}; links: {'none (W = 1)' if m.line.unit else links(m.line.links)}"
    if m.static:
        line = f"a temporal Wilson line, with no solve and no smearing; links: {links(m.static.links)}"
        site = "it stays at the source's position in space, so only one site contributes to sum_x"
        yield f"Static {' and '.join(sorted(m.static_flavours))}", f"{line}; {site}"
    if m.has_derivative:
        yield "Derivatives", f"symmetric differences; links: {links(m.derivative_links)}" + _order(m)
    if m.times:
        yield "Times kept", some(m.times)
    if m.disconnected:
        yield "Disconnected diagrams", "`corr` is the connected part, and the analysis adds them from the plan's loops"
        return
    for place, cancel in disconnected_loops(m).items():
        yield "Dropped", f"the terms with a quark loop at the {place}" + ", which cancel between u and d" * cancel


def _order(m: Correlator) -> str:
    if not (m.source.smearing and any(parse_operator(text).has_derivative for text in m.source.operators)):
        return ""
    return f"; the source is {'smeared, then differentiated' if m.smear_first else 'differentiated, then smeared'}"


def quark_flow(flow: QuarkFlow) -> Fact:
    times = f"t = {some(flow.times)} in steps of {flow.step:g}"
    return "Quark flow", f"{times}, from links: {links(flow.links)}; derivatives and lines in it take the flowed links"


def _sampling(m: Correlator) -> Iterator[Fact]:
    if noise := m.source.noise:
        columns = "diluted in spin, so a solve has 4 columns, not 12" if noise.dilution else "12 columns a solve"
        mean = "its mean is the point source's correlator"
        yield "Noise", f"{noise.group}, {counted(noise.hits, 'hit')}, seed {noise.seed}; {columns}; {mean}"
    if sloppy := m.sloppy:
        which = "the first" if sloppy.draw_seed is None else f"drawn on each configuration with seed {sloppy.seed}"
        both = f"all sources to {sloppy.tolerance:g}, and {sloppy.exact} of them ({which}) exactly too"
        yield "All-mode averaging", f"{both}; `corr` is unbiased, and `sloppy` and `correction` are stored beside it"


def momenta(values: Sequence[object]) -> str:
    return "zero" if values == [AT_REST] else f"{some(values)} in units of 2 pi / L"


def placement(source: Placement, dims: Site) -> str:
    where = kind_file(__package__, source.shape).positions(source.sites(dims))
    moved = "" if source.shift_seed is None else f", moved on each configuration (seed {source.shift_seed})"
    return f"{source.shape} at {where}{moved}, {_smearing(source.smearing)}"


def links(smearing: LinkSmearing | None) -> str:
    if smearing is None:
        return "unsmeared"
    kind = smearing.kind if smearing.kind == "stout" else smearing.kind.upper()
    parameters = ", ".join(f"{name} {value:g}" for name, value in smearing.weights.items())
    return f"{smearing.steps} x {kind} ({parameters}) in {smearing.directions} directions"


def _smearing(smearing: Smearing | None) -> str:
    if smearing is None:
        return "unsmeared"
    parts = [f"Gaussian width {smearing.width:g} in {smearing.steps} steps (rms radius {smearing.rms_radius:.3g} a)"]
    if any(smearing.boost):
        parts.append(_boost(smearing.boost))
    parts += [f"{_boost(k)} for {field}" for field, k in smearing.boosts.items()]
    return ", ".join([*parts, f"links: {links(smearing.links)}"])


def _boost(k: Sequence[float]) -> str:
    return f"boost ({', '.join(f'{x:g}' for x in k)})"
