"""plan -> graph -> two passes -> schedule"""

from collections import defaultdict
from collections.abc import Iterator

from core_architecture.errors import concerning
from core_architecture.graph.contractions import Output
from core_architecture.graph.cost import cost_of
from core_architecture.graph.files import with_files
from core_architecture.graph.fuse import fuse_contractions
from core_architecture.graph.merge import merge_sequential_sources
from core_architecture.graph.program import Program
from core_architecture.graph.schedule import schedule
from core_architecture.physics import action
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds import kind_file
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.plan.twists import mass_of
from core_architecture.text import listing


def compile_plan(plan: Plan, ensemble: Ensemble) -> Program:
    """Refuses a plan that does not fit the ensemble, or of which any part is exactly zero."""
    ensemble = ensemble.with_quarks(plan.quarks)
    plan.check(ensemble)
    if any(m.quarks for m in plan.measurements):
        action.check_anisotropy(ensemble)
    outputs: list[Output] = []
    for m in plan.measurements:
        with concerning(m.name):
            outputs += kind_file(__package__, m.kind).lower(m, ensemble)
    outputs = merge_sequential_sources(outputs)
    outputs = fuse_contractions(outputs, plan, ensemble.dims)
    steps = with_files(schedule(outputs, plan), plan, ensemble.dims)
    return Program(plan, ensemble, steps, cost_of(steps, ensemble.dims), _warnings(plan, ensemble))


def _warnings(plan: Plan, ensemble: Ensemble) -> list[str]:
    """What will be computed as asked, but may not be what was meant."""
    subjects = defaultdict(list)
    for m in plan.measurements:
        for warning in dict.fromkeys(_cautions(m, ensemble)):
            subjects[warning].append(m.name)
    return [f"{listing(names, 4)}: {warning}" for warning, names in subjects.items()]


def _cautions(m: Measurement, ensemble: Ensemble) -> Iterator[str]:
    for name, quark in ensemble.masses.items():
        if name in map(mass_of, m.quarks) and not quark.tuned:
            yield f"The {name} mass {quark.bare_mass:g} is untuned on {ensemble.name}."
    yield from action.cautions(m, ensemble)
    physics = kind_file(__package__, m.kind)
    if hasattr(physics, "cautions"):
        yield from physics.cautions(m.in_the_mean(), ensemble)
    for smearing in m.smearings:
        if 3 * smearing.width**2 >= 2 * smearing.steps:
            yield (
                f"A width of {smearing.width:g} in {smearing.steps} steps is not Gaussian, "
                "since width^2 >= 2 steps / 3. Take more steps."
            )
