"""job.json: the numbers that a bundle's code leaves open, so that the same code runs on any lattice."""

from dataclasses import dataclass
from typing import Any, Literal

from core_architecture import __version__
from core_architecture.plan.axes import computed_axes
from core_architecture.plan.custom_code import code_of_step
from core_architecture.plan.ends import Site
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import Smearing, path_steps
from core_architecture.plan.fingerprint import digest, fingerprint, masses_of
from core_architecture.plan.measurements import Correlator, Custom, Flow, Measurement, Plaquette, WilsonLoop
from core_architecture.plan.model import Plan

JOB_VERSION = 1
BYTES_PER_SITE = 144 * 16  # of a propagator


@dataclass(frozen=True)
class Layout:
    """How a job meets its machine. None of this changes a number beyond rounding."""

    grid: Site = (1, 1, 1, 1)
    mrhs: int = 12
    """Columns solved at once."""
    contractions: Literal["auto", "einsum"] = "auto"
    multigrid: bool = True


@dataclass(frozen=True)
class Cost:
    """Of one configuration."""

    solves: dict[str, int]
    """Of twelve columns each, by mass."""
    forward: int
    sequential: int
    peak_propagators: float
    """All fields that are alive at once, in propagators. A solve adds 4 mrhs / 12, and QUDA's own memory."""
    output_bytes: int
    sources: int
    site_flops: float
    """Of the contractions and of the work on gauge fields."""


def describe_job(plan: Plan, ensemble: Ensemble, layout: Layout, custom_code: str = "") -> dict[str, Any]:
    """`custom_code` is the text of custom.py, which decides the numbers of the custom measurements."""
    measurements = {m.name: _describe(m, ensemble) for m in plan.measurements}
    for name, entry in measurements.items():
        if entry["kind"] == "custom":
            entry["fingerprint"] = digest([entry["fingerprint"], code_of_step(custom_code, name)])
    blocks = {"light": [list(block) for block in ensemble.multigrid]} if layout.multigrid else {}
    identity = ("fingerprint", "positions", "shift_seed", "reduce")
    asked = [[name, *map(entry.get, identity)] for name, entry in measurements.items()]
    return {
        "version": JOB_VERSION,
        "generator": __version__,
        "digest": digest([asked, ensemble.gauge_fixed]),  # a new claim about the files has them read again
        "ensemble": ensemble.name,
        "dims": list(ensemble.dims),
        "t_boundary": ensemble.boundary_sign,
        "gauge_file": ensemble.gauge_file,
        "gauge_fixed": ensemble.gauge_fixed,
        "grid": list(layout.grid),
        "mrhs": layout.mrhs,
        "contractions": layout.contractions,
        "max_iterations": ensemble.max_iterations,
        "quarks": {
            mass: {**ensemble.action(mass).model_dump(), "multigrid": blocks.get(mass) or None}
            for m in plan.measurements
            for mass in masses_of(m)
        },
        "measurements": measurements,
        "configs": ensemble.configs,
    }


def smearings_of(m: Measurement) -> dict[str, Smearing]:
    ends = {"source": getattr(m, "source", None), "sink": getattr(m, "sink", None)}
    return {name: end.smearing for name, end in ends.items() if end and end.smearing}


def _describe(m: Measurement, ensemble: Ensemble) -> dict[str, Any]:
    axes = {
        name: [list(label) if isinstance(label, tuple) else label for label in labels]
        for name, labels in computed_axes(m, ensemble.dims).items()
    }
    entry: dict[str, Any] = {
        "kind": m.kind,
        "fingerprint": fingerprint(m, ensemble),
        "masses": masses_of(m),
        "gauge_fixing": m.gauge_fixing and m.gauge_fixing.model_dump(),
        "positions": axes.pop("source", []),
        "axes": axes,
        "reduce": dict(m.reduce),
    }
    if isinstance(m, Correlator | Custom):
        entry |= {"shape": m.source.shape, "shift_seed": m.source.shift_seed}
        entry |= {f"{end}_smearing": [smearing.width, smearing.steps] for end, smearing in smearings_of(m).items()}
    if isinstance(m, Correlator):
        paths = [list(path_steps(path)) for path in m.line.paths] if m.line else None
        entry |= {"fermionic": m.fermionic, "times": m.times, "paths": paths}
    if isinstance(m, WilsonLoop | Plaquette):
        entry["planes"] = m.planes
    if isinstance(m, Flow):
        entry |= {"step": m.step, "steps": m.measured_steps}
    return entry
